import pytest
from tests import verdict_book
from tests.engine import test_reconciliation

from probant.service import Service


@pytest.mark.parametrize(
    ("language", "facts"),
    [
        ("en", ["how undrawn amounts count", "whether protection is eligible"]),
        ("fr", ["le traitement des montants non tirés", "éligibilité des protections"]),
    ],
)
def test_the_overview_names_the_fact_that_would_settle_a_verdict(built_once, visit, language, facts):
    reader = visit(Service(built_once("verdicts", verdict_book.make)), language=language)
    for book, fact in zip(("undrawn_unstated", "exempt_guarantor"), facts, strict=True):
        assert fact in reader.get(f"/overview?date={verdict_book.DAYS[book]}")


def test_a_large_exposures_evidence_has_a_column_for_each_step_taken(built_once, visit):
    service = Service(built_once("verdicts", verdict_book.make))
    answer = verdict_book.query(service, "issuers", "large_exposures")
    page = visit(service).get(f"/answers/{answer.id}/evidence?figure=0")
    assert "Gross Before mitigation Less property Net" in page
    assert "1,500.00 1,500.00 550.00 950.00" in page


def test_a_reconciliation_is_a_table_that_leads_to_the_ledgers_lines(built_once, visit):
    service = Service(built_once("ledgers", test_reconciliation.make))
    reader, answer = visit(service), test_reconciliation.ask(service, "short")
    assert "Paris 1,200.00 900.00 exact +300.00" in reader.get(f"/answers/{answer.id}")
    assert "gl-short.csv 1,200.00 EUR" in reader.get(f"/answers/{answer.id}/evidence?figure=0")
    assert "Reason for signing" in reader.get(f"/committee?date={answer.date}")
