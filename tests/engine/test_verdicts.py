import functools
from decimal import Decimal

import pytest
from tests import verdict_book
from tests.worked_book import ends, named, warnings

from probant.book.build.limits import book_limits
from probant.model.errors import InputError
from probant.model.policy import Policy
from probant.service import Service
from probant.workflows.reporting.basis import Basis
from probant.workflows.reporting.check import check_book
from probant.workflows.reporting.pack import RENDERERS, issue_pack


@pytest.fixture(scope="module")
def service(built_once):
    return Service(built_once("verdicts", verdict_book.make))


@pytest.fixture
def ask(service):
    return functools.partial(verdict_book.query, service)


def verdict(figure):
    return " ".join([figure.status, *(figure.settled_by or [])])


# By group: exposure, net, the most that net can be, the limit, and the verdict with what it awaits.
LEGAL = {
    "cover_unstated": {
        "Fjord": (2500, 0, 2500, 4000, "undetermined protection institution"),
        "Oak": (1700, 900, 1700, 1000, "undetermined protection"),
        "Surety": (950, 950, 950, 1000, "within"),
        "Elm": (900, 0, 900, 1000, "within"),
    },
    "cover_stated": {
        "Fjord": (2500, 0, 0, 4000, "within"),
        "Oak": (1700, 900, 900, 1000, "within"),
        "Surety": (950, 950, 950, 1000, "within"),
        "Elm": (900, 0, 0, 1000, "within"),
    },
    "cover_in_order": {
        "Oak": (900, 0, 0, 1000, "within"),
        "Surety": (600, 600, 600, 1000, "within"),
        "Elm": (450, 450, 450, 1000, "within"),
    },
    "collateral_may_fail": {
        "Oak": (900, 0, 900, 1000, "within"),
        "Surety": (700, 700, 1300, 1000, "undetermined protection"),
    },
    "in_group": {"Vault": (1300, 1300, 1300, 1500, "undetermined protection"), "Oak": (900, 900, 900, 1000, "within")},
    "exempt_guarantor": {
        "Realm": (6100, 0, 0, 1000, "within"),
        "Oak": (1400, 300, 1400, 1000, "undetermined protection"),
    },
    "banks_unstated": {
        "Fjord": (1600, 1600, 1600, 4000, "undetermined institution"),
        "Vault": (1400, 1400, 1400, 4000, "undetermined institution"),
        "Alp": (1400, 1400, 1400, 4000, "undetermined institution equivalent_countries"),
        "Tundra": (1400, 1400, 1400, 4000, "undetermined institution equivalent_countries"),
        "Nowhere": (1400, 1400, 1400, 4000, "undetermined institution bank_country"),
    },
    "banks_limited": {
        "Fjord": (1600, 1600, 1600, 1500, "breach"),
        "Vault": (1400, 1400, 1400, 1500, "within"),
        "Alp": (1400, 1400, 1400, 1500, "undetermined equivalent_countries"),
        "Tundra": (1400, 1400, 1400, 1500, "undetermined equivalent_countries"),
        "Nowhere": (1400, 1400, 1400, 1500, "undetermined bank_country"),
    },
    "banks_stated": {
        "Fjord": (1600, 1600, 1600, 1500, "breach"),
        "Vault": (1400, 1400, 1400, 1500, "within"),
        "Alp": (1400, 1400, 1400, 1500, "within"),
        "Tundra": (1400, 1400, 1400, 1000, "breach"),
        "Nowhere": (1400, 1400, 1400, 1500, "undetermined bank_country"),
    },
    "thresholds": {
        "Oak": (*[Decimal("1000.01")] * 3, 1000, "breach"),
        "Elm": (1000, 1000, 1000, 1000, "within"),
        "Surety": (400, 400, 400, 1000, "within"),
    },
    "non_banks": {"Vault": (*[Decimal("1100.01")] * 3, 1000, "breach")},
    "gsii": {"Vault": (1400, 1400, 1400, 1500, "within"), "Fjord": (601, 601, 601, 600, "breach")},
    "bank_with_cover": {"Vault": (1400, 1390, 1400, 4000, "undetermined institution")},
    "undrawn_unstated": {"Oak": (600, 600, 1500, 1000, "undetermined undrawn")},
    **{
        book: {
            "Oak": (1500, 1500, 1500, 1000, "breach"),
            "Vault": (550, 350, 350, 1500, "within"),
            "Elm": (450, 450, 450, 1000, "within"),
        }
        for book in ("count", "drawn_only")
    },
    "in_amount": {"Oak": (600, 600, 600, 1000, "within")},
    "undrawn_unreadable": {"Oak": (500, 500, None, 1000, "undetermined"), "Elm": (500, 500, 500, 1000, "within")},
    "undrawn_doubtful": {"Oak": (1200, 1200, 1200, 1000, "undetermined"), "Elm": (400, 400, 400, 1000, "undetermined")},
    "issuers": {
        "Oak": (1500, 950, 950, 1000, "within"),
        "Elm": (1300, 600, 600, 1000, "within"),
        "Surety": (1100, 1100, 1100, 1000, "breach"),
        "Alp": (500, 410, 410, 1500, "within"),
    },
    "netting": {
        "Surety": (1500, 800, 800, 1000, "within"),
        "Elm": (1100, 1100, 1100, 1000, "breach"),
        "Oak": (900, 900, 900, 1000, "within"),
    },
    "netting_doubtful": {"Oak": (1100, 1100, 1100, 1000, "undetermined")},
    "legs": {"Oak": (1000, 1000, 1700, 1000, "undetermined")},
    "older_leg": {"Oak": (600, 600, 1100, 1000, "undetermined")},
    "versions": {"Oak": (1000, 1000, 1000, 1000, "within")},
}


