import datetime
import io

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from probant.documents.chunks import spans_of
from probant.documents.reading import read_bytes, read_file, read_text
from probant.model.errors import InputError


def pdf(*pages, password=None):
    writer = PdfWriter()
    font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, stream = writer.add_blank_page(595, 842), ContentStream(None, None)
        stream.set_data(("BT /F 10 Tf 14 TL 50 800 Td " + " ".join(f"({one}) Tj T*" for one in lines) + " ET").encode())
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(data := io.BytesIO())
    return data.getvalue()


def dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def outline(parsed):
    return [(section.heading, section.text) for section in parsed.sections]


def test_a_pdf_keeps_pages_and_loses_its_running_header():
    wrapped = ["The provider shall keep the data of the bank in the Union, as is set out in", "Article 9."]
    parsed = read_bytes(
        pdf(
            ["Confidential", "Hosting agreement", "Article 1", "Location", *wrapped, "1"],
            ["Confidential", "It shall name each site.", "Article 2: Term", "It runs for three years.", "2"],
            ["Confidential", "Article 3: Law", "French law governs it.", "3"],
            [],
        ),
        "hosting.pdf",
    )
    first = parsed.sections[-3]
    assert (first.heading, first.text) == ("Article 1: Location", f"{' '.join(wrapped)}\n\nIt shall name each site.")
    assert (first.page_at(), first.page_at(len(first.text) - 1), parsed.sections[-1].page_at()) == (1, 2, 3)
    assert (parsed.metadata.title, parsed.pages) == ("Hosting agreement", 4)
    assert parsed.notices == ["These pages are scanned or blank, and cannot be searched: 4."]


def test_a_pdf_locked_only_against_editing_is_read():
    assert (
        "stay here" in read_bytes(pdf(["All the data of the bank stay here."], password=""), "a.pdf").sections[0].text
    )


def test_word_keeps_headings_tables_and_page_breaks():
    document = docx.Document()
    document.add_heading("Scope", 1)
    document.add_paragraph("All branches.")
    document.add_page_break()
    document.add_heading("Levels", 1)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Uptime", "99.9 %"], strict=True):
        cell.text = text
    document.save(data := io.BytesIO())
    parsed = read_bytes(data.getvalue(), "misnamed.txt")
    assert outline(parsed) == [("Scope", "All branches."), ("Levels", "Uptime | 99.9 %")]
    assert [section.page_at() for section in parsed.sections] == [1, 2]


def test_html_as_the_official_journal_lays_it_out():
    page = """<html><head><title>A rule</title><script>var x;</script></head><body><nav>Home</nav>
        <p>Article&nbsp;7</p><p>Tools</p><p>Firms shall use <b>tools</b> that are:</p>
        <table><tr><td><p>(a)</p></td><td><p>reliable &amp; safe.</p></td></tr></table></body></html>"""
    parsed = read_bytes(page.encode(), "rule")
    assert outline(parsed) == [("Article 7: Tools", "Firms shall use tools that are:\n\n(a) reliable & safe.")]
    assert parsed.metadata.title == "A rule"


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("1. Objet\nLe service est rendu.\n2. Durée\nTrois ans.", ["1. Objet", "2. Durée"]),
        ("PURPOSE\n\nTo host.\n\nTERMINATION\n\nAt will.", ["PURPOSE", "TERMINATION"]),
        ("Article premier - Objet\nUn.\nArticle L. 511-41\nDeux.", ["Article premier - Objet", "Article L. 511-41"]),
        ("## Article 4\n\nOne.\n\n### Exceptions\n\nTwo.", ["Article 4", "Article 4 / Exceptions"]),
        ("## A\n\nArticle 5 shall apply to all.\n\n```\n# no heading\n```\n\n## B\n\nTwo.", ["A", "B"]),
    ],
)
def test_headings(text, headings):
    assert [section.heading for section in read_text(text).sections] == headings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_metadata_of_a_french_contract(encoding):
    text = (
        "Contrat d'hébergement\n\nEntre Banque du Levant SA, ci-après le Client, et Nuage Bleu SAS, le Prestataire.\n\n"
        "Il prend effet le 1er février 2026 et expire le 31/01/2029, et non le 31/02/2029."
    )
    found = read_bytes(text.encode(encoding), "c.txt").metadata
    assert (found.title, found.kind, found.language) == ("Contrat d'hébergement", "contract", "fr")
    assert found.parties == ["Banque du Levant SA", "Nuage Bleu SAS"]
    assert found.dates == [datetime.date(2026, 2, 1), datetime.date(2029, 1, 31)]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: pdf([], []), "is scanned"),
        ("a.png", lambda: b"\x89PNG\r\n", "is a scanned image"),
        ("a.pdf", lambda: pdf(["Secret"], password="key"), "is encrypted"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0", "is in an old Office format"),
        ("a.txt", lambda: b"a" * (2**20 + 1), "is too large"),
        ("a.pdf", lambda: pdf(["Cut short"])[:200], "is a damaged PDF"),
        ("a.docx", lambda: b"PK\x03\x04cut", "is a damaged Word file"),
        ("a.bin", lambda: bytes(range(256)), "is not a document"),
        ("a.md", lambda: b" \n", "is empty"),
    ],
)
def test_a_bad_file_is_told_apart(tmp_path, name, make, cause):
    (tmp_path / name).write_bytes(make())
    with pytest.raises(InputError, match=f"^{name} {cause}"):
        read_file(tmp_path / name, max_mb=1)


