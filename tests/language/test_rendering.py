"""A reading, asked back, is the plan that it was written from."""

import random

import pytest
from tests.language.books import BOOK, CREDIT

from probant.language.query import EXPOSURE, joined, query_of
from probant.language.questions import read_question
from probant.language.questions.lexicon import LANGUAGES, lexicon
from probant.language.rendering import reading_of
from probant.model.plan import Plan

VALUES = CREDIT.values | {
    "counterparty": ["Olmeda", "Total", "3M", "Acme Group plc", "Norhaven Shipping"],
    "group": ["Vorde Bank", "Acme Group plc"],
    "stage": ["1", "2", "3"],
    "stage_before": ["1", "2"],
    "region": ["asia", "europe"],
    "rating_move": ["up", "down"],
    "maturity_year": ["2027", "2030"],
    "maturity_band": ["0-1y", "5y+"],
}
BOUNDS = {
    "pd": ["0.0125", "0.02"],
    "exposure": ["1250000.5", "5000000"],
    "provision": ["0", "1000"],
    "days_past_due": ["30", "90"],
    "residual_years": ["1.125", "3"],
    "rating": ["B", "A"],
    "maturity_date": ["2027-01-01", "2027-12-31"],
    "start_date": ["2024-02-29", "2026-02-28"],
}
DAYS = list(map(str, CREDIT.dates))


def draw_condition(draw, depth):
    if depth and draw.random() < 0.45:
        parts = [draw_condition(draw, depth - 1) for _ in range(draw.randint(2, 3))]
        return draw.choice([{"all": parts}, {"any": parts}, {"not": parts[0]}])
    name, bounded = draw.choice(sorted(VALUES)), draw.choice(sorted(BOUNDS))
    low, high = BOUNDS[bounded]
    inner = {"measures": [draw.choice([EXPOSURE, {"mean": "pd"}])], "n": draw.randint(2, 9)}
    inner |= {"where": draw_condition(draw, 0)} if depth and draw.random() < 0.5 else {}
    return draw.choice(
        [
            *[{"field": name, "in": draw.sample(VALUES[name], draw.randint(1, 2))}] * 5,
            *[{"field": bounded, "op": draw.choice([">", ">=", "<", "<="]), "value": high}] * 3,
            {"field": bounded, "op": "between", "value": low, "to": high},
            {"field": draw.choice(["rating", "pd", "industry"]), "blank": draw.random() < 0.5},
            {"segment": draw.choice(sorted(CREDIT.policy.definitions.segments))},
            {"field": draw.choice(["counterparty", "group", "country"]), "among": inner},
        ]
    )


def draw_measure(draw, depth=1):
    money = {"sum": draw.choice(["provision", "rwa", "undrawn"])}
    simple = [
        *[EXPOSURE] * 3,
        money,
        {"sum": ["exposure", "pd"]},
        {"count": draw.choice(["deal", "counterparty", "country"])},
        {draw.choice(["mean", "min", "max", "median"]): draw.choice(["pd", "ltv", "exposure", "days_past_due"])},
        {"mean": "lgd", "weighted": False},
        {"metric": draw.choice(sorted(CREDIT.policy.definitions.metrics))},
    ]
    if not depth or draw.random() < 0.5:
        return draw.choice(simple)
    part = {"where": draw_condition(draw, 1)}
    return draw.choice(
        [
            draw.choice(simple) | part,
            {"ratio": [EXPOSURE | part, EXPOSURE]},
            {"ratio": [draw.choice([money, {"minus": [EXPOSURE, money]}]), draw.choice([EXPOSURE, "tier1"])]},
            {"ratio": [money, {"count": "counterparty"}]},
            {draw.choice(["plus", "minus"]): [EXPOSURE, money]},
            {"share": money},
            {draw.choice(["change", "growth"]): draw.choice([*simple, {"ratio": [money, EXPOSURE]}])},
            {"abs": {"change": EXPOSURE}},
        ]
    )


def draw_plan(draw):
    measures = [draw_measure(draw) for _ in range(draw.choice([1, 1, 2, 3]))]
    plan = {
        "measures": [one for at, one in enumerate(measures) if one not in measures[:at]],
        "date": draw.choice(DAYS[2:]),
    }
    plan |= {"where": draw_condition(draw, 2)} if draw.random() < 0.7 else {}
    by = draw.sample([*sorted(VALUES), "deal", "date"], draw.choice([0, 1, 1, 2]))
    plan |= {"by": by} if by else {}
    if by and "date" not in by and draw.random() < 0.4:
        plan |= {"n": draw.randint(1, 9)} | draw.choice([{}, {"order": "asc"}, {"per": by[:1]} if by[1:] else {}])
    if by and draw.random() < 0.25:
        plan["having"] = [{"measure": draw.randrange(len(plan["measures"])), "op": draw.choice("<>"), "value": "0.5"}]
    if draw.random() < 0.15:
        how = draw.choice([{"times": "0.9"}, {"field": "pd", "times": "1.125"}, {"field": "lgd", "plus": "-0.05"}])
        plan["assume"] = [how | ({"where": draw_condition(draw, 1)} if draw.random() < 0.7 else {})]
    plan = Plan.model_validate({"intent": "analysis", **plan})
    looks_back = query_of(plan).looks_back or "date" in by
    return plan.model_copy(update={"since": draw.choice(CREDIT.dates[:2])}) if looks_back else plan


