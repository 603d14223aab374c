"""Analyses of books that are worked out by hand."""

import functools
from decimal import Decimal

import pytest
from tests import analysis_book
from tests.analysis_book import DAYS
from tests.worked_book import warnings

from probant.engine.compiler import lines
from probant.model.errors import InputError
from probant.service import Service

EXPOSURE, PROVISION = {"sum": "exposure"}, {"sum": "provision"}
LOANS = {"field": "product", "in": ["loan"]}


@pytest.fixture(scope="module")
def service(built_once):
    return Service(built_once("analysis", analysis_book.make))


@pytest.fixture
def analyse(service):
    return functools.partial(analysis_book.analyse, service)


def ends(figure):
    return tuple(None if end is None else round(float(end), 6) for end in (figure.value, figure.low, figure.high))


def table(answer, part=lambda figure: round(float(figure.value), 6)):
    assert answer.refusal is None, answer.refusal
    return [(*figure.keys.values(), part(figure)) for figure in answer.figures]


@pytest.mark.parametrize(
    ("measure", "value", "unit"),
    [
        (PROVISION, "88.00", "EUR"),
        ({"metric": "expected_loss"}, "16.80", "EUR"),
        ({"count": "deal"}, "4", "deal"),
        ({"count": "group"}, "2", "group"),
        ({"count": "rating"}, "2", "rating"),
        ({"mean": "exposure"}, "250.00", "EUR"),
        ({"mean": "provision"}, "29.333333333333", "EUR"),
        ({"mean": "pd"}, "0.056666666667", "ratio"),
        ({"mean": "pd", "weighted": False}, "0.053333333333", "ratio"),
        ({"mean": "residual_years"}, "1.75", "years"),
        ({"min": "pd"}, "0.02", "ratio"),
        ({"max": "days_past_due"}, "120", "days"),
        ({"median": "exposure"}, "250.00", "EUR"),
        ({"median": "pd"}, "0.04", "ratio"),
        ({"ratio": [EXPOSURE, "tier1"]}, "0.5", "ratio"),
        ({"ratio": [EXPOSURE, {"count": "counterparty"}]}, "333.333333333333", "EUR"),
        ({"ratio": [{"count": "deal"}, {"count": "group"}]}, "2", "number"),
        ({"minus": [EXPOSURE, PROVISION]}, "912.00", "EUR"),
        ({"plus": [EXPOSURE, PROVISION], "where": LOANS}, "784.00", "EUR"),
        ({"metric": "npl_ratio"}, "0.2", "ratio"),
        ({"metric": "npl_coverage"}, "0.4", "ratio"),
        ({"metric": "watched"}, "300.00", "EUR"),
        ({"change": EXPOSURE}, "550.00", "EUR"),
        ({"growth": EXPOSURE}, "1.222222222222", "ratio"),
        ({"abs": {"minus": [PROVISION, EXPOSURE]}}, "912.00", "EUR"),
    ],
    ids=str,
)
def test_each_measure_is_exact_where_nothing_is_in_doubt(analyse, measure, value, unit):
    (figure,) = analyse("clean", measure).figures
    assert (f"{figure.value:f}", figure.unit) == (value, unit)
    assert figure.low == figure.high == figure.value


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"segment": "investment_grade"}, (400, 400, 800)),
        ({"not": {"segment": "investment_grade"}}, (600, 200, 600)),
        ({"all": [{"segment": "high_yield"}, {"field": "country", "in": ["DE"]}]}, (200, 200, 200)),
        ({"any": [{"segment": "high_yield"}, {"field": "country", "in": ["GB"]}]}, (600, 600, 600)),
        ({"field": "rating", "op": "between", "value": "Ba1", "to": "BBB-"}, (200, 200, 600)),
        ({"field": "rating", "blank": True}, (400, 400, 400)),
        ({"field": "provision", "op": "<", "value": 5}, (800, 800, 800)),
        ({"field": "days_past_due", "in": [0, 10]}, (800, 800, 800)),
        ({"field": "maturity_year", "op": ">", "value": 2027}, (300, 300, 900)),
        ({"field": "maturity_date", "op": "<=", "value": "2027-05-02"}, (100, 100, 700)),
        ({"field": "group", "in": ["Acorn"]}, (600, 600, 600)),
        ({"field": "deal", "in": ["2"]}, (300, 300, 300)),
        ({"field": "rating_move", "in": ["down"]}, (100, 100, 500)),
        ({"segment": "eu"}, (600, 600, 600)),
        ({"segment": "past_due"}, (200, 200, 200)),
        ({"field": "deal", "among": {"measures": [EXPOSURE], "n": 1, "date": DAYS["before"]}}, (300, 300, 300)),
    ],
    ids=str,
)
def test_a_blank_fails_a_test_for_the_value_and_is_unknown_for_the_range(analyse, where, expected):
    assert ends(analyse("clean", EXPOSURE, where=where).figures[0]) == expected


