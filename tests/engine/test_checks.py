"""Each check is shown to fail."""

import dataclasses
import re
from datetime import date

import pytest
from tests import worked_book
from tests.worked_book import named, warnings

from probant.book.build.run import build
from probant.engine.compiler import scope
from probant.engine.draft import Draft
from probant.engine.intents import intent_named
from probant.engine.steps import work_out
from probant.model.errors import CheckFailedError
from probant.model.plan import Plan
from probant.service import Service
from probant.store.answers import save_answer


def test_poor_rows_are_refused_unless_they_show_a_breach(ask):
    assert ask("spoilt", "counterparty_exposure", subjects=["Oak"]).refusal.code == "low_confidence"
    breach = ask("spoilt", "counterparty_exposure", subjects=["Vault"])
    assert (named(breach, "exposure")[0].status, "low_confidence" in warnings(breach)) == ("breach", True)
    assert named(ask("spoilt", "data_quality"), "rows_rejected")[0].value == 8


def test_old_rows_are_refused_alone_and_flagged_among_others(ask):
    assert ask("old", "counterparty_exposure", subjects=["Oak"]).refusal.code == "stale_data"
    assert "Oak" in warnings(ask("old", "counterparty_exposure", subjects=["Oak", "Twig"]))["stale_subject"]
    assert [float(one.value) for one in ask("old", "freshness").figures] == [0, 0.25]


@pytest.mark.parametrize(
    ("intent", "fields"),
    [
        ("top_counterparties", {}),
        ("exposures_above", {"op": ">", "amount": 1}),
        ("counterparty_exposure", {"subjects": ["Oak", "Twig"]}),
        ("limits", {"rules": ["counterparty"]}),
        ("headroom", {"subjects": ["Oak", "Twig"], "amount": 1}),
    ],
)
@pytest.mark.parametrize("language", ["en", "fr"])
def test_among_others_a_stale_name_is_not_within(ask, service, intent, fields, language):
    answer = ask("old", intent, language, **fields)
    judged = [one for one in answer.figures if one.status and one.name in ("exposure", "limit", "headroom")]
    verdicts = {one.subject: (one.status, one.settled_by) for one in judged}
    assert verdicts == {"Oak": ("undetermined", ["stale_data"]), "Twig": ("within", None)}
    assert not re.search("Oak[^\n]*(within the|dans la limite)", answer.statement)
    assert service.replay(answer.id).matches


def test_nor_is_one_of_low_confidence_and_a_list_of_breaches_names_both(ask):
    figures = ask("spoilt", "top_counterparties").figures
    assert [(one.status, one.settled_by) for one in figures] == [("breach", None), ("undetermined", ["low_confidence"])]
    assert ["Oak" in warnings(ask(book, "limit_breaches"))["unfit_subjects"] for book in ("old", "spoilt")] == [
        True
    ] * 2


def test_an_answer_from_before_that_rule_replays(service):
    plan = Plan(intent="top_counterparties", date=worked_book.DAYS["old"])
    answer = work_out(Draft(service.release(), date(2026, 5, 21), plan=plan, vets_verdicts=False)).answer()
    save_answer(service.store, answer, "tests")
    assert (answer.verdict, service.replay(answer.id).matches) == ("within", True)


def test_a_source_is_stale_by_its_own_sla(service):
    outcomes = []
    for day in (22, 23):
        draft = Draft(service.release(), date(2026, 5, day), plan=Plan(intent="portfolio_total"))
        work_out(draft)
        outcomes.append(draft.refusal and draft.refusal.code)
    assert outcomes == [None, "stale_data"]


def test_deliveries_that_look_wrong_are_warned_of(ask):
    assert "EUR 10.00" in warnings(ask("late", "portfolio_total"))["source_late"]
    (total, *_) = ask("two_sources", "portfolio_total").figures
    assert total.value - total.low == 10
    assert "130 rows" in warnings(ask("many", "portfolio_total"))["delivery_size"]
    assert "EUR 40.00" in warnings(ask("legs", "portfolio_total"))["many_duplicates"]
    assert warnings(ask("after", "portfolio_total")) == {}