@pytest.mark.parametrize("book", LEGAL)
def test_the_legal_verdict_rests_on_what_the_bank_has_stated(ask, book):
    found = named(ask(book, "large_exposures"), "exposure")
    assert {one.subject: (one.value, one.net, one.net_high, one.limit, verdict(one)) for one in found} == LEGAL[book]


@pytest.mark.parametrize("book", LEGAL)
def test_each_rows_steps_lead_to_net_and_add_up_to_the_figure(ask, service, book):
    answer = ask(book, "large_exposures")
    for index, figure in enumerate(answer.figures):
        rows = [
            {name: Decimal(one) for name, one in row["steps"].items()}
            for row in service.evidence(answer.id, index).rows
        ]
        for row in rows:
            added = row["gross"] + row["undrawn"] + row["guarantees_given"] + row["collateral_issued"]
            assert added - row["netting"] - row["provisions"] == row["exposure"]
            relief = ("collateral", "property", "collateral_moved", "guarantees_received", "exempt")
            assert row["exposure"] - sum(row[step] for step in relief) == row["net"]
        wanted = figure.steps | {"exposure": figure.value, "net": figure.net}
        assert {step: sum(row[step] for row in rows) for step in wanted} == wanted


def test_property_and_collateral_with_an_issuer_are_shown_apart(ask):
    steps = {
        one.subject: {k: v for k, v in one.steps.items() if v} for one in ask("issuers", "large_exposures").figures
    }
    assert steps == {
        "Oak": {"gross": 1500, "property": 550},
        "Elm": {"gross": 1300, "collateral_moved": 700},
        "Surety": {"gross": 400, "collateral_issued": 700},
        "Alp": {"gross": 500, "collateral": 90},
    }


@pytest.mark.parametrize(
    ("book", "name", "figures", "counted", "wanted"),
    [
        ("undrawn_unstated", "Oak", (600, 600, 600), None, "undetermined undrawn"),
        ("undrawn_unstated", "Elm", (0, 0, 0), None, "within"),
        ("count", "Oak", (600, 600, 600), 1500, "breach"),
        ("drawn_only", "Oak", (600, 600, 600), None, "within"),
        ("in_amount", "Oak", (600, 600, 600), None, "within"),
        ("undrawn_unreadable", "Oak", (500, 500, 500), None, "undetermined"),
        ("undrawn_doubtful", "Oak", (0, 0, 0), 1200, "undetermined"),
        ("undrawn_doubtful", "Elm", (400, 400, 400), None, "undetermined"),
        ("netting", "Oak", (900, 900, 900), None, "within"),
        ("netting", "Elm", (800, 800, 800), 1100, "breach"),
        ("netting_doubtful", "Oak", (1100, 900, 1100), None, "undetermined"),
    ],
)
@pytest.mark.parametrize("level", ["counterparty", "group"])
def test_the_banks_own_limits_follow_the_same_facts(ask, book, name, figures, counted, wanted, level):
    (figure,) = named(ask(book, "counterparty_exposure", subjects=[name], level=level), "exposure")
    assert (ends(figure), figure.counted, verdict(figure)) == (figures, counted, wanted)