@pytest.mark.parametrize(
    ("book", "measure", "expected"),
    [
        ("dirty", EXPOSURE, (260, 260, 480)),
        ("dirty", PROVISION, (8, 8, 51)),
        ("dirty", {"metric": "expected_loss"}, (4.1, 4.1, 45.9)),
        ("dirty", {"count": "deal"}, (4, 3, 5)),
        ("dirty", {"count": "counterparty"}, (3, 2, 4)),
        ("dirty", {"max": "exposure"}, (140, 140, 160)),
        ("dirty", {"min": "pd"}, (0.01, 0.01, 0.01)),
        ("dirty", {"median": "pd"}, (0.02, 0.01, 0.1)),
        ("dirty", {"abs": {"change": EXPOSURE}}, (740, 520, 740)),
        ("open", EXPOSURE, (200, 200, None)),
        ("open", {"mean": "pd"}, (0.1, 0.1, 0.3)),
        ("open", {"metric": "npl_ratio"}, (0.5, 0, 0.5)),
        ("open", PROVISION, (13, 13, None)),
        ("open", PROVISION | {"where": {"field": "counterparty", "in": ["Oak"]}}, (10, 10, 12)),
        ("unsure", PROVISION, (9, 7, 13)),
        ("unsure", {"count": "deal"}, (4, 4, 5)),
        ("unsure", {"count": "counterparty"}, (4, 3, 4)),
    ],
    ids=str,
)
def test_a_range_holds_every_reading(analyse, book, measure, expected):
    assert ends(analyse(book, measure).figures[0]) == expected


def test_a_row_widens_each_line_that_it_may_be_in(analyse):
    assert table(analyse("unsure", EXPOSURE, by=["product"]), ends) == [
        ("bond", (60, 0, 107)),
        ("loan", (35, 35, 142)),
        ("zorglub", (7, 7, 107)),
    ]
    assert ("Birchwood", (10, 10, 35)) in table(analyse("unsure", EXPOSURE, by=["counterparty"]), ends)
    assert table(analyse("clean", EXPOSURE, by=["rating"]), ends)[1:] == [("BBB", (400,) * 3), (None, (400,) * 3)]


def test_lines_run_in_order(analyse):
    assert table(analyse("clean", EXPOSURE, by=["country"])) == [("FR", 400), ("GB", 400), ("DE", 200)]
    assert table(analyse("clean", EXPOSURE, by=["country"], order="asc", n=2)) == [("DE", 200), ("FR", 400)]
    assert table(analyse("clean", EXPOSURE, by=["stage"])) == [("1", 700), ("2", 100), ("3", 200)]
    assert table(analyse("clean", EXPOSURE, by=["deal"], n=2)) == [("4", 400), ("2", 300)]
    best = analyse("clean", {"share": EXPOSURE}, by=["product", "counterparty"], n=1, per=["product"])
    assert table(best) == [("bond", "Oak", 1), ("loan", "Birchwood", 0.571429)]
    having = [{"measure": 1, "op": "between", "value": 1, "to": 1}]
    assert [line[0] for line in table(analyse("clean", EXPOSURE, {"count": "deal"}, by=["group"], having=having))] == [
        "Birchwood"
    ] * 2