def normal(part):
    """Without what changes no figure: the order and the nesting of conditions, and double negations."""
    if isinstance(part, list):
        return list(map(normal, part))
    if not isinstance(part, dict):
        return part
    part = {key: normal(value) for key, value in part.items()}
    if "not" in part and "not" in part["not"]:
        return part["not"]["not"]
    for word in part.keys() & {"all", "any"}:
        part = joined(word, part[word])
        part = {word: normal(part[word])} if word in part else part
    return {
        key: sorted(value, key=repr) if key in ("all", "any", "in") else value for key, value in sorted(part.items())
    }


def meaning(plan):
    query = query_of(plan)
    return query.intent, query.level, query.extras, normal(query.as_analysis())


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_analysis_reads_back(language):
    draw, misread = random.Random(language), {}
    for plan in (draw_plan(draw) for _ in range(200)):
        text = reading_of(plan, CREDIT, language)
        again = read_question(text, CREDIT)
        if not again.plan or meaning(again.plan) != meaning(plan) or again.language != language:
            misread[text] = again.plan and reading_of(again.plan, CREDIT, language)
    assert {text: plan for text, plan in misread.items() if plan} == {}
    assert len(misread) <= 1  # In a few hundred, one with a share, a change and a ranking gets a choice.


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_reading_is_answered_where_other_words_for_it_are_only_likely(language):
    started = {"field": "start_date", "op": ">", "value": "2025-12-31"}
    plan = Plan.model_validate(
        {
            "intent": "analysis",
            "measures": [{"sum": "exposure"}],
            "where": started,
            "by": ["date"],
            "date": "2026-03-31",
        }
    )
    assert meaning(read_question(reading_of(plan, CREDIT, language), CREDIT).plan) == meaning(plan)
    assert read_question("Loans started since January, by month", CREDIT).plan is None


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "fields",
    [
        {"intent": "portfolio_total", "only": {"currency": ["EUR"]}, "except": {"product": ["bond", "loan"]}},
        {"intent": "counterparty_exposure", "subjects": ["Vorde Bank"], "level": "group"},
        {"intent": "counterparty_exposure", "subjects": ["Olmeda", "Total"]},
        {"intent": "top_counterparties", "n": 1, "only": {"sector": ["bank"], "rating": ["A"]}},
        {"intent": "exposures_above", "op": "between", "amount": "5000", "amount_to": "7000", "level": "group"},
        {"intent": "exposures_above", "op": "<", "amount": "5000", "level": "exposure", "only": {"sector": ["bank"]}},
        {"intent": "breakdown", "by": "rating", "subjects": ["Olmeda"]},
        {"intent": "change", "since": "2026-01-31", "except": {"country": ["US"]}},
        {"intent": "limit_breaches", "level": "group", "only": {"country": ["ES"]}},
        {"intent": "headroom", "subjects": ["Olmeda"], "amount": "2500000"},
        {"intent": "concentration", "n": 3, "level": "group"},
        {"intent": "large_exposures"},
        {"intent": "freshness", "subjects": ["Olmeda"]},
        {"intent": "data_quality"},
    ],
    ids=lambda fields: fields["intent"],
)
def test_a_plain_plan_reads_back_as_itself(fields, language):
    plan = Plan.model_validate(fields | {"date": "2026-03-31"})
    assert read_question(reading_of(plan, BOOK, language), BOOK).plan == plan


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_country_reads_back(language):
    plans = [
        Plan(intent="portfolio_total", only={"country": [code]}) for code in lexicon(language).file["values"]["country"]
    ]
    again = {reading_of(plan, BOOK, language): plan.only for plan in plans}
    assert [text for text, only in again.items() if getattr(read_question(text, BOOK).plan, "only", None) != only] == []


def test_it_is_prose():
    plan = {"measures": [{"mean": "pd"}], "where": {"segment": "euro_area"}, "by": ["country"], "intent": "analysis"}
    assert [reading_of(Plan.model_validate(plan), CREDIT, language) for language in LANGUAGES] == [
        "Average PD on deals in the euro area, by country, at 31 March 2026",
        "PD moyenne sur les opérations en zone euro, par pays, au 31 mars 2026",
    ]
