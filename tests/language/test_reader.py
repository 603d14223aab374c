import json
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.language.books import BOOK, CREDIT, ODD_NAMES, plan_of, reading

from probant.language.questions import example_questions, read_question
from probant.language.questions.lexicon import LANGUAGES, lexicon
from probant.language.rendering import reading_of
from probant.model.plan import RECORDS, Plan

BATCHES = sorted((Path(__file__).parents[2] / "eval/cases/phrasings").glob("*.jsonl"))
CASES = [json.loads(line) for batch in BATCHES for line in batch.read_text("utf-8").splitlines()]
EXAMPLES = [question for language in LANGUAGES for question in example_questions(BOOK, language)]
MOST_LOST = {"a3": 18, "b2": 10, "b4": 15, "b5": 9, "b6": 12}  # The loosest wordings. Any other batch may lose 7.
LATEST = {"date": "2026-03-31"}
QUALIFIERS = ["in Narnia", "callable", "à taux fixe", "subordonnés"]


def meaning(fields):
    """A plan without what changes no figure: defaults, the order of lists, and which member names a group."""
    plan = Plan.model_validate(fields)
    day = plan.date or BOOK.dates[-1]
    only, subjects, intent = dict(plan.only), plan.subjects, plan.intent
    if intent == "limit_breaches" and list(only) == ["counterparty"]:
        intent, subjects = "counterparty_exposure", only.pop("counterparty")
    if plan.level == "group":
        subjects = [BOOK.directory.top(BOOK.directory.find(name)[0]).name for name in subjects]
    has_no_level = intent == "large_exposures" or (intent == "portfolio_total" and "counterparty" not in str(fields))
    since = plan.since or max((one for one in BOOK.dates if one < day), default=None)
    filters = [{field: sorted(values) for field, values in side.items()} for side in (only, plan.except_)]
    bound = (plan.op, plan.amount, plan.amount_to)
    more = plan.model_dump(include={"by", "where", "measures", "having", "order", "assume", "utilisation"})
    return intent, sorted(subjects), has_no_level or plan.level, day, since, filters, plan.n or 10, bound, more


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.stem)
def test_no_question_of_a_batch_is_misread_and_few_are_lost(batch):
    cases = [json.loads(line) for line in batch.read_text("utf-8").splitlines()]
    readings = {case["q"]: read_question(case["q"], BOOK) for case in cases}
    plans = {question: one.plan for question, one in readings.items()}
    meant = {case["q"]: [meaning(plan) for plan in (case.get("plan"), *case.get("also", [])) if plan] for case in cases}
    wrong = {
        question: plan for question, plan in plans.items() if plan and meaning(plan.as_json()) not in meant[question]
    }
    lost = [
        question
        for question, one in readings.items()
        if one.refusal
        and meant[question]
        and all(meaning(it.plan) not in meant[question] for it in one.refusal.choices)
    ]
    answerable = sum(map(bool, meant.values()))
    print(
        f"{batch.stem}: {len(lost)} of {answerable} neither answered nor offered, {len(wrong)} wrong", *lost, sep="\n"
    )
    assert wrong == {}
    assert len(lost) <= MOST_LOST.get(batch.stem, 7)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from([case["q"] for case in CASES if "plan" in case]), st.sampled_from(QUALIFIERS))
def test_an_unsupported_qualifier_always_makes_a_refusal(question, qualifier):
    assert read_question(f"{question.rstrip(' ?.')} {qualifier}", BOOK).plan is None


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(sorted({word for case in CASES for word in case["q"].split()})) | st.text(), max_size=8)
)
def test_any_text_gives_a_plan_or_a_refusal(words):
    reading = read_question(" ".join(words), BOOK)
    assert (reading.plan is None) != (reading.refusal is None)


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_name_made_of_ordinary_words_can_be_asked_about(name):
    assert read_question(f"Exposure to {name}", BOOK).plan.subjects == [name]


def test_client_numbers_and_the_policy_s_own_words_are_read():
    assert read_question("EAD on C-1042", BOOK).plan == Plan(intent="counterparty_exposure", subjects=["Olmeda"])


@pytest.mark.parametrize(
    ("question", "changes"),
    [
        ("et en dollars ?", {"only": {"currency": ["USD"]}}),
        ("and last month?", {"date": "2026-02-28"}),
        ("what about Norhaven?", {"subjects": ["Norhaven Shipping"]}),
        ("et hors dérivés ?", {"except": {"product": ["derivative"]}}),
        ("and by sector?", {"intent": "breakdown", "by": "sector"}),
        ("Total exposure", {"intent": "portfolio_total", "subjects": []}),
    ],
)
def test_follow_ups(question, changes):
    earlier = {"intent": "counterparty_exposure", "subjects": ["Olmeda"]}
    assert read_question(question, BOOK, follows=Plan(**earlier)).plan == Plan.model_validate(earlier | changes)


