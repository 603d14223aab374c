"""The blind batches on the demo book, as regression cases. Model-labelled. docs/asking.md has their first scores."""

import json
from collections import Counter
from pathlib import Path

import pytest
from tests.language.books import demo_contents
from tests.language.judging import Judge

from probant_eval.dataset import open_book
from probant_eval.oracle import Truth
from probant_generator import generate

BATCHES = sorted((Path(__file__).parents[2] / "eval/cases/credit").glob("*.jsonl"))


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book") / "files"
    generate(folder, rows=12_000, seed=1)
    book = open_book(folder)
    return Judge(Truth(book), demo_contents(book))


@pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.stem)
def test_none_is_misread_and_most_are_answered(judge, batch):
    cases = [json.loads(line) for line in batch.read_text("utf-8").splitlines()]
    outcomes = [(case["q"], judge.outcome(case)[0]) for case in cases]
    counts, answerable = Counter(outcome for _, outcome in outcomes), sum("plan" in case for case in cases)
    print(f"{batch.stem}: {dict(counts)}, of {answerable} answerable")
    assert [question for question, outcome in outcomes if outcome == "wrong"] == []
    assert counts["right"] >= 0.7 * answerable
    assert counts["right"] + counts["offered"] >= 0.8 * answerable
