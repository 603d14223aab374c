"""Write the weights of the reader's second opinion, from the grammar's plans for questions that it reads rightly.

Run `python -m scripts.learn_expectations` after a change to the grammar's terminals, or to the cases. It takes minutes.
"""

import gzip
import json
import lzma
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from tests.language.books import BOOK, RETAIL, demo_contents

from probant.documents.assessment.linear import Row, trained
from probant.language.questions.expectation import WEIGHTS, clues_of, traits_of
from probant.language.questions.lexer import scan_question
from probant.language.questions.reader import parsed
from probant_eval.dataset import open_book
from probant_generator import generate

CASES = Path(__file__).parents[1] / "eval/cases"
Example = tuple[set[str], set[str]]  # A question's clues, and its plan's traits.
_KEYS = {"plan", "after"}
_FEWEST_USES, _FEWEST_CASES = 2, 25
_COST, _SMALLEST_WEIGHT = 0.15, 0.035


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder) / "book", rows=12_000, seed=1)
        demo = demo_contents(open_book(Path(folder) / "book"))
    earlier = lzma.decompress((CASES / "credit/earlier.jsonl.xz").read_bytes()).decode().splitlines()
    cases = [(line, demo) for line in [*earlier, *_lines("credit/batches/*.jsonl")]]
    cases += [(line, BOOK) for line in _lines("phrasings/*.jsonl")]
    # The tests show that none of the labelled ones is misread.
    questions = [(case["q"], book) for line, book in cases if (case := json.loads(line)).keys() & _KEYS == {"plan"}]
    questions += [(line, demo) for line in _lines("credit/reviewed.txt")]
    questions += [(line, RETAIL) for line in _lines("credit/reviewed_retail.txt")]
    outcomes = (parsed(scan_question(question, book), book, None) for question, book in questions)
    found = [one.said for one in outcomes if one.is_certain and one.said]
    WEIGHTS.write_bytes(learned([(clues_of(one.spans), traits_of(one.query)) for one in found]))


def _lines(pattern: str) -> list[str]:
    return [line for file in sorted(CASES.glob(pattern)) for line in file.read_text("utf-8").splitlines()]


def learned(examples: list[Example]) -> bytes:
    uses, counts = (Counter(one for example in examples for one in example[side]) for side in (0, 1))
    clues = {clue: at for at, clue in enumerate(sorted(one for one in uses if uses[one] >= _FEWEST_USES))}
    traits = sorted(one for one in counts if counts[one] >= _FEWEST_CASES)
    columns = [np.array(sorted(clues[one] for one in said if one in clues)) for said, _ in examples]
    costs = np.array([[_COST if trait in made else -_COST for trait in traits] for _, made in examples])
    weights = trained([Row(one, np.ones(len(one))) for one in columns], costs, len(clues), prior=0)
    lines = (
        (clue, " ".join(f"{traits[at]} {own[at]:.2f}" for at in np.flatnonzero(np.abs(own) > _SMALLEST_WEIGHT)))
        for clue, own in zip(clues, weights, strict=True)
    )
    return gzip.compress("".join(f"{clue}\t{pairs}\n" for clue, pairs in lines if pairs).encode(), mtime=0)


if __name__ == "__main__":
    main()
