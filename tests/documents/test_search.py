import numpy as np
import pytest
from tests.shelves import add

from probant.store.vectors import nearest_sql

ODD = ['"open', "AND", "a OR", "*", "NEAR(", "x' --", "列", "", "\0", "\ud800", "-audit", "%", "word " * 5000]


def first(library, text, **options):
    return library.search(text, **options).results[0].section.partition(":")[0]


def test_words_alone_cross_languages_and_say_so(library):
    add(library)
    found = library.search("tester les sauvegardes")
    assert [one.section for one in found.results] == ["Article 2: Backups"]
    assert found.mode == "full_text" and "Only words" in found.notice
    assert first(library, "C-131/12") == first(library, "vendor") == first(library, "art. 3") == "Article 3"
    assert first(library, "575") == first(library, "prevenir l'ACPR") == "Article 1"


def test_a_list_is_quoted_whole(library):
    items = [
        f"({letter}) {f'{word} report ' * 20}is sent;"
        for letter, word in zip("abc", ["first", "interim", "last"], strict=True)
    ]
    listed = "\n\n".join(["2. Firms shall send:", *items, "(d) nothing else."])
    add(library, f"## Article 1\n\n{'1. Another matter. ' * 10}\n\n{listed}\n\n3. A third matter.")
    assert library.search("interim").results[0].text == listed


def test_the_policy_extends_the_glossary(library):
    add(library)
    assert library.search("coffre").results == []
    library.workspace.home.mkdir(exist_ok=True)
    library.workspace.policy_file.write_text('[documents.glossary]\ncoffre = ["backups"]\n')
    assert first(library, "coffre") == "Article 2"


def test_any_text_is_a_search(library, stand_in_model):
    add(library)
    for text in ODD:
        sections = [one.section_id for one in library.search(text).results]
        assert len(sections) == len(set(sections)) <= 3
    assert library.search("*").results == []


def test_vectors_find_what_words_miss(library, stand_in_model):
    add(library)
    add(library, "# Leave\n\nHolidays are agreed with the manager.", name="leave")
    assert first(library, "bakups restaured") == "Article 2"
    assert {one.document for one in library.search("bakups", document="leave").results} == {"leave"}


def test_a_document_with_no_vectors_is_still_searched_by_words(library, request):
    add(library, "# Leave\n\nHolidays are agreed with the manager.", name="leave")
    request.getfixturevalue("stand_in_model")
    add(library)
    found = library.search("holidays")
    assert "leave" in [one.document for one in found.results[:2]] and "in leave" in found.notice


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_postgres_can_serve_the_search_from_its_hnsw_index(library, store, stand_in_model):
    from sqlalchemy import text

    document = add(library).document
    values = {"query": str(np.ones(512).tolist()), "documents": [document.id], "count": 5}
    with store.read() as connection:
        connection.exec_driver_sql("set local enable_sort = off")  # Three rows are sooner sorted.
        plan = "\n".join(connection.scalars(text(f"explain {nearest_sql(512)}"), values))
    assert "document_passages_hnsw_512" in plan
