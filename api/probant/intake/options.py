"""What a user can tell `load`."""

import codecs
import datetime
import difflib
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, PrivateAttr, ValidationError, field_validator, model_validator

from probant.book.catalog import EXPOSURE_FIELDS, Kind
from probant.intake.layout.units import currency_code, unit_alone
from probant.model.errors import InputError
from probant.model.fields import Fields, built_in_fields, value_key
from probant.model.folding import fold

FIELDS: dict[Kind, tuple[str, ...]] = {
    "exposures": (*EXPOSURE_FIELDS, "sign", "unit", "credit"),
    "counterparties": ("name", "aliases", "lei", "counterparty_id", "parent", "country", "sector", "gsii", "limit"),
    "rates": ("date", "currency", "rate"),
    "ledger": ("date", "amount", "credit", "currency"),  # Its keys are the policy's fields.
}
_ONLY_FOR_EXPOSURES = ("split_by_date", "control_total", "control_rows", "constants", "codes", "skip")
_FLAGS = {"columns": "column", "sheets": "sheet", "constants": "set", "codes": "map"}
_FORMS = {"column": "FIELD=HEADER", "set": "FIELD=VALUE", "map": "FIELD:THEIRS=OURS"}
_OF_ONE_ROW = ("exposure_id", "counterparty", "lei", "counterparty_id", "amount", "credit", "as_of")


class LoadOptions(BaseModel):
    """The options of `probant load`. Whatever is left out is read from the file, or asked for."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Kind = "exposures"
    source: str = "main"
    date: datetime.date | None = None
    split_by_date: bool = False
    replace: bool = False
    currency: str | None = None
    scale: Decimal | None = None
    columns: dict[str, str] = {}  # Field to header. An empty header: the file has no such column.
    constants: dict[str, str] = {}  # Field to the value of every row. An empty value drops one that is remembered.
    codes: dict[str, dict[str, str]] = {}  # By field, the source's codes to ours.
    ignore: list[str] = []  # Headers.
    skip: list[str] = []  # HEADER=VALUE, of rows that are left out.
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    sheets: list[str] = []
    encoding: str | None = None
    separator: str | None = None
    control_total: Decimal | None = None  # Of the amounts as scaled, unconverted.
    control_rows: int | None = None
    invert: list[str] = []  # The currencies whose rates are euros per unit; * is all.
    base: str | None = None  # The currency that rates are against.
    accept: list[str] = []  # The odd things that are meant, as their questions name them.
    forget: bool = False  # Do not apply the options that the source remembers.
    dry_run: bool = False
    _fields: Fields = PrivateAttr(default_factory=built_in_fields)

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """The options, or an InputError that names the one at fault."""
        try:
            return cls(**given)
        except ValidationError as error:
            fault = error.errors()[0]
            flag = "".join(f"--{flag_of(str(name))}: " for name in fault["loc"][:1])
            cause = fault["msg"].removeprefix("Value error, ")
            raise InputError(f"{flag}{cause}.", "See `probant load --help`.") from None

    def answered(self, words: Iterable[str]) -> Self:
        return self.checked(**with_flags(self.model_dump(exclude_unset=True), words))

    @field_validator("columns")
    @classmethod
    def _debit_is_the_amount(cls, columns: dict[str, str]) -> dict[str, str]:
        if {"debit", "amount"} <= columns.keys():
            raise ValueError("the amount is the debit less the credit, so name `amount` or `debit`, not both")
        return {"amount" if name == "debit" else name: header for name, header in columns.items()}

    @field_validator("constants")
    @classmethod
    def _can_be_set(cls, constants: dict[str, str]) -> dict[str, str]:
        for name in constants.keys() & _OF_ONE_ROW:
            raise ValueError(f"{name} is read from a column" + ", or given with --date" * (name == "as_of"))
        for name, value in constants.items():
            _check_value(name, value)
        return {name: value.strip() for name, value in constants.items()}

    @field_validator("codes")
    @classmethod
    def _can_be_mapped(cls, codes: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
        for name, pairs in codes.items():
            if name in (*_OF_ONE_ROW, "guarantor"):
                raise ValueError(
                    f"{name} holds no codes" + "; a list gives names their aliases" * (name == "counterparty")
                )
            for value in pairs.values():
                _check_value(name, value)
        return {name: {code_key(theirs): ours for theirs, ours in pairs.items()} for name, pairs in codes.items()}

    @field_validator("skip")
    @classmethod
    def _name_cells(cls, skips: list[str]) -> list[str]:
        for skip in (one for one in skips if one.find("=") < 1):
            raise ValueError(f"write {skip!r} as HEADER=VALUE")
        return skips

    @field_validator("source")
    @classmethod
    def _is_a_name(cls, source: str) -> str:
        if not source.strip() or len(source) > 80 or not source.isprintable():
            raise ValueError("a source's name has 1 to 80 printable characters")
        return source.strip()

    @field_validator("date", mode="before")
    @classmethod
    def _is_a_day(cls, day: object) -> object:
        if isinstance(day, str) and not re.fullmatch(r"\d{4}-\d\d-\d\d", day.strip()):
            raise ValueError(f"{day!r} is not written as YYYY-MM-DD")
        return day.strip() if isinstance(day, str) else day

    @field_validator("date")
    @classmethod
    def _is_plausible(cls, day: datetime.date | None) -> datetime.date | None:
        if day and not 1900 <= day.year < 2200:
            raise ValueError(f"{day} is not between 1900 and 2199")
        return day

    @field_validator("currency", "base")
    @classmethod
    def _is_a_currency(cls, text: str | None) -> str | None:
        if text and (unit := unit_alone(text)) and unit.currency and unit.scale:
            raise ValueError(f"for {text}, pass --currency {unit.currency} --scale {unit.scale:f}")
        if text is not None and not currency_code(text):
            raise ValueError(f"{text!r} is not a currency; give a code such as EUR")
        return text and currency_code(text)

    @field_validator("invert")
    @classmethod
    def _are_currencies(cls, texts: list[str]) -> list[str]:
        return [text if text == "*" else cls._is_a_currency(text) or text for text in texts]

    @field_validator("scale")
    @classmethod
    def _fits(cls, scale: Decimal | None) -> Decimal | None:
        if scale is not None and not (0 < scale < 10**12 and scale == round(scale, 6)):
            raise ValueError("give a number above 0 and below 10^12, with at most six decimals")
        return scale and Decimal(f"{scale:f}")

    @field_validator("control_rows")
    @classmethod
    def _is_a_count(cls, rows: int | None) -> int | None:
        if rows is not None and rows < 0:
            raise ValueError("a number of rows cannot be negative")
        return rows

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError(
                f"{name!r} is not a text encoding; try utf-8, utf-16, cp1252, cp850 or mac-roman"
            ) from None
        return codecs.lookup(name).name if name else None

    @field_validator("separator")
    @classmethod
    def _is_one_sign(cls, separator: str | None) -> str | None:
        separator = "\t" if separator in ("tab", "\\t") else separator
        if separator is not None and not re.fullmatch(r'[^\w"\r\n\0\x80-\U0010ffff]', separator):
            raise ValueError("give one ASCII sign, or `tab`")
        return separator

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.date and self.split_by_date:
            raise ValueError("--date makes one book and --split-by-date several: pass only one of them")
        for name in _ONLY_FOR_EXPOSURES:
            if self.kind != "exposures" and name in self.model_dump(exclude_defaults=True):
                raise ValueError(f"--{flag_of(name)} applies only to exposures")
        if self.kind != "rates" and (self.invert or self.base):
            raise ValueError("--invert and --base apply only to rates")
        for field in self.columns.keys() & self.constants.keys():
            if self.columns[field] and self.constants[field]:
                raise ValueError(f"--column and --set both give {field}: pass only one of them")
        return self

    @property
    def fields(self) -> Fields:
        return self._fields

    def with_fields(self, fields: Fields) -> Self:
        """For a policy's fields, each under its own name however it was typed."""
        if self.kind == "ledger":  # Its reader knows which may be its keys.
            return self
        names = {fold(name): name for name in names_of(self.kind, fields)}

        def named(text: str) -> str:
            one = fields.for_filter(text)
            key = fold({"exposure": "amount", "deal": "exposure_id"}.get(one.name, one.name) if one else text)
            if name := names.get(fold(text) if one and one.origin != "cell" and fold(text) in names else key):
                return name
            near = "".join(f" (did you mean {one}?)" for one in difflib.get_close_matches(text, names.values(), 1))
            raise InputError(
                f"{text!r} is no field{near}; {self.kind} have {', '.join(names.values())}.",
                "Declare a field of your own under [fields] in the policy.",
            )

        given = self.model_dump(include={"columns", "constants", "codes"}, exclude_unset=True)
        copy = self.model_copy(update={key: {named(n): one for n, one in own.items()} for key, own in given.items()})
        copy._fields = fields
        return copy