def test_a_line_with_no_first_figure_is_left_out_and_others_say_what_they_cover(analyse):
    assert table(analyse("clean", {"mean": "pd"}, by=["country"])) == [("DE", 0.1), ("FR", 0.035)]
    assert analyse("clean", {"mean": "pd"}).figures[0].covered == Decimal("0.6")
    empty = analyse("clean", {"metric": "npl_coverage"}, where={"field": "country", "in": ["FR"]})
    assert (empty.decision, empty.figures) == ("answered", [])


def test_a_move_lists_what_is_gone_and_a_series_never_adds_dates(analyse):
    assert table(analyse("clean", {"change": EXPOSURE}, by=["counterparty"], order="asc", n=1)) == [("Vault", -50)]
    assert table(analyse("dirty", EXPOSURE, by=["date"])) == [
        ("2026-05-01", 450),
        ("2026-05-02", 1000),
        ("2026-05-03", 260),
    ]
    assert table(analyse("dirty", {"change": EXPOSURE}, by=["date"])) == [("2026-05-02", 550), ("2026-05-03", -740)]
    assert table(analyse("dirty", {"change": EXPOSURE}, since=DAYS["before"])) == [(-190,)]
    assert table(analyse("clean", {"ratio": [EXPOSURE, "tier1"]}, by=["date"])) == [("2026-05-02", 0.5)]


def test_a_migration_follows_each_deal(analyse):
    moved = table(analyse("clean", EXPOSURE, by=["stage_before", "stage"]))
    assert moved == [("1", "1", 300), ("1", "2", 100), ("2", "3", 200), (None, "1", 400)]
    assert dict(table(analyse("clean", EXPOSURE, by=["rating_move"]))) == {
        None: 400,
        "same": 300,
        "up": 200,
        "down": 100,
    }


def test_a_what_if_gives_the_actual_beside_each_figure(analyse):
    dollar = {"where": {"field": "currency", "in": ["USD"]}, "times": "0.9001"}
    answer = analyse("clean", EXPOSURE, PROVISION, {"change": EXPOSURE}, assume=[dollar])
    assert [(f"{one.value}", f"{one.actual}") for one in answer.figures] == [
        ("970.03", "1000.00"),
        ("87.6004", "88.00"),
        ("520.03", "550.00"),
    ]
    assert "hypothetical" in answer.statement
    (capped,) = analyse("clean", {"metric": "expected_loss"}, assume=[{"field": "pd", "times": 20}]).figures
    assert ends(capped) == (236, 236, 236)
    # The unrated row may be high yield, and the second assumption sees the exposure before the first.
    guesses = [
        {"where": {"segment": "high_yield"}, "times": 2},
        {"where": {"field": "exposure", "op": ">", "value": 350}, "plus": 1},
    ]
    assert ends(analyse("clean", EXPOSURE, assume=guesses).figures[0]) == (1201, 1201, 1601)


def test_a_plan_has_few_amongs_of_few_lines(analyse, monkeypatch):
    amongs = [{"field": "deal", "among": {"measures": [EXPOSURE], "n": n}} for n in range(2, 9)]
    with pytest.raises(InputError, match="at most 6 `among`"):
        analyse("before", EXPOSURE, where={"all": amongs})
    monkeypatch.setattr(lines, "MOST_MEMBERS", 1)
    assert analyse("before", EXPOSURE, where=amongs[0]).refusal.code == "unsupported"


def test_many_dates_are_not_read_past_a_number_of_rows(analyse, monkeypatch):
    monkeypatch.setattr(lines, "MOST_ROWS_READ", 1)
    assert analyse("dirty", {"sum": "provision"}, by=["date"]).refusal.code == "unsupported"


