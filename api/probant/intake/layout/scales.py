"""What a table's amounts are multiplied by: the scale of a header, a title, a sheet's name or a column of units."""

import re
from decimal import Decimal

from probant.intake.formats.grid import Record
from probant.intake.layout.columns import Columns, is_blank
from probant.intake.layout.landed import Landed
from probant.intake.layout.titles import scale_hints, title_units
from probant.intake.layout.units import Unit, header_unit, unit_alone
from probant.intake.questions import Answer, ask, question

_LOOSE_LETTERS = re.compile(r"(?i)(?<![^ _(-])(mm|m|md|t|k)(?![^ _)-])")
_UNIT_CUE = re.compile(r"(?i)\b(in|en) ")
_EXPONENTS = {"0", "2", "3", "6", "9", "-2"}
ONE = Decimal(1)


def find_unit(columns: Columns, is_landed: bool = False) -> None:
    """Words of scale under a header such as "Unit" are known. Bare digits may be a business unit's number."""
    headed, powers = columns.ranked("other.scale"), columns.ranked("other.power")
    for index in columns.free if columns.is_open("unit") else []:
        values = list(dict.fromkeys(columns.values(index)))[: 50 if index in headed else 5]
        scaled = [value for value in values if (unit := unit_alone(value)) and unit.scale not in (None, 1)]
        words = [value for value in scaled if len(value) > 1 and any(map(str.isalpha, value))]
        is_all = all(map(unit_alone, values))
        if index in headed and values and (words or (is_all and not scaled)):
            has_currencies = not is_landed and all((unit_alone(value) or Unit()).currency for value in values)
            columns.found["currency" if has_currencies and columns.is_open("currency") else "unit"] = index
            return
        are_letters = len(scaled) > 1 and all(map(str.isalpha, scaled))  # K and M.
        exponents = sorted(set(values) - {"0"}) if index in powers and set(values) <= _EXPONENTS else []
        if exponents or (is_all and ((scaled and index in headed) or are_letters or any(one[2:] for one in words))):
            answers = columns.answer("unit", "unit", index), Answer("none", "--column", "unit=")
            facts = {"header": columns.headers[index], "cell": (exponents or scaled)[0]}
            columns.questions.append(question("unit_column", *answers, line=columns.header.line, **facts))
            return


def row_scales(landed: Landed) -> dict[str, Decimal]:
    """The scale of each cell of the column of units."""
    if "unit" not in landed.columns.by_field():
        return {}
    cells = landed.values("unit", "regexp_matches(amount, '[1-9]')")
    units = {cell: unit_alone(landed.meant("unit", cell)) for cell in cells}
    if not any(unit and unit.scale not in (None, 1) for unit in units.values()):
        units = {cell: unit for cell, unit in units.items() if not is_blank(cell)}
    for cell in [cell for cell, unit in units.items() if not unit][:6]:
        answers = Answer("units", "--map", f"unit:{cell}=1"), Answer("other", "--map", f"unit:{cell}=", typed="N")
        ask("unit_code", *answers, line=cells[cell], header=landed.columns.title_of("unit"), cell=cell)
    return {cell: unit.scale or ONE for cell, unit in units.items() if unit}


def stated_scale(
    columns: Columns, around: list[list[Record]], asides: list[Record], names: list[str], is_settled: bool
) -> Decimal | None:
    """That of the header, else of the nearest lines that give one, else of the sheet's name.

    `names` are the sheet's and the file's. A text that may give one is asked about, unless the user has settled it.
    """
    header = columns.title_of("amount")
    if scale := header_unit(header).scale:
        return scale
    sheet = [Record(0, [names[0]])] if not _LOOSE_LETTERS.search(names[0]) or _UNIT_CUE.search(names[0]) else []
    for titles in [*around, sheet]:
        if scales := sorted({unit.scale for unit in title_units(titles) if unit.scale}):
            if len(scales) > 1 and not is_settled:
                ask_scale("several_scales", *scales, line=titles[0].line)
            return scales[0]
    texts = [Record(columns.header.line, [header]), *(title for titles in around for title in titles)]
    file = header_unit(names[1])
    names = names if file.currency and (file.scale or 1) > 1 else names[:1]  # As in loans_kEUR.csv.
    hints = scale_hints(texts + [Record(0, [name]) for name in names])
    hints += [(one, unit.scale) for one in asides for unit in title_units([one]) if unit.scale]
    for record, scale in [] if is_settled else hints[:1]:
        ask_scale("possible_scale", scale, ONE, line=record.line, text=" ".join(record.filled)[:120])
    return None


def ask_scale(code: str, *scales: Decimal, line: int | None = None, **facts: object) -> None:
    ask(code, *map(scale_answer, dict.fromkeys(scales)), line=line, **facts)


def scale_answer(scale: Decimal) -> Answer:
    return Answer("units" if scale == 1 else "times", "--scale", written(scale), scale=written(scale))


def written(scale: Decimal) -> str:
    return f"{scale.normalize():f}"
