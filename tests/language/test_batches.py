"""The blind batches on the demo book, as regression cases. Model-labelled. docs/asking.md has their first scores."""

import json
import lzma
import os
from collections import Counter
from pathlib import Path

import pytest
from tests.language.books import demo_contents
from tests.language.judging import Judge

from probant_eval.dataset import open_book
from probant_eval.oracle import Truth
from probant_generator import generate

CASES = Path(__file__).parents[2] / "eval/cases/credit"
# All of the earlier ones take several minutes.
STEP = 1 if os.environ.get("PROBANT_ALL_CASES") else 12


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book") / "files"
    generate(folder, rows=12_000, seed=1)
    book = open_book(folder)
    return Judge(Truth(book), demo_contents(book))


def scored(judge, lines):
    """The questions that are misread, the share that is answered, and the share that is answered or offered."""
    cases = [json.loads(line) for line in lines]
    outcomes = [(case["q"], judge.outcome(case)[0]) for case in cases]
    counts, answerable = Counter(outcome for _, outcome in outcomes), sum("plan" in case for case in cases)
    print(f"{dict(counts)}, of {answerable} answerable")
    wrong = [question for question, outcome in outcomes if outcome == "wrong"]
    return wrong, counts["right"] / answerable, (counts["right"] + counts["offered"]) / answerable


@pytest.mark.parametrize("batch", sorted(CASES.glob("batches/*.jsonl")), ids=lambda batch: batch.stem)
def test_none_is_misread_and_most_are_answered(judge, batch):
    wrong, answered, within_a_choice = scored(judge, batch.read_text("utf-8").splitlines())
    assert wrong == []
    assert answered >= 0.8
    assert within_a_choice >= 0.9


def test_the_earlier_batches_still_read(judge):
    lines = lzma.decompress((CASES / "earlier.jsonl.xz").read_bytes()).decode().splitlines()
    wrong, answered, within_a_choice = scored(judge, lines[::STEP])
    assert wrong == []
    assert answered >= 0.85
    assert within_a_choice >= 0.93


def test_what_was_once_misread_no_longer_is(judge):
    wrong, _, _ = scored(judge, (CASES / "misread.jsonl").read_text("utf-8").splitlines())
    assert wrong == []
