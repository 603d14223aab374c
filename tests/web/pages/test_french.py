"""A French steward's month, in the pages alone."""

import io
import re
from urllib.parse import parse_qs, urlsplit

import lxml.html
import openpyxl
import pytest

from probant.book.build.background import Job
from probant.book.build.run import build
from probant.language.words import words_in
from probant.service import Service
from probant.web.gate import Caller
from probant.web.ui.messages import catalog
from probant.web.ui.texts import texts_in

COMMAND = re.compile(r"\bprobant [a-z]{3,}|(?<![\w-])--[a-z]+|PROBANT_\w+|pip install|\[limits\]|`")
ALINE = Caller("aline", "admin")
POLICY = "today = 2026-04-02\n[limits]\nconcentration = 1_000_000\ntier1 = 4_000_000\n"
MESSY = """Encours au 31/03/2026
Contrat;Client;Encours;Devise;Pays;Secteur;Commentaire;Gestionnaire
1;Chêne SA;1 200 000,50;EUR;France;Banque;;Aline
2;Hêtre SARL;n.c.;EUR;France;Industrie;à revoir;Aline
3;Orme SA;300 000,00;XXQ;Italie;Industrie;;Basile
4;;45 000,00;EUR;France;;;Basile
5;Chene S.A.;80 000,00;USD;France;Banque;;Aline
6;Frêne SAS;10 000,00;EUR;Espagne;Divers;;Aline
6;Frêne SAS;12 000,00;EUR;Espagne;Divers;;Aline
7;Saule SA;5 000,00;CNH;Chine;Banque;;Aline
""" + "".join(f"{n};Tilleul {n};{n}0 000,00;EUR;France;Banque;;Aline\n" for n in range(8, 40))
BAD_FILES = {
    "vide.csv": b"",
    "rapport.pdf": b"%PDF-1.7",
    "coupe.xlsx": b"PK\x03\x04xl/",
    "entete.csv": b"Client;Montant\n",
    "coupe.json": b'[{"client": "A", "montant": 1}, {"cl',
}


def words_of(texts):
    return {word for text in texts for word in re.findall(r"[^\W\d_]{2,}", re.sub(r"\{.*?\}|`.*?`", " ", text).lower())}


FRENCH = words_of(
    [*texts_in("fr").values(), *words_in("fr").sentences.values(), *(one["fr"] for one in catalog().values())]
)
ENGLISH = words_of([*texts_in("en").values(), *words_in("en").sentences.values(), *catalog()]) - FRENCH
ENGLISH |= words_of(["the is are was of and with not has no row rows to for from this that it by at be cannot"])
ENGLISH -= words_of([MESSY, "pd protection instructions institution continue"])


def faults_in(page):
    """What is to be typed as it is, and what is marked as English, is no fault of language."""
    tree = lxml.html.fromstring(page)
    for one in tree.xpath("//script | //style | //pre"):
        one.drop_tree()
    commands = COMMAND.findall(" ".join(tree.itertext()))
    for one in tree.xpath("//code | //textarea | //body//*[@lang='en']"):
        one.drop_tree()
    texts = [*tree.itertext(), *tree.xpath("//@aria-label | //@title | //@placeholder | //@alt")]
    return commands + english_in(texts)


def english_in(texts):
    bare = {text: re.sub(r"\S*([_=/.:]\w|\d)\S*", " ", text) for text in texts}  # Files, addresses and ids.
    return [
        f"{sorted(found)} in {text.strip()[:200]!r}" for text in bare if (found := words_of([bare[text]]) & ENGLISH)
    ]


def walk(visitor, starts, follow=True):
    """Each kind of page that links lead to, with its faults."""
    waiting, seen, faults = list(starts), set(), {}
    routes = visitor.app.url_map.bind("")
    while waiting:
        address = urlsplit(link := waiting.pop(0))
        query = parse_qs(address.query)
        kind = (
            routes.match(address.path)[0] if routes.test(address.path) else "",
            *sorted(query.keys() - {"date", "release"}),
            *query.get("kind", ()),
        )
        if (
            link in faults
            or (kind in seen and link not in starts)
            or "lang" in query
            or address.path.startswith(("/api", "/static", "/docs", "/dbt-docs"))
        ):
            continue
        seen.add(kind)
        faults[link] = []
        if (response := visitor.client.get(link, follow_redirects=True)).mimetype == "text/html":
            visitor.read(response, response.status_code)
            faults[link] = faults_in(visitor.html) + [response.status] * (response.status_code >= 500)
            waiting += visitor.links("/") * follow
    return {kind[0] for kind in seen}, {link: found for link, found in faults.items() if found}