@pytest.mark.parametrize(
    ("intent", "fields"),
    [("limit_breaches", {}), ("top_counterparties", {}), ("exposures_above", {"op": ">", "amount": 1})],
)
def test_lists_carry_the_same_verdict(ask, intent, fields):
    for book, wanted in (("undrawn_unstated", ("undetermined undrawn", None)), ("count", ("breach", 1500))):
        (oak,) = [one for one in named(ask(book, intent, **fields), "exposure") if one.subject == "Oak"]
        assert (verdict(oak), oak.counted) == wanted


@pytest.mark.parametrize(
    ("book", "name", "deal", "rooms"),
    [
        ("undrawn_unstated", "Elm", 550, [(450, 0, "within")] * 2),
        ("undrawn_unstated", "Elm", 551, [(449, -1, "undetermined undrawn")] * 2),
        ("count", "Elm", 551, [(-1, -1, "breach")] * 2),
        ("drawn_only", "Elm", 551, [(449, 449, "within"), (-1, -1, "breach")]),
        ("cover_unstated", "Elm", 101, [(-1, -1, "breach"), (899, -1, "undetermined protection")]),
        ("banks_limited", "Alp", 50, [(-450, -450, "breach"), (50, -450, "undetermined equivalent_countries")]),
        ("banks_stated", "Alp", 50, [(-450, -450, "breach"), (50, 50, "within")]),
    ],
)
def test_headroom_holds_at_the_cautious_end(ask, book, name, deal, rooms):
    answer = ask(book, "headroom", subjects=[name], amount=deal)
    assert [(one.value, one.low, verdict(one)) for one in answer.figures] == rooms


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    ("book", "intent", "fields", "key"),
    [
        ("undrawn_unstated", "counterparty_exposure", {"subjects": ["Oak"]}, "`undrawn`"),
        ("undrawn_unstated", "limit_breaches", {}, "`undrawn`"),
        ("undrawn_unstated", "headroom", {"subjects": ["Oak"]}, "`undrawn`"),
        ("exempt_guarantor", "large_exposures", {}, "`protection"),
        ("banks_limited", "large_exposures", {}, "`equivalent_countries`"),
        ("bank_with_cover", "large_exposures", {}, "`institution`"),
    ],
)
def test_an_open_verdict_names_its_key(ask, language, book, intent, fields, key):
    answer = ask(book, intent, language, **fields)
    assert key in answer.statement
    assert key in warnings(answer)["unstated_fact"]


def test_undrawn_amounts_may_make_a_group_large(ask):
    assert "Elm" in warnings(ask("undrawn_unstated", "large_exposures"))["may_be_large"]
    assert "may_be_large" not in warnings(ask("in_amount", "large_exposures"))


def test_an_unreadable_undrawn_amount_is_a_row_to_fix(ask):
    assert "undrawn_unreadable.csv line 2" in warnings(ask("undrawn_unreadable", "limit_breaches"))["rows_to_fix"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_check_names_the_key_and_the_pack_its_page(service, language):
    basis = Basis(service, verdict_book.DAYS["undrawn_unstated"], None, language)
    check = check_book(basis)
    found = [(one.kind, one.scope, one.name, one.high, one.settled_by) for one in check.findings]
    assert found == [("undetermined", scope, "Oak", 1500, ["undrawn"]) for scope in ("legal", "counterparty", "group")]
    assert all("`undrawn`" in one.text for one in check.findings)
    advice = {"en": "Undrawn amounts may count against a limit: say how on", "fr": "précisez comment sur la page"}
    assert advice[language] in RENDERERS["html"](issue_pack(basis, "tests"), basis).decode()


def test_an_equivalent_country_that_is_none_is_an_error():
    policy = Policy.model_validate({"limits": {"equivalent_countries": ["Swizerland"]}})
    with pytest.raises(InputError, match="Swizerland"):
        book_limits(verdict_book.DAYS["count"], policy)
