import io
from decimal import Decimal

import openpyxl
import pytest
from tests.limit_book import APRIL, POLICY

from probant.service import Service
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.document import Badge, Quantity, Ranged
from probant.workflows.reporting.pack import RENDERERS, issue_pack

OWN = """
[[pack.sections]]
name = "Limits: by <desk>?"
plan = { measures = [{ count = "deal" }], by = ["entity"] }

[[pack.sections]]
name = "Weights"
plan = { measures = [{ sum = "rwa" }] }
"""


def tables_of(pack):
    """Each by its sheet's name, with bare values."""

    def bare(cell):
        return cell[0] if isinstance(cell, Ranged | Quantity | Badge) else cell

    return {table.tab: [list(map(bare, row)) for row in table.rows] for one in pack.sections for table in one.tables}


def test_the_pack_has_a_section_wherever_the_book_has_the_fields(workspace, probant):
    probant(
        "excess",
        "add",
        "Country cap",
        "IT",
        "--amount",
        "60",
        "--until",
        "2026-07-31",
        "--owner",
        "Milan",
        "--reason",
        "Sale",
    )
    tables = tables_of(issue_pack(Basis(Service(workspace), None, None, "en"), "tests"))

    assert tables["Stages"] == [["1", 1950, Decimal("0.78")], ["3", 550, Decimal("0.22")]]  # It has no provisions.
    assert [row[:2] for row in tables["Ratings"]] == [["AA", 400], ["A", 600], ["BBB", 450], ["BB", 1050]]
    assert [row[:2] for row in tables["Maturities"]] == [["0-1y", 1550], ["1-2y", 300], ["2-5y", 500], ["5y+", 150]]
    assert [row[1] for row in tables["Exposure trend"]] == [2350, 2400, 2500]
    assert tables["Countries"][1] == ["Italy", 550, Decimal("0.22"), 1]
    assert "Industries" not in tables
    (italy,) = (row[2:] for row in tables["Limits"] if row[1] == "Italy")
    assert italy == [450, 550, 500, -50, Decimal("1.1"), "Breach, approved until 31 July 2026"]
    assert {row[0].partition(":")[0] for row in tables["Limits"]} >= {
        "Counterparty limit",
        "Group limit",
        "Legal limit",
        "Bad loans",
    }
    assert tables["Excesses"][0][1:4] == ["Country cap, Italy", 60, 50]


def test_the_reconciliation_is_in_it(workspace):
    tables = tables_of(issue_pack(Basis(Service(workspace), APRIL, None, "en"), "tests"))

    assert [[row[0], *row[-4:]] for row in tables["Reconciliation"]] == [
        ["Milan", 1250, 1310, 60, "Break"],
        ["Paris", 1100, 1100, 0, "Agrees"],
    ]
    assert not {"Migrations", "Exposure trend"} & set(tables)  # It is the first date.


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_bank_adds_its_own_sections(workspace, probant, language):
    workspace.policy_file.write_text(POLICY + OWN)
    probant("build")
    basis = Basis(Service(workspace), None, None, language)
    pack = issue_pack(basis, "tests")

    assert tables_of(pack)["Limits: by <desk>?"] == [["Milan", 4], ["Paris", 2]]
    why = next(one for one in pack.sections if one.title == "Weights").remarks[0].text
    assert {"en": "no source gives the RWA", "fr": "aucune source ne donne le champ"}[language] in why
    assert why.endswith({"en": "choose its column.", "fr": "en désignant sa colonne."}[language])
    assert b"by &lt;desk&gt;?" in RENDERERS["html"](pack, basis)
    sheet = openpyxl.load_workbook(io.BytesIO(RENDERERS["xlsx"](pack, basis)))["Limits  by <desk>"]
    assert [cell.value for cell in sheet[5]] == ["Milan", 4, 4, 5]