@pytest.mark.parametrize(("language", "told"), [("en", "Line 4 of off.csv"), ("fr", "ligne 4 de off.csv")])
def test_what_a_load_found_is_repeated_in_answers(built_once, language, told):
    def make(workspace):
        text = "name,amount (EUR)\nOak,40\nTwig,50\nTotal,95"
        worked_book.load(workspace, "off.csv", text, date=date(2026, 5, 1), control_total=90, control_rows=2)
        workspace.policy_file.write_text("today = 2026-05-01")
        build(workspace, user="tests")

    found = warnings(worked_book.query(Service(built_once("off_total", make)), None, "portfolio_total", language))
    assert set(found) == {"doubtful_total", "rows_left_out", "ledger_break"}
    assert told in found["doubtful_total"]


def _without_negation(outside, rows):
    return outside.inside.tests(rows)


def _strictly(bound, rows, tests=scope.Bound.tests):
    return tests(dataclasses.replace(bound, op=bound.op[0]), rows)


def _first_value_only(values, rows, tests=scope.Values.tests):
    return tests(dataclasses.replace(values, values=values.values[:1]), rows)


def _first_name_only(people, rows, tests=scope.People.tests):
    return tests(dataclasses.replace(people, own=frozenset(sorted(people.own)[:1])), rows)


AT_LEAST_80 = {"field": "exposure", "op": ">=", "value": 80}


@pytest.mark.parametrize(
    ("faulty", "bug", "intent", "plan"),
    [
        (scope.Outside, _without_negation, "portfolio_total", {"except": {"product": ["deposit"]}}),
        (scope.Values, _first_value_only, "top_counterparties", {"only": {"product": ["loan", "deposit"]}}),
        (scope.Values, _first_value_only, "limit_breaches", {"only": {"product": ["loan", "deposit"]}}),
        (scope.People, _first_name_only, "breakdown", {"by": "country", "subjects": ["Oak"], "level": "group"}),
        (scope.Bound, _strictly, "analysis", {"measures": [{"count": "deal"}], "where": AT_LEAST_80}),
        (scope.Bound, _strictly, "analysis", {"measures": [{"mean": "exposure", "where": AT_LEAST_80}]}),
    ],
)
def test_a_bug_in_a_filter_is_caught_by_the_other_path(service, monkeypatch, faulty, bug, intent, plan):
    assert worked_book.query(service, "group", intent, **plan).decision == "answered"
    monkeypatch.setattr(faulty, "tests", bug)
    assert worked_book.query(Service(service.workspace), "group", intent, **plan).refusal.code == "unverified"


def test_a_number_that_was_not_computed_is_refused(ask, monkeypatch):
    monkeypatch.setattr(intent_named("portfolio_total"), "state", lambda *_: ["Total exposure is EUR 270.00."])
    assert ask("after", "portfolio_total").refusal.code == "unverified"


def test_altered_rows_stop_answers_and_replays(built_once):
    service = Service(built_once("worked", worked_book.make))
    answer = worked_book.query(service, "after", "portfolio_total")
    folder = service.workspace.releases / "books" / service.release().book(answer.date).entry.folder
    rows = next((folder / "fct_rows").iterdir())
    rows.write_bytes(rows.read_bytes()[::-1])
    assert worked_book.query(service, "after", "portfolio_total").refusal.code == "unverified"
    with pytest.raises(CheckFailedError, match="fct_rows"):
        service.replay(answer.id)


def test_a_replay_names_the_figure_that_differs(ask, service, monkeypatch):
    answer = ask("after", "portfolio_total")
    assert service.replay(answer.id).matches
    answer.figures[0].value += 1
    monkeypatch.setattr(service, "answer", lambda _: answer)
    assert service.replay(answer.id).differences == ["total: value was 208.00, and is now 207.00."]
