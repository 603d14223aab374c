"""JSON and JSON Lines. Their header stands on line 0."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache, partial
from typing import Any

from probant.intake.formats import bounds
from probant.intake.formats.cells import as_text
from probant.intake.formats.grid import Block, Record, Sheet, in_blocks
from probant.intake.formats.text import Text
from probant.intake.layout import vocabulary
from probant.model.errors import InputError

# What an object may say of all the rows within it. Its amounts and its id are its own.
_SHARED = [f"exposures.{name}" for name in ("counterparty", "lei", "counterparty_id", "currency", "as_of", "product")]
_SHARED += ["exposures.country", "exposures.sector", "other.scale"]
_FAULTS = (ValueError, RecursionError, ArithmeticError)
Objects = Callable[[], Iterator[tuple[int, dict[str, Any] | str]]]  # By line; text where a line is no object.


def json_sheets(text: Text) -> list[Sheet]:
    """JSON Lines, or a sheet for each array of objects, named by its path. Its "lines" are the objects' positions."""
    first, _, rest = text.start.lstrip("\ufeff \t\r\n").replace("\r", "\n").partition("\n")
    if rest.strip() and first.startswith("{") and first.count("{") == first.count("}"):
        typed = lambda line: next(text.lines_from(line), "").rstrip()  # noqa: E731
        return [Sheet("", "JSON Lines", _blocks_of(lambda: _lines(text)), typed)]
    arrays: defaultdict[str, list[dict[str, Any] | str]] = defaultdict(list)
    try:
        document = _DECODER.decode(text.whole())
        _gather(document, "", {}, arrays)
        arrays = arrays or defaultdict(list, {"": [_row(document)]})
    except _FAULTS as error:
        raise InputError(f"it is not valid JSON, or is cut short ({error}).", "Copy or export it again.") from None
    root = "." * (len(arrays) > 1)
    envelope = cells if isinstance(cells := _row(document if type(document) is dict else {}), dict) else {}
    asides = [
        f"{key}: {as_text(cell)}" for key, cell in envelope.items() if cell is not None and not isinstance(cell, list)
    ]
    return [
        Sheet(path or root, "JSON", _blocks_of(partial(enumerate, rows, 1)), asides=asides)
        for path, rows in arrays.items()
    ]


class _Clashing(dict[str, Any]):
    """An object that gives two values for one key."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) == len(pairs):
        return found
    for key, value in pairs:
        if isinstance(value, list) and value != found[key]:
            raise ValueError(f"two arrays are named {key!r}")
    return found if all(found[key] == value for key, value in pairs) else _Clashing(pairs)


_DECODER = json.JSONDecoder(parse_float=Decimal, parse_int=str, strict=False, object_pairs_hook=_object)


def _row(value: object) -> dict[str, Any] | str:
    """An object's cells, with "client": {"name": ...} as "client.name". Anything else is text, and so malformed."""
    if type(value) is not dict:
        return as_text(value)
    cells: dict[str, Any] = {}
    for key, cell in value.items():
        if not isinstance(cell, dict):
            cells[key] = cell
        elif isinstance(inner := _row(cell), dict):
            cells |= {f"{key}.{name}": one for name, one in inner.items()}
        else:
            return as_text(value)
    return cells


def _gather(value: object, path: str, above: dict[str, Any], arrays: dict[str, list[dict[str, Any] | str]]) -> None:
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        rows = [_row(item) for item in value]
        own = {_term(key) for row in rows if isinstance(row, dict) for key in row}
        shared = {key: cell for key, cell in above.items() if _term(key) not in own}
        arrays[path] += [shared | row if isinstance(row, dict) else row for row in rows]
        for item in value:
            _gather(item, path, above, arrays)
    elif isinstance(value, dict) and (nested := [key for key, one in value.items() if isinstance(one, list | dict)]):
        cells = row if isinstance(row := _row(dict(value)), dict) else {}
        # The name of a whole document is its title.
        stated = {key.rpartition(".")[2]: cell for key, cell in cells.items() if not isinstance(cell, list)}
        stated = {key: cell for key, cell in stated.items() if _term(key) and (arrays or _term(key) != _SHARED[0])}
        for key in nested:
            _gather(value[key], f"{path}.{key}".lstrip("."), above | stated, arrays)


@cache
def _term(key: str) -> str | None:
    best = max(_SHARED, key=lambda term: vocabulary.score(term, key))
    return best if vocabulary.score(best, key) else None


def _lines(text: Text) -> Iterator[tuple[int, dict[str, Any] | str]]:
    for line, typed in enumerate(text.lines_from(1), 1):
        try:
            row = _row(_DECODER.decode(typed))
        except _FAULTS:
            row = ""
        yield line, row if isinstance(row, dict) else typed.strip()


def _blocks_of(objects: Objects) -> Callable[[], Iterator[Block]]:
    keys: dict[str, None] = {}

    def records() -> Iterator[Record]:
        if not keys:  # A key may first appear on the last line.
            for line, item in objects():
                keys.update(dict.fromkeys(item) if isinstance(item, dict) else {})
                bounds.check_width(len(keys), line)
        if not keys:
            raise InputError("no line of it is a JSON object.", "Export it with one object per line.")
        yield Record(0, [_storable(key) for key in keys])
        for line, item in objects():
            if isinstance(item, dict):
                yield Record(line, [_storable(as_text(item.get(key))) for key in keys])
            else:  # One field too many, so that the line is rejected as malformed.
                yield Record(line, [*[""] * len(keys), item] if item else [])

    return lambda: in_blocks(records())


def _storable(text: str) -> str:
    """JSON can spell half a character, which UTF-8 cannot, and the padding of a fixed-width field."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
