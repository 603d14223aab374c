"""The options of a load, as a form's fields, and its questions, as choices."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from probant.book.catalog import read_catalog
from probant.intake.layout.values import DecimalMark, typed_amount
from probant.intake.options import FIELDS, LoadOptions, flag_of, names_of, with_flags
from probant.intake.questions import Answer
from probant.model.errors import InputError
from probant.model.folding import fold
from probant.web.ui.labels import field_label
from probant.web.ui.messages import OPTION
from probant.web.views import service

ABSENT = "-"  # In place of a header: the file has no such column.
_COLUMN, _ANSWER, _TYPED = "column_", "answer_", "typed_"
_DEFAULTS = {
    flag_of(name).replace("-", "_"): field.default
    for name, field in LoadOptions.model_fields.items()
    if name not in ("columns", "dry_run")
}
_SHOWN = {
    *("kind", "source", "date", "split_by_date", "replace", "currency", "scale", "decimal", "date_order", "sheet"),
    *("set", "map", "ignore", "skip", "encoding", "separator", "control_total", "control_rows", "forget"),
}
_MARKS: dict[str, DecimalMark] = {".": ".", ",": ","}


class Fault(NamedTuple):
    error: InputError
    fields: set[str]  # Those that can settle it.


class LoadForm:
    """An option that may be repeated has one value a line."""

    unseen = _DEFAULTS.keys() - _SHOWN  # Only a question's answer sets these.

    def __init__(self, fields: Mapping[str, str]) -> None:
        self.values = {name: text for name, text in fields.items() if _is_an_option(name) and text.strip()}
        for name, choice in fields.items():
            if name.startswith(_ANSWER):
                self._take(choice, fields.get(_TYPED + name.removeprefix(_ANSWER), "").strip())
        for name, text in fields.items():  # To type an answer is to choose it.
            number = name.removeprefix(_TYPED)
            if name.startswith(_TYPED) and text.strip() and _ANSWER + number not in fields:
                self._take(fields.get(f"blank_{number}", ""), text.strip())
        self.kind = next((kind for kind in FIELDS if kind == self.values.get("kind")), next(iter(FIELDS)))
        self.fields = names_of(self.kind, service().workspace.policy().all_fields)
        self.values["kind"] = self.kind
        self.sources = sorted({one.source for one in read_catalog(service().workspace).current("exposures")})
        if new_source := fields.get("new_source", "").strip():
            self.values["source"] = new_source

    @staticmethod
    def choice(answer: Answer) -> str:
        """What a question's button sends. A last word that is left open is typed beside it."""
        return ("?" if answer.typed else "") + shlex.join(answer.words)

    @property
    def query(self) -> str:
        return urlencode(self.values)

    @property
    def must_name_source(self) -> bool:
        """Under a new source, next month's file would be added to last month's, and not take over from it."""
        return self.kind == "exposures" and any(one != _DEFAULTS["source"] for one in self.sources)

    def options(self, *, dry_run: bool) -> LoadOptions:
        if self.must_name_source and "source" not in self.values:
            raise InputError(
                "Choose the --source that this file comes from, or name a new one.",
                "A new source's rows add to the others.",
            )
        return self._options(dry_run=dry_run)

    def _options(self, *, dry_run: bool) -> LoadOptions:
        words: list[str] = []
        for name, text in self.values.items():
            flag, default = f"--{name.replace('_', '-')}", _DEFAULTS.get(name)
            if name.startswith(_COLUMN):
                field = name.removeprefix(_COLUMN)
                words += ["--column", f"{field}={'' if text == ABSENT else text}"] * (field in self.fields)
            elif isinstance(default, list | dict):
                words += [
                    word for line in text.splitlines() if line.strip() for word in (flag, self._named(name, line))
                ]
            else:
                words += [flag] if default is False else [flag, text]
        given: dict[str, Any] = with_flags({}, words)
        given |= {name: self.values[name] for name in ("date", "split_by_date") if name in self.values}
        for name in given.keys() & {"control_total", "control_rows", "scale"}:
            given[name] = typed_amount(given[name], _MARKS.get(given.get("decimal", "")) if name != "scale" else None)
        return LoadOptions.checked(**given, dry_run=dry_run)

    def _named(self, option: str, line: str) -> str:
        """A field may be typed as the page calls it."""
        typed = re.split("[:=]", line)[0]
        if option not in ("set", "map") or fold(typed) in map(fold, self.fields):
            return line
        return next((one + line[len(typed) :] for one in self.fields if fold(field_label(one)) == fold(typed)), line)

    def layout_options(self) -> LoadOptions:
        """Enough to show the top of the file, even while another option is at fault."""
        try:
            return self._options(dry_run=True)
        except InputError:
            return LoadOptions()

    def explain(self, error: InputError) -> Fault:
        """The options that an error names are the fields that can settle it."""
        named = {_COLUMN + one[2] if one[2] else one[4].replace("-", "_") for one in OPTION.finditer(str(error))}
        return Fault(error, named & {*_DEFAULTS, *(_COLUMN + one for one in self.fields)})

    def _take(self, choice: str, typed: str) -> None:
        try:
            words = shlex.split(choice.removeprefix("?"))
        except ValueError:
            return
        if words and choice.startswith("?"):
            words = Answer("", *words, typed="?").filled(typed) if typed else []
        self._set(words)

    def _set(self, words: Sequence[str]) -> None:
        if "--sheet" in words:  # An answer names all the sheets to read.
            self.values.pop("sheet", None)
        rest = iter(words)
        for flag in rest:
            name = flag.removeprefix("--").replace("-", "_")
            default = _DEFAULTS.get(name)
            text = "1" if default is False else next(rest, "")
            if name == "column":
                field, _, header = text.partition("=")
                self.values[_COLUMN + field] = header or ABSENT
            elif name in _DEFAULTS:
                is_added = isinstance(default, list | dict) and name in self.values
                self.values[name] = f"{self.values[name]}\n{text}" if is_added else text
                self.values.pop({"date": "split_by_date", "split_by_date": "date"}.get(name, ""), None)


def _is_an_option(name: str) -> bool:
    return name in _DEFAULTS or name.startswith(_COLUMN)
