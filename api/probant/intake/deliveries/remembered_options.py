"""The options that a source remembers from one load to the next. One that no longer fits its file is asked about."""

import itertools
import shlex
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from probant.book.catalog import Catalog, Delivery, Part
from probant.intake.formats.grid import Sheet
from probant.intake.layout import vocabulary
from probant.intake.layout.columns import SET, Columns, places_of
from probant.intake.layout.headers import joined
from probant.intake.layout.scales import ONE, ask_scale, written
from probant.intake.layout.sheets import has_sheets
from probant.intake.layout.units import header_unit
from probant.intake.options import LoadOptions, flag_of
from probant.intake.questions import Answer, ask
from probant.model.folding import fold

# These count only where the file is silent. All others count as if they were given again.
_DEFAULTS = {"currency", "scale", "decimal", "date_order"}
_REMEMBERED = _DEFAULTS | {"columns", "constants", "codes", "ignore", "skip", "accept", "sheets", "split_by_date"}
_OF_RATES = {"invert", "base"}
_REMEMBERED |= _OF_RATES


@dataclass
class Memory:
    """What the source's last delivery was told, and how much of it still holds for one file."""

    last: Delivery | None
    options: LoadOptions = field(default_factory=LoadOptions)
    seen: dict[str, Any] = field(default_factory=dict)  # What the file itself said, to notice when that changes.

    @classmethod
    def of(cls, catalog: Catalog, given: LoadOptions) -> "Memory":
        own = [one for one in catalog.current(given.kind) if one.source == given.source]
        if not own or given.forget:
            return cls(None)
        return cls(own[-1], LoadOptions().model_copy(update=_typed(own[-1].options)))

    def sheets(self, sheets: list[Sheet]) -> list[str]:
        if not has_sheets(sheets, self.options.sheets):
            self._update(sheets=[])
        return self.options.sheets

    def applied(self, given: LoadOptions, sheet: Sheet) -> LoadOptions:
        """The given options, with those that are remembered and fit the sheet."""
        lines = [record.cells for record in sheet.sample[:200]]
        pairs = itertools.pairwise(sheet.sample[:200] if self.last else [])
        lines += [joined(upper, lower, spread=spread) for upper, lower in pairs for spread in (False, True)]
        both: dict[str, Any] = {"constants": {}, "codes": {}} | self.merged(given)
        if not any(self.is_as_before(cells) for cells in lines):
            gone = [
                name
                for name, header in self.options.columns.items()
                if name not in given.columns
                and header
                and (header[0] == "#" or not any(places_of(header, one) for one in lines))
            ]
            both["columns"] = {name: header for name, header in both.get("columns", {}).items() if name not in gone}
            both["ignore"] = [one for one in both.get("ignore", []) if one in given.ignore or one[:1] != "#"]
        elif given.kind != "exposures":
            return given.model_copy(update=_typed(both))
        both["split_by_date"] = both.get("split_by_date", False) and not given.date
        return given.model_copy(
            update={name: both[name] for name in both.keys() & _REMEMBERED - _DEFAULTS - _OF_RATES - {"sheets"}}
        )

    def compare(self, columns: Columns, given: LoadOptions, applied: LoadOptions) -> list[str]:
        """Ask about what a changed layout no longer supports. Returns what the user should know."""
        if self.last is None:
            return []
        old, changes = self.last.parts[0], []
        if not self.is_as_before(columns.headers):
            changes.append(f"The layout changed since the delivery of {self.last.date} ({_changes(old, columns)}).")
            self._check_columns(columns, given, applied, old)
        if changes and given.kind == "exposures":
            self._check_amount(columns, given, old)
        ignored = [header for header in self.options.ignore if header in applied.ignore]
        self._update(ignore=ignored, columns={n: h for n, h in self.options.columns.items() if n in applied.columns})
        return changes + recalled(self.merged(given), given)

    def scale(self, stated: Decimal | None) -> Decimal:
        """A remembered scale overrides the one that a file states only if it already did."""
        chosen, before = self.options.scale, self.last.options.get("stated_scale") if self.last else None
        if stated and chosen and chosen != stated and written(stated) != before:
            ask_scale("scale_changed", stated, chosen, stated=written(stated), chosen=written(chosen))
        return chosen or stated or ONE

    def merged(self, given: LoadOptions) -> dict[str, Any]:
        """What the new delivery remembers. A given option displaces those that contradict it."""
        old, new = (one.model_dump(mode="json", include=_REMEMBERED) for one in (self.options, given))
        named, ignored = ({fold(header) for header in headers} for headers in (given.columns.values(), given.ignore))
        columns = {n: h for n, h in old["columns"].items() if n not in given.constants and fold(h) not in ignored}
        constants = {name: value for name, value in old["constants"].items() if name not in given.columns}
        codes = {name: old["codes"].get(name, {}) | new["codes"].get(name, {}) for name in old["codes"] | new["codes"]}
        both = old | _filled(new)
        both["columns"] = columns | new["columns"]
        both["constants"] = _filled(constants | new["constants"])
        both["codes"] = _filled({name: _filled(pairs) for name, pairs in codes.items()})
        both["ignore"] = list(dict.fromkeys([one for one in old["ignore"] if fold(one) not in named] + new["ignore"]))
        both |= {name: list(dict.fromkeys(old[name] + new[name])) for name in ("skip", "accept")}
        return _filled(both | self.seen)

    def is_as_before(self, headers: list[str]) -> bool:
        return self.last is not None and any(header_words(headers) == header_words(p.headers) for p in self.last.parts)

    def _check_columns(self, columns: Columns, given: LoadOptions, applied: LoadOptions, old: Part) -> None:
        fresh = [index for index in columns.free if fold(columns.headers[index]) not in header_words(old.headers)]
        told = self.options.columns | dict.fromkeys(self.options.constants, "")
        for name in [name for name in told if name not in given.columns and name not in given.constants]:
            none = [Answer("none", "--column", f"{name}=")] * (name not in ("amount", "name", "rate"))
            if name not in applied.columns and told[name]:
                likely = [columns.found[name]] if name in columns.found else fresh[:6]
                answers = [columns.answer("column", name, index) for index in likely]
                typed = Answer("typed", "--column", f"{name}=", typed="HEADER")
                ask("column_gone", *answers, typed, *none, line=columns.header.line, field=name, named=told[name])
            elif not told[name] and (fitting := [n for n in fresh if _fits(given.kind, name, columns.headers[n])]):
                value = self.options.constants.get(name)
                same = [Answer("set", "--set", f"{name}={value}", value=value)] if value else none
                ask(
                    "column_new",
                    columns.answer("column", name, fitting[0]),
                    *same,
                    line=columns.header.line,
                    field=name,
                )

    def _check_amount(self, columns: Columns, given: LoadOptions, old: Part) -> None:
        header, scale = columns.title_of("amount"), self.options.scale
        if fold(header) != fold(old.columns["amount"]):
            if scale and scale != 1 and not given.scale and not header_unit(header).scale:
                ask_scale("amount_moved", scale, ONE, header=header, old=old.columns["amount"], chosen=written(scale))
            self._update(**dict.fromkeys(_DEFAULTS))
        if ("currency" in columns.by_field()) != ("currency" in old.columns):
            self._update(currency=None)

    def _update(self, **changes: object) -> None:
        self.options = self.options.model_copy(update=changes)