def test_doubt_about_which_lines_pass_is_told_and_widens_an_among(analyse):
    largest = {"by": ["counterparty"], "n": 1}
    assert "lines_in_doubt" in warnings(analyse("dirty", EXPOSURE, **largest))
    assert "lines_in_doubt" not in warnings(analyse("dirty", EXPOSURE, by=["group"], n=1))
    assert "lines_in_doubt" not in warnings(analyse("clean", EXPOSURE, **largest))  # A tie is no doubt.
    among = {"field": "counterparty", "among": {"measures": [EXPOSURE], "n": 1}}
    assert ends(analyse("dirty", EXPOSURE, where=among).figures[0]) == (150, 0, 340)


def test_a_source_that_lacks_a_field_or_is_late_is_named(analyse):
    answer = analyse("two_sources", {"metric": "coverage_ratio"})
    assert (ends(answer.figures[0]), "desk" in warnings(answer)["field_missing"]) == ((0.075,) * 3, True)
    assert "25.0%" in warnings(answer)["field_missing"]
    assert "field_missing" not in warnings(analyse("two_sources", PROVISION, where={"field": "source", "in": ["main"]}))
    series = analyse("late", {"sum": "rwa"}, by=["date"])
    assert table(series) == [("2026-05-07", 20), ("2026-05-08", 20)]
    assert "source_late" in warnings(series)
    assert any("1 May 2026" in one.text for one in series.warnings)
    assert "desk" in warnings(analyse("two_sources", {"change": EXPOSURE}))["sources_differ"]


@pytest.mark.parametrize(
    ("book", "measure", "keys", "code"),
    [
        ("clean", {"sum": "rwa"}, {}, "unsupported"),
        ("two_sources", {"change": {"sum": "rwa"}}, {}, "unsupported"),
        ("clean", EXPOSURE, {"where": {"field": "product", "in": ["spaceship"]}}, "unsupported"),
        ("clean", EXPOSURE, {"where": {"field": "deal", "in": ["nowhere"]}}, "unsupported"),
        ("clean", EXPOSURE, {"since": DAYS["before"]}, "unsupported"),
        ("clean", EXPOSURE, {"where": {"field": "group", "in": ["Nobody"]}}, "unknown_counterparty"),
        ("before", {"growth": EXPOSURE}, {}, "no_data"),
        ("before", EXPOSURE, {"by": ["rating_move"]}, "no_data"),
        ("before", {"ratio": [EXPOSURE, "tier1"]}, {}, "no_data"),
        ("dirty", EXPOSURE, {"where": {"field": "country", "in": ["DE"]}}, "low_confidence"),
    ],
    ids=str,
)
def test_what_cannot_be_honoured_is_refused(analyse, book, measure, keys, code):
    assert analyse(book, measure, **keys).refusal.code == code


def test_a_plan_that_would_read_too_much_is_refused_by_a_stated_limit(analyse, monkeypatch):
    monkeypatch.setattr(lines, "MOST_ROWS_HELD", 1000)
    assert "1,000" in analyse("many", {"median": "pd"}, by=["date"]).refusal.reason


@pytest.mark.parametrize(
    ("measure", "keys", "place"),
    [
        ({"sum": "rating"}, {}, "measures.0.sum"),
        ({"sum": ["exposure", "provision"]}, {}, "measures.0.sum"),
        ({"plus": [EXPOSURE, {"mean": "pd"}]}, {}, "measures.0.plus"),
        ({"share": {"metric": "npl"}}, {}, "measures.0.share.metric"),
        (EXPOSURE, {"by": ["country", "pd"]}, "by.1"),
        (EXPOSURE, {"where": {"not": {"field": "pd", "op": ">", "value": "2 %"}}}, "where.not.value"),
        (EXPOSURE, {"where": {"any": [LOANS, {"field": "country", "op": ">", "value": "FR"}]}}, "where.any.1.op"),
        (EXPOSURE, {"where": {"field": "rating", "op": "between", "value": "A", "to": "B"}}, "where.to"),
        (EXPOSURE, {"assume": [{"field": "rating", "plus": 1}]}, "assume.0.field"),
    ],
    ids=str,
)
def test_a_plan_that_mixes_types_is_an_error_that_names_the_place(analyse, measure, keys, place):
    with pytest.raises(InputError, match=f"^{place}: "):
        analyse("clean", measure, **keys)