def names_of(kind: Kind, fields: Fields) -> list[str]:
    """What a column of this kind of file may feed."""
    further = [
        one.name for one in fields.cells() if kind == "exposures" or (kind == "counterparties" and one.may_be_listed)
    ]
    return list(dict.fromkeys([*FIELDS[kind], *further]))


def code_key(code: str) -> str:
    """A source's code is one whatever its case, spaces and dashes."""
    return re.sub("[−–—‐‑]", "-", value_key(code))


def flag_of(name: str) -> str:
    return _FLAGS.get(name, name).replace("_", "-")


def with_flags(given: Mapping[str, Any], words: Iterable[str]) -> dict[str, Any]:
    """Unchecked options, with more of them as they are typed. The later one wins."""
    names = {f"--{flag_of(name)}": name for name in LoadOptions.model_fields}
    options, rest = dict(given), iter(words := list(words))
    if "--sheet" in words:  # An answer names all the sheets to read.
        options.pop("sheets", None)
    for flag in rest:
        if not (name := names.get(flag)):
            raise InputError(f"{flag!r} is no option of a load.", "See `probant load --help`.")
        default = LoadOptions.model_fields[name].default
        if isinstance(default, dict):
            options[name] = _with_pair(options.get(name, {}), flag[2:], next(rest, ""))
        elif isinstance(default, list):
            options[name] = [*options.get(name, []), next(rest, "")]
        else:
            options[name] = True if default is False else next(rest, "")
        options.pop({"date": "split_by_date", "split_by_date": "date"}.get(name, ""), None)
    return options


def _with_pair(pairs: dict[str, Any], flag: str, text: str) -> dict[str, Any]:
    name, mark, value = text.partition(":" if flag == "map" else "=")
    theirs, sign, ours = value.rpartition("=")
    if not mark or (flag == "map" and not sign):
        raise InputError(f"--{flag} {text!r} cannot be read.", f"Write it as {_FORMS[flag]}.")
    name = name.strip().lower()
    return pairs | {name: pairs.get(name, {}) | {code_key(theirs): ours.strip()} if flag == "map" else value}


def _check_value(name: str, value: str) -> None:
    unit = unit_alone(value)
    if value and name == "currency" and not (unit and unit.currency):
        raise ValueError(f"{value!r} is not a currency; give a code such as EUR")
    if value and name == "unit" and not unit:
        raise ValueError(f"{value!r} is not a unit; give a power of ten such as 1000")
    if value and name == "sign" and value not in ("+", "-"):
        raise ValueError(f"a sign is + or -, not {value!r}")