def recalled(both: dict[str, Any], given: LoadOptions) -> list[str]:
    new = given.model_dump(mode="json")
    flags = []
    for name in [name for name in LoadOptions.model_fields if name in both and name != "accept"]:
        value, flag = both[name], f"--{flag_of(name)}"
        if name == "codes":
            flags += [f"{flag} {one}:... ({len(pairs)})" for one, pairs in value.items() if one not in new[name]]
        elif isinstance(value, dict):
            flags += [shlex.join([flag, f"{key}={one}"]) for key, one in value.items() if key not in new[name]]
        elif isinstance(value, list):
            flags += [shlex.join([flag, one]) for one in value if one not in new[name]]
        elif not new[name]:
            flags.append(flag if value is True else f"{flag} {value}")
    return [f"Remembered for source {given.source}: {' '.join(flags)} (--forget drops these)."] if flags else []


def header_words(headers: list[str]) -> list[str]:
    return [fold(header) for header in headers if header and not header.startswith(SET)]


def _fits(kind: str, name: str, header: str) -> bool:
    return fold(header) == fold(name) or (
        vocabulary.has(f"{kind}.{name}") and vocabulary.score(f"{kind}.{name}", header) > 0
    )


def _typed(stored: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in stored.items() if name in _REMEMBERED}
    return kept | ({"scale": Decimal(kept["scale"])} if "scale" in kept else {})


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _changes(old: Part, new: Columns) -> str:
    added = [repr(one) for one in new.headers if set(header_words([one])) - set(header_words(old.headers))]
    gone = [repr(one) for one in old.headers if set(header_words([one])) - set(header_words(new.headers))]
    told = [f"{what} {', '.join(names[:10])}" for what, names in (("new:", added), ("gone:", gone)) if names]
    return "; ".join(told) or "the columns moved"