LINES = ["", "# Title", "## ", "Article 2", "Scope", "1. Term", "TERMS", "(a) item;", "A rule. " * 150, "x" * 950, "\f"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_no_word_is_lost_between_a_text_and_its_passages(lines):
    text = "\n".join([*lines, "End."])
    parsed = read_text(text)
    for section in parsed.sections:
        spans = spans_of(section.text)
        assert spans[0][0] == 0 and all(0 < stop - start <= 900 for start, stop in spans)
        assert "".join("".join(section.text[start:stop].split()) for start, stop in spans) == "".join(
            section.text.split()
        )
    kept = " ".join([parsed.metadata.title, *(f"{one.parents} {one.heading} {one.text}" for one in parsed.sections)])
    assert all(word in kept for word in text.replace("#", " ").split())


def words(data, name):
    return " ".join(section.text for section in read_bytes(data, name).sections).split()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "It may ~~never\nagain~~ audit."),
        ("a.html", "<p>It may <del>never</del> <s>again</s> <i style='text-decoration: line-through'>so</i> audit."),
    ],
)
def test_struck_words_are_left_out(name, text):
    assert words(text.encode(), name) == ["It", "may", "audit."]


def test_word_leaves_out_struck_words_and_keeps_a_tracked_insertion_in_a_table():
    document = docx.Document()
    paragraph = document.add_paragraph("It may ")
    paragraph.add_run("never ").font.strike = True
    paragraph.add_run("audit.").font.strike = False
    cell = document.add_table(1, 1).cell(0, 0).paragraphs[0]
    cell.add_run("It shall ")
    cell._p.append(inserted := docx.oxml.OxmlElement("w:ins"))
    inserted.append(cell.add_run("not.")._r)
    document.save(data := io.BytesIO())
    assert words(data.getvalue(), "a.docx") == ["It", "may", "audit.", "It", "shall", "not."]


@pytest.mark.parametrize(
    ("drawing", "is_struck"),
    [
        ("50 783 m 150 783 l S", True),
        ("50 783 100 0.5 re f", True),
        ("50 779 m 150 779 l S", False),  # An underline.
        ("20 783 m 500 783 l S", False),  # A rule across the page.
        ("50 783 100 20 re f", False),
    ],
)
def test_a_pdf_leaves_out_what_a_line_is_drawn_through(drawing, is_struck):
    writer = PdfWriter(io.BytesIO(pdf(["x"])))
    stream = ContentStream(None, None)
    text = "BT /F 10 Tf 50 800 Td (The fees are due each month.) Tj 0 -20 Td (It may ) Tj 40 0 Td (audit.) Tj ET"
    stream.set_data(f"{text} {drawing}".encode())
    writer.pages[0].replace_contents(stream)
    writer.write(data := io.BytesIO())
    assert words(data.getvalue(), "a.pdf")[6:] == ([] if is_struck else ["It", "may", "audit."])
