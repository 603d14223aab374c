"""Write the weights of the reader's second opinion, from the grammar's plans for questions that it reads rightly.

Run `python -m scripts.learn_expectations` after a change to the grammar's terminals, or to the cases. It takes minutes.
"""

import gzip
import json
import lzma
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tests.language.books import BOOK, RETAIL, demo_contents

from probant.book.release.contents import Contents
from probant.documents.assessment.linear import Row, trained
from probant.language.questions.expectation import WEIGHTS, Said, clues_of, edits_of
from probant.language.questions.lexer import scan_question
from probant.language.questions.outcome import Outcome
from probant.language.questions.reader import parsed
from probant.model.plan import Plan
from probant_eval.dataset import open_book
from probant_generator import generate

CASES = Path(__file__).parents[1] / "eval/cases"
Example = tuple[set[str], set[str]]  # A question's clues, and its plan's edits.
_FEWEST_USES, _FEWEST_EDITS = 2, 25
_COST, _SMALLEST_WEIGHT = 0.15, 0.035


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder) / "book", rows=12_000, seed=1)
        demo = demo_contents(open_book(Path(folder) / "book"))
    earlier = lzma.decompress((CASES / "credit/earlier.jsonl.xz").read_bytes()).decode().splitlines()
    found = [
        *labelled([*earlier, *_lines("credit/batches/*.jsonl")], demo),
        *labelled([line for line in _lines("phrasings/*.jsonl") if '"after"' not in line], BOOK),
        *conversation(_lines("credit/reviewed.txt"), demo),
        *conversation(_lines("credit/reviewed_retail.txt"), RETAIL),
    ]
    WEIGHTS.write_bytes(learned([(clues_of(one), edits_of(one)) for one in found]))


def _lines(pattern: str) -> list[str]:
    return [line for file in sorted(CASES.glob(pattern)) for line in file.read_text("utf-8").splitlines()]


def _outcome(question: str, contents: Contents, follows: Plan | None) -> Outcome:
    return parsed(scan_question(question, contents), contents, follows)


def labelled(lines: list[str], contents: Contents) -> Iterator[Said]:
    """The tests show that none of these is misread."""
    for case in (one for one in map(json.loads, lines) if "plan" in one):
        follows = case.get("after") and Plan.model_validate({"intent": "analysis", **case["after"]["plan"]})
        outcome = _outcome(case["q"], contents, follows)
        if outcome.is_certain and outcome.said:
            yield outcome.said


def conversation(lines: list[str], contents: Contents) -> Iterator[Said]:
    """A line that opens with ">" follows the one above."""
    last = None
    for line in lines:
        if last or not line.startswith(">"):
            outcome = _outcome(line.lstrip("> "), contents, last if line.startswith(">") else None)
            last = outcome.plans[0] if outcome.is_certain else None
            yield from [outcome.said] if last and outcome.said else []


def learned(examples: list[Example]) -> bytes:
    uses, counts = (Counter(one for example in examples for one in example[side]) for side in (0, 1))
    clues = {clue: at for at, clue in enumerate(sorted(one for one in uses if uses[one] >= _FEWEST_USES))}
    edits = sorted(one for one in counts if counts[one] >= _FEWEST_EDITS)
    columns = [np.array(sorted(clues[one] for one in said if one in clues)) for said, _ in examples]
    costs = np.array([[_COST if edit in made else -_COST for edit in edits] for _, made in examples])
    weights = trained([Row(one, np.ones(len(one))) for one in columns], costs, len(clues), prior=0)
    lines = (
        (clue, " ".join(f"{edits[at]} {own[at]:.2f}" for at in np.flatnonzero(np.abs(own) > _SMALLEST_WEIGHT)))
        for clue, own in zip(clues, weights, strict=True)
    )
    return gzip.compress("".join(f"{clue}\t{pairs}\n" for clue, pairs in lines if pairs).encode(), mtime=0)


if __name__ == "__main__":
    main()