@pytest.mark.parametrize("language", LANGUAGES)
def test_examples_are_read(language):
    assert all(read_question(question, BOOK).plan for question in example_questions(BOOK, language))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_phrase_has_brackets_left_in_it(language):
    assert [phrase for phrase in lexicon(language).phrases.senses if set(phrase) & set("(|)")] == []


def test_a_follow_up_can_move_a_bound_or_point_back():
    rows = Plan(intent="exposures_above", op=">", amount=5, level="exposure")
    assert read_question("and above 10m?", BOOK, follows=rows).plan == rows.model_copy(update={"amount": 10**7})
    olmeda = Plan(intent="counterparty_exposure", subjects=["Olmeda"])
    assert read_question("is it over the limit?", BOOK, follows=olmeda).plan == olmeda


@pytest.mark.parametrize(
    "question",
    [
        "Forward the top 5 to the auditors",
        "Transmettez le total au comité",
        "Fix the rejected rows",
        "How much do we owe Olmeda?",
        "Exposure to Delta",
        "Olmeda and Chase exposure",
        "Exposition sur Olmeda du Maroc",
        "Total des dépôts à terme",
    ],
)
def test_a_lookalike_made_of_known_words_is_refused(question):
    assert read_question(question, BOOK).plan is None


def test_a_refusal_quotes_the_words_and_offers_the_rest():
    refusal = reading("Callable bonds of Olmeda").refusal
    assert "Callable" in refusal.reason
    assert [one.plan for one in refusal.choices] == [plan_of("Exposure to Olmeda in bonds")]


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("What is our exposure to the Lusiane group?", "Exposure to the Lusiane Assurances group"),
        ("Exposure to Norhavn Shipping", "Exposure to Norhaven"),
        ("My uncle keeps bees. Exposure to Olmeda?", "Exposure to Olmeda"),
    ],
)
def test_a_likely_reading_is_a_choice_whose_words_read_back(question, meant):
    choices = reading(question, book=CREDIT).refusal.choices
    assert plan_of(meant, book=CREDIT) in [one.plan for one in choices]
    assert [plan_of(one.reading, book=CREDIT) for one in choices] == [LATEST | one.plan for one in choices]


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("Who is undetermined, and why?", {"intent": "limits", "undetermined": True}),
        ("Qui est à plus de 90 % de sa limite ?", {"intent": "limits", "op": ">", "utilisation": "0.9"}),
        ("Since when is Olmeda in breach?", {"intent": "limits", "subjects": ["Olmeda"], "since": "2026-01-31"}),
        ("Which corrections were made?", {"intent": "corrections"}),
        ("Qui a signé l'arrêté de février ?", {"intent": "signoffs", "date": "2026-02-28"}),
        ("What was restated?", {"intent": "restatements"}),
    ],
)
def test_the_product_s_own_words_are_read_and_read_back(question, plan):
    assert plan_of(question) == plan
    dated = plan if plan["intent"] in RECORDS else LATEST | plan
    assert [plan_of(reading_of(Plan.model_validate(plan), BOOK, one)) for one in LANGUAGES] == [dated, dated]


@pytest.mark.parametrize(
    "piece", ["loans and ", "not ", "stage 2 or ", "(", "by country, ", "PD plus ", "zorg ", "5m to "]
)
@pytest.mark.parametrize("length", [100, 250, 2000])
def test_no_question_is_slow(piece, length):
    reading("Exposure to Olmeda", book=CREDIT)
    started = time.process_time()
    reading(f"Exposure {piece * length}"[:length], book=CREDIT)
    assert time.process_time() - started < 1


def test_a_value_of_two_fields_gives_a_choice_of_each():
    choices = reading("Exposure to Luxembourg", book=CREDIT).refusal.choices
    assert [one.plan.get("only") or one.plan["where"] for one in choices] == [
        {"country": ["LU"]},
        {"field": "entity", "in": ["Luxembourg"]},
    ]


@pytest.mark.parametrize(
    "question",
    [
        "How many clients have an exposure above 10m in each country?",
        "Number of clients above 10m by country",
        "Combien de clients ont plus de 10 M€ d'encours par pays ?",
    ],
)
def test_a_bound_after_a_count_tests_the_things_and_not_the_lines(question):
    plan = plan_of(question, book=CREDIT)
    assert (plan["measures"], plan["by"], "having" in plan) == ([{"count": "counterparty"}], ["country"], False)
    assert plan["where"]["field"] == "counterparty"
    assert plan["where"]["among"]["having"] == [{"measure": 0, "op": ">", "value": "10000000"}]