def report(faults):
    return "\n".join({one: f"{place}: {one}" for place, found in faults.items() for one in found}.values())


def drop(visitor, name, content, kind="exposures", status=200):
    return visitor.post("/data", status, kind=kind, files=(io.BytesIO(content), name))


@pytest.fixture(scope="module")
def steward(built_once, visit):
    def first_month(workspace):
        workspace.policy_file.write_text(POLICY)
        visitor = visit(service := Service(workspace), ALINE, "fr")
        drop(visitor, "encours.csv", MESSY.encode("cp1252"))
        visitor.post(visitor.path, action="load", source="siège", date="2026-03-31")
        service.store.close()
        build(workspace, user="aline")

    service = Service(built_once("french", first_month))
    yield visit(service, ALINE, "fr")
    service.store.close()


def test_a_loads_questions_are_french(steward):
    drop(steward, "ambigu.csv", b"Client;Brut;Net\nAlpha;12,5;11\nBeta;3;2\n")
    text = steward.post(steward.path, action="check", source="agence")
    assert "reconnue comme « Montant », parmi « Client », « Brut », « Net »." in text
    assert faults_in(steward.html) == []


def test_a_field_may_be_typed_in_french(steward):
    drop(steward, "encours.csv", MESSY.encode())
    text = steward.post(steward.path, action="check", source="agence", set="produit=prêt", map="Secteur:Divers=fonds")
    assert "Lignes lues 40" in text


def test_a_loads_notes_are_french(steward):
    drop(steward, "encours.csv", MESSY.encode())
    text = steward.post(steward.path, action="check", source="agence")
    assert "Colonnes non utilisées" in text and "Aucun cours pour CNH" in text and faults_in(steward.html) == []


def test_english_and_commands_are_noticed():
    assert faults_in("<p>Rien n’a été chargé. <code>row</code></p>") == []
    for page in (
        "<p>Erreur : it is empty.</p>",
        '<p title="Withdrawn">Oui</p>',
        "<p>Lancez <code>probant build</code></p>",
    ):
        assert faults_in(page), page


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_explained(steward, name):
    drop(steward, name, BAD_FILES[name])
    steward.post(steward.path, action="check", source="agence")
    assert f"<span>{name}\u00a0: " in steward.html and faults_in(steward.html) == []


@pytest.mark.parametrize(
    "option",
    [
        "scale=0",
        "currency=euros lourds",
        "column_amount=Solde",
        "set=pais=FR",
        "skip=x",
        "encoding=x",
        "control_total=5",
        "control_rows=1,5",
        "source=",
    ],
)
def test_a_wrong_option_of_a_load_is_explained(steward, option):
    drop(steward, "encours.csv", MESSY.encode())
    name, _, value = option.partition("=")
    steward.post(steward.path, **{"action": "check", "source": "agence", "date": "2026-03-31", name: value})
    assert re.search('notice (bad|warn)|role="alert"', steward.html) and faults_in(steward.html) == []


def test_the_usual_errors_are_explained(steward):
    steward.get("/data/review")
    row = re.search('name="row" value="([^"]*)"', steward.html)[1]
    correction = {"action": "set", "row": row, "reason": "Selon le contrat"}
    posts = [
        *(
            ("/data/review", correction | {"field": field, "value": value})
            for field, value in {"amount": "douze", "currency": "x", "as_of": "3/4/26", "lei": "1", "pd": "150"}.items()
        ),
        ("/data/review", correction | {"field": "amount", "value": "1", "reason": ""}),
        ("/data/review", correction | {"field": "amount", "value": ""}),
        ("/data/review", {"action": "confirm", "name": "Inconnu", "reason": "Vu"}),
        ("/data/review", {"sheet": (io.BytesIO(b"a,b\n1,2\n"), "feuille.csv")}),
        ("/documents", {"file": (io.BytesIO(b"%PDF-1.7"), "contrat.pdf")}),
        ("/documents", {}),
        ("/data", {}),
        ("/ask", {"question": "x" * 5000}),
    ]
    faults = {}
    for address, form in posts:
        response = steward.client.post(address, data=form, follow_redirects=True)
        steward.read(response, response.status_code)
        assert 400 <= response.status_code < 500 and response.status_code != 405, (address, form)
        faults[address, str(form)[:150]] = faults_in(steward.html)
    assert not any(faults.values()), report(faults)


