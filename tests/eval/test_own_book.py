"""`probant eval --cases` on a workspace's own book, and `probant eval collect`."""

import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from tests import worked_book

from probant.cli.main import main
from probant.model.clearance import Clearance
from probant.model.plan import Plan
from probant.service import Service
from probant.store.answer_search import answers_given
from probant.store.feedback import add_feedback
from probant.workflows.teaching.feedback import take_feedback

BLANKS, AFTER = str(worked_book.DAYS["blanks"]), str(worked_book.DAYS["after"])
SUM = {"measures": [{"sum": "exposure"}]}
PASSING = [
    {"q": "Total exposure", "value": "21.00"},
    {"q": "Total exposure", "value": 21.5, "tolerance": 0.5},
    {"q": "Exposition totale", "date": BLANKS, "value": 75, "plan": {"intent": "portfolio_total"}},
    {"q": "Exposure by product", "date": AFTER, "plan": SUM | {"by": ["product"]}},
    {"q": "Exposure to Oak Holding", "plan": {"intent": "counterparty_exposure", "subjects": ["Oak"]}},
    {"q": "and Twig?", "after": "Exposure to Oak", "date": BLANKS, "value": 1},
    {"q": "Who will default?", "refuse": True},
    {"q": "Total exposure", "today": "2027-05-21", "refuse": True},
]
MISSING = {
    "is 21.00, not 21.01": {"q": "Total exposure", "value": "21.01"},
    "It was answered": {"q": "Total exposure", "refuse": True},
    "It was refused": {"q": "Who will <default>\x07?", "value": 0},
    "The plan means": {"q": "Top 3 counterparties", "date": BLANKS, "plan": {"intent": "top_counterparties", "n": 2}},
    "was read as": {"q": "Exposure by product", "date": AFTER, "plan": SUM | {"by": ["currency"]}},
    "plan is refused": {"q": "Total exposure", "plan": {"intent": "counterparty_exposure", "subjects": ["Zzyzx"]}},
    "no book dated 2020-01-31": {"q": "Total exposure", "date": "2020-01-31", "value": 21},
}


@pytest.fixture
def workspace(built_once):
    return built_once("worked", worked_book.make)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "cases.jsonl"


def run(home, *arguments, status=0):
    result = CliRunner().invoke(main, ["--home", str(home), "eval", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_each_miss_is_named_in_the_junit_file_and_no_answer_is_stored(workspace, file, tmp_path):
    file.write_text("\r\n".join(map(json.dumps, [*PASSING, *MISSING.values()])), "utf-8-sig")
    said = run(workspace.home, "--cases", file, "--junit", tmp_path / "out" / "eval.xml", status=1)
    suite = ElementTree.parse(tmp_path / "out" / "eval.xml").find("testsuite")
    failures = [case.findtext("failure") for case in suite]
    assert failures[: len(PASSING)] == [None] * len(PASSING), said
    assert all(words in (text or "") for words, text in zip(MISSING, failures[len(PASSING) :], strict=True)), said
    assert (suite.get("tests"), suite.get("failures"), "8 of 15" in said, "\x07" in said) == ("15", "7", True, False)
    assert list(answers_given(Service(workspace).store)) == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"", "holds no case"),
        (b'{"q": "Total"', "line 2 is not JSON"),
        (b'{"q": "Total"}', "line 2: a case has a plan"),
        (b'{"q": "Total", "refuse": false}', "a case has a plan"),
        (b'{"q": "Total", "refuse": true, "value": 0}', "a case has a plan"),
        (b'{"q": "Total", "value": "1,5"}', "line 2, value"),
        (b'{"q": "Total", "value": NaN}', "finite"),
        (b'{"q": "Total", "valeu": 1}', "line 2, valeu"),
        (b'{"q": " ", "value": 1}', "line 2, q"),
        (b'{"q": "Total", "plan": {"intent": "guess"}}', "line 2, plan, intent"),
        (b'{"q": "\xc3\xa9 \x81"}', "cases.jsonl, line 2"),
    ],
)
def test_a_bad_case_is_named_by_its_line(tmp_path, file, line, cause):
    file.write_bytes(b"\n" + line)
    assert cause in run(tmp_path, "--cases", file, status=2)


def test_an_option_of_the_synthetic_book_is_not_ignored_and_a_release_is_needed(tmp_path, file):
    file.write_text(json.dumps(PASSING[0]))
    assert "--seed is for the synthetic book" in run(tmp_path, "--cases", file, "--seed", 2, status=2)
    assert "no release" in run(tmp_path, "--cases", file, status=2)


def test_well_rated_answers_become_cases_that_pass(workspace, file):
    service = Service(workspace)

    def rated(question, *ratings, follows=None):
        answer = service.ask(question, user="ana", follows=follows)
        for author, rating in ratings:
            add_feedback(service.store, answer.id, author, rating=rating)
        return answer.id

    rated("Total exposure", ("ana", 5))
    first = rated("Exposure to Oak", ("ana", 1), ("ana", 4))
    rated("and by product?", ("ana", 5), follows=first)
    rated("Who will default?", ("ana", 5))
    rated("Top 3 groups", ("ana", 5), ("bo", 2))
    rated("Exposure by currency", ("ana", 5))
    rated("Exposure by currency", ("bo", 1))
    rated("Exposure by sector")
    limited = service.seen_by("cy", "reader", Clearance.of({"product": ["bond"]}))
    add_feedback(service.store, limited.ask("Exposure to Vault", user="cy").id, "cy", rating=5)
    assert take_feedback(service, rated("Show the whole shebang"), "bo", plan=Plan(intent="portfolio_total")).lesson.id
    add_feedback(service.store, worked_book.query(service, None, "freshness").id, "ana", rating=5)
    file.write_text(mine := '{"q": "Total exposure", "value": 21}')

    assert ": 4." in run(workspace.home, "collect", file, "--values")

    kept, *lines = file.read_text().splitlines()
    cases = {case["q"]: case for case in map(json.loads, lines)}
    assert (kept, list(cases)) == (
        mine,
        ["Exposure to Oak", "and by product?", "Who will default?", "Show the whole shebang"],
    )
    assert (cases["Exposure to Oak"]["value"], cases["Exposure to Oak"]["date"]) == ("21.00", "2026-05-13")
    assert "5 of 5" in run(workspace.home, "--cases", file)
    assert "No well-rated answer is missing" in run(workspace.home, "collect", file)
    run(workspace.home, "collect", file.with_name("plans.jsonl"))
    assert '"value"' not in file.with_name("plans.jsonl").read_text()
