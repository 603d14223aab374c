"""The text of a PDF's page, less what is struck out. A PDF only draws a line over it."""

from itertools import count
from typing import Any

from pypdf import PageObject

_SHOWS = (b"Tj", b"TJ")
# In points. A stroke starts where its words do, and is above their baseline, unlike an underline or a border.
_ASIDE, _LOWEST, _HIGHEST, _THICKEST = 1.0, 1.5, 5.0, 1.5


def standing_text(page: PageObject) -> str:
    runs: list[complex] = []
    strokes: list[tuple[complex, float]] = []  # Where each starts, and its length.
    pen = 0j

    def note(operator: bytes, operands: list[Any], matrix: list[float], text_matrix: list[float]) -> None:
        nonlocal pen
        if operator in _SHOWS:
            runs.append(_placed(matrix, *text_matrix[4:]))
        elif operator in (b"m", b"l", b"re") and len(operands) > 1:
            x, y, width, height, *_ = [*map(float, operands), 0, 0]
            start, pen = _placed(matrix, x, y) if operator == b"re" else pen, _placed(matrix, x + width, y + height)
            if operator != b"m" and abs((pen - start).imag) < _THICKEST < (pen - start).real:
                strokes.append((start, (pen - start).real))

    text = page.extract_text(visitor_operand_before=note)
    strokes = [(start, length) for start, length in strokes if any(_crosses(start, 2 * _ASIDE, run) for run in runs)]
    struck = {
        index
        for index, run in enumerate(runs)
        # Where a run only follows on, its place is not known.
        if run not in runs[index - 1 : index] and any(_crosses(*one, run) for one in strokes)
    }
    indexes = count()

    def erase(operator: bytes, operands: list[Any], *_: object) -> None:
        if operator in _SHOWS and next(indexes) in struck:
            operands[:] = [[] if operator == b"TJ" else b""]

    return page.extract_text(visitor_operand_before=erase) if struck else text


def _crosses(start: complex, length: float, run: complex) -> bool:
    return -_ASIDE < (run - start).real < length - _ASIDE and _LOWEST < (start - run).imag < _HIGHEST


def _placed(matrix: list[float], x: float, y: float) -> complex:
    a, b, c, d, e, f = matrix
    return complex(a * x + c * y + e, b * x + d * y + f)