def test_every_page_is_french(steward):
    questions = (
        "Qui dépasse sa limite ?",
        "Quels sont les grands risques ?",
        "Rapprochement avec la comptabilité",
        "PD moyenne par pays",
        "Quel temps fait-il ?",
    )
    starts = [
        "/",
        "/introuvable",
        "/answers/inconnue",
        "/data/review/items?kind=x",
        "/overview?date=hier",
        "/explore?plan=x",
        "/overview?release=x",
    ]
    for question in questions:
        steward.ask(question)
        starts.append(steward.path)
    steward.post("/documents", text="Article 1\nLe prestataire conserve les données en France.", name="Contrat")
    assert faults_in(steward.html) == []
    steward.get("/documents")
    document = next(one for one in steward.links("/documents/") if "assessments" not in one)
    steward.post(f"{document}/assess", profile="dora-article-30")
    pages, faults = walk(steward, [*starts, steward.path])
    assert not faults, report(faults)
    assert {"committee.page", "limits.page", "quality.row", "audit.events", "library.assessment"} <= pages and len(
        pages
    ) > 30


def test_the_pack_and_the_sheet_are_french(steward):
    steward.get("/committee")
    links = steward.links("/api")
    steward.get("/data/review")
    files = [steward.client.get(link) for link in links + steward.links("/api")]
    assert {one.status_code for one in files} == {200}
    pages = [one.text for one in files if one.mimetype == "text/html"]
    books = [openpyxl.load_workbook(io.BytesIO(one.data)) for one in files if "spreadsheet" in one.mimetype]
    cells = [
        cell
        for book in books
        for sheet in book
        for row in ([sheet.title], *sheet.values)
        for cell in row
        if isinstance(cell, str)
    ]
    faults = {"page": faults_in(pages[0]), "cells": english_in(cells) + COMMAND.findall(" ".join(cells))}
    assert not any(faults.values()), report(faults)
    assert (len(pages), len(books)) == (1, 3)


def test_a_french_sheet_is_read_back(steward):
    sheet = steward.client.get("/api/review/sheet?language=fr")
    book = openpyxl.load_workbook(io.BytesIO(sheet.data))
    headers, *lines = book.worksheets[0].iter_rows()
    by_line = {
        line["ligne"].value: line
        for line in (dict(zip([one.value for one in headers], cells, strict=True)) for cells in lines)
    }
    assert by_line[4]["champ"].value == "montant"
    by_line[4]["valeur"].value, by_line[5]["action"].value = "1 250,50", "Exclure"
    by_line[4]["motif"].value = by_line[5]["motif"].value = "Selon le contrat"
    book.save(filled := io.BytesIO())
    text = steward.post("/data/review", sheet=(io.BytesIO(filled.getvalue()), "revue.xlsx"))
    assert "2 corrections ont été enregistrées" in text and faults_in(steward.html) == []
    made = {
        (one["kind"], one["field"], one["value"]) for one in steward.client.get("/api/corrections").json["corrections"]
    }
    assert made == {("set", "amount", "1250.5"), ("exclude", None, None)}
    assert walk(steward, ["/data/corrections", "/audit/events"], follow=False)[1] == {}


def test_each_form_says_in_french_what_is_wrong_with_it(steward):
    steward.get("/policy")
    pages = {*steward.links("/policy"), "/people", "/audit"}
    for address in ("/policy/fields", "/policy/excesses", "/data/corrections"):
        steward.get(address)
        pages |= set(steward.links(address))
    faults, refused = {}, 0
    for address in sorted(one for one in pages if "lang=" not in one):
        steward.get(address)
        for form in lxml.html.fromstring(steward.html).xpath("//main//form[@method='post']"):
            typed = form.xpath(".//input[not(@type) or @type='text' or @type='search']/@name | .//textarea/@name")
            if set(typed) - {"reason"}:
                fields = dict(form.form_values()) | dict.fromkeys(typed, "?!")
                response = steward.client.post(form.action or address, data=fields, follow_redirects=True)
                steward.read(response, response.status_code)
                faults[address, form.action] = faults_in(steward.html)
                refused += 400 <= response.status_code < 500
    assert not any(faults.values()), report(faults)
    assert refused > 4


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("The disk is full. Free some space and build again.", "Le disque est plein."),
        ("dbt failed. Failure in test unique_rows\n  Got 2 results", "La construction a échoué."),
    ],
)
def test_a_failed_build_is_explained(steward, monkeypatch, fault, said):
    job = Job(state="failed", user="aline", started_at="2026-04-02T08:00:00Z", before=None, fault=fault)
    monkeypatch.setattr("probant.web.pages.building.latest_job", lambda _: job)
    assert said in steward.get("/data/build") and faults_in(steward.html) == []
    assert ("unique_rows" in steward.html) == ("unique_rows" in fault)