def test_an_answer_holds_a_thousand_lines_and_its_export_all(analyse, service):
    answer = analyse("many", EXPOSURE, by=["deal"])
    assert (len(answer.figures), answer.truncated) == (1000, True)
    assert [int(one.value) for one in service.every_figure(answer)] == list(range(1005, 0, -1))
    assert not analyse("many", EXPOSURE, by=["deal"], n=1000).truncated
    assert table(analyse("many", EXPOSURE, by=["deal"], n=1)) == [("1005", 1005)]


def test_evidence_adds_up_and_shows_each_field_that_was_used(analyse, service):
    answer = analyse("clean", {"metric": "expected_loss"}, {"change": PROVISION}, by=["group"], where=LOANS)
    page = service.evidence(answer.id, 0)
    assert [(row["line"], row["value"], row["pd"], row["exposure_value"]) for row in page.rows] == [
        (4, "10.00", "0.10", "200.00"),
        (2, "0.80", "0.02", "100.00"),
    ]
    assert set(page.used) == {"exposure_value", "pd", "lgd", "group", "product"}
    moves = [row for offset in range(4) for row in service.evidence(answer.id, 1, offset=offset, limit=1).rows]
    assert [(row["file"], row["value"]) for row in moves] == [
        *(("clean.csv", value) for value in ("80.00", "4.00")),
        *(("before.csv", value) for value in ("-1.00", "-10.00")),
    ]
    left_out = service.evidence(analyse("dirty", PROVISION).id, 0).left_out
    assert [(row["line"], row["low"], row["high"]) for row in left_out[:2]] == [
        (5, "0.00", "40.00"),
        (4, "5.00", "8.00"),
    ]


@pytest.mark.parametrize("book", ["clean", "dirty", "open", "unsure", "late"])
def test_the_rows_give_on_replay_what_the_rollups_gave(analyse, service, book):
    among = {"field": "product", "among": {"measures": [EXPOSURE], "n": 1}}
    for keys in ({"by": ["product", "group"]}, {"where": {"not": among}}):
        answer = analyse(book, EXPOSURE, {"share": EXPOSURE}, {"change": EXPOSURE}, **keys)
        assert answer.figures
        assert service.replay(answer.id).matches


def test_a_statement_gives_a_rate_as_a_rate_and_says_how_names_are_defined(analyse):
    english, french = (
        analyse("clean", {"metric": "npl_ratio"}, language=language).statement for language in ("en", "fr")
    )
    assert english.startswith("At 2 May 2026, the NPL ratio came to 20.00%.")
    assert "stage 3" in english and "90" in english
    assert french.split("\n")[0].replace("\u00a0", " ").replace("\u202f", " ").endswith("au 2 mai 2026 : 20,00 %.")
    assert "30" in analyse("clean", EXPOSURE, where={"segment": "past_due"}).headings.definitions[0]
    assert "+2.32 points" in analyse("clean", {"change": {"mean": "pd"}}).statement


def test_a_plain_intent_takes_any_condition(service):
    for intent, name in (
        ("portfolio_total", "total"),
        ("top_counterparties", "exposure"),
        ("data_quality", "rows_kept"),
    ):
        plan = analysis_book.Plan.model_validate(
            {"intent": intent, "date": DAYS["clean"], "where": {"field": "pd", "op": ">", "value": "0.05"}}
        )
        figure = next(one for one in service.query(plan, user="tests").figures if one.name == name)
        assert figure.value == (1 if intent == "data_quality" else 200)


def test_a_refused_question_stays_refused_on_replay(service, monkeypatch):
    refused = service.ask("Who will win the match?", user="tests")
    monkeypatch.setattr(service, "answer", lambda _: refused.model_copy(update={"question": "Total exposure"}))
    assert service.replay(refused.id).matches
