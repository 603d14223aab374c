"""The fields of a book: the built-in ones of fields.toml, and those that a policy declares."""

import functools
import hashlib
import tomllib
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from probant.model.folding import fold

if TYPE_CHECKING:
    from probant.model.policy.fields import Declaration

FieldType = Literal["money", "fraction", "number", "date", "category", "ordered"]
Origin = Literal["core", "cell", "derived", "earlier"]
LANGUAGES = ("en", "fr")
PARTIES = ("counterparty", "group")
CODED = ("product", "country", "sector")  # The core categories whose usual spellings map to codes.
# Cells that name, value or cover a row, and are no field of their own.
_OTHER_CELLS = ("amount", "as of", "exposure id", "lei", "counterparty id", "guarantor", "exempt")


@dataclass(frozen=True)
class Wording:
    """A field in one language."""

    label: str
    plural: str
    gender: Literal["m", "f"] = "m"
    words: tuple[str, ...] = ()  # What people say, besides the label and the plural.
    values: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Each value's label, then its other words.


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    type: FieldType
    origin: Origin
    column: str  # In fct_rows. Always a plain identifier, whatever the name holds.
    wording: Mapping[str, Wording]
    description: str = ""
    order: tuple[str, ...] = ()  # Least first.
    codes: tuple[str, ...] = ()  # The usual values of a category that is not ordered.
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Other ways to write each value.
    headers: Mapping[str, Any] = field(default_factory=dict)  # As intake/layout/vocabulary.toml describes them.
    blanks: tuple[str, ...] = ()  # What files write for no value.
    is_probability: bool = False
    may_be_listed: bool = False  # Whether the list of counterparties may give it.
    of: str | None = None  # The field from which it is derived.
    claims: str | None = None  # The header that the policy gives it. That column feeds no other field.
    dimension: str | None = None  # Its entry in the policy's `dimensions`.
    is_built_in: bool = True

    @property
    def is_category(self) -> bool:
        return self.type in ("category", "ordered")

    @property
    def is_read_as_category(self) -> bool:
        """Whether its cells are matched against known values, which a policy or a steward may add to."""
        return self.is_category and (self.origin == "cell" or self.name in CODED)

    @property
    def sql_type(self) -> str:
        """A decimal of more than 18 digits is far slower, so only a number of unknown size gets one."""
        number = "decimal(18,9)" if self.is_built_in else "decimal(24,9)"
        types = {"money": "decimal(18,2)", "fraction": "decimal(18,12)", "number": number, "date": "date"}
        return types.get(self.type, "string")

    def value_of(self, text: str) -> str | None:
        """The known value that a text spells: "Baa1" gives "BBB+"."""
        return self.known_values.get(value_key(text))

    @functools.cached_property
    def known_values(self) -> dict[str, str]:
        """By `value_key`."""
        spelled = {value_key(text): value for value, texts in self.spellings.items() for text in texts}
        return spelled | {value_key(value): value for value in (*self.order, *self.codes, *self.spellings)}


class Fields(Mapping[str, Field]):
    """By name. A lookup heeds neither case, accents nor punctuation."""

    def __init__(self, fields: Iterable[Field]) -> None:
        self._fields = {fold(one.name): one for one in fields}

    def __getitem__(self, name: str) -> Field:
        return self._fields[fold(name)]

    def __iter__(self) -> Iterator[str]:
        return (one.name for one in self._fields.values())

    __hash__ = object.__hash__  # A policy has one, which can key a cache.
    __eq__ = object.__eq__

    def __len__(self) -> int:
        return len(self._fields)

    def values(self) -> ValuesView[Field]:
        return self._fields.values()  # The mixin's would fold every name again.

    def cells(self) -> list[Field]:
        """Those that are read from an optional column of a file."""
        return [one for one in self._fields.values() if one.origin == "cell"]

    def for_filter(self, name: str) -> Field | None:
        """What `only`, `except` and a breakdown mean by a name: one of `dimensions` comes before a built-in field."""
        listed = (one for one in self._fields.values() if one.dimension and fold(one.dimension) == fold(name))
        return next(listed, None) or self.get(name)


def value_key(text: str) -> str:
    """What values that differ only in case or spacing share."""
    return "".join(text.lower().split())


@functools.cache
def built_in_fields() -> Fields:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return Fields(_built_in(name, entry) for name, entry in entries.items())


def fields_of(declared: Mapping[str, "Declaration"], dimensions: Iterable[str]) -> Fields:
    """Every field of a policy. Raises ValueError, with a sentence for its author."""
    found = {fold(name): one for name, one in built_in_fields().items()}
    if len({fold(name) for name in declared} - {""}) < len(declared):
        raise ValueError("a field's name is empty, or differs from another only in case or punctuation")
    for name, declaration in declared.items():
        found[fold(name)] = _declared(name, declaration, found.get(fold(name)))
    for name in dimensions:
        one = _dimension(name, found.get(fold(name)))
        found[fold(one.name)] = one
    claims = [fold(one.claims) for one in found.values() if one.claims]
    if twice := next((header for header in claims if claims.count(header) > 1), None):
        raise ValueError(f"two fields claim the column {twice!r}")
    columns = {one.column for one in found.values()}
    if money := next(
        (one for one in found.values() if one.type == "money" and f"{one.column}_amount" in columns), None
    ):
        raise ValueError(f"the name {money.name}_amount is kept for {money.name} before conversion")
    kept = [one for one in found.values() if not one.of or found[fold(one.of)].is_built_in]
    return Fields(_on_the_scale_of(found[fold(one.of)], one) if one.of else one for one in kept)


def _on_the_scale_of(parent: Field, one: Field) -> Field:
    is_same = one.type == parent.type == "ordered"
    return replace(one, order=parent.order, spellings=parent.spellings) if is_same else one


def _built_in(name: str, entry: dict[str, Any]) -> Field:
    return Field(
        name=name,
        type=entry["type"],
        origin=entry.get("origin", "cell"),
        column=entry.get("column", name),
        wording={language: _wording(entry[language]) for language in LANGUAGES},
        description=entry["description"],
        order=tuple(entry.get("order", ())),
        codes=tuple(entry.get("codes", ())),
        spellings={value: tuple(texts) for value, texts in entry.get("spellings", {}).items()},
        headers=entry.get("headers", {}),
        blanks=tuple(entry.get("blanks", ())),
        is_probability=entry.get("is_probability", False),
        may_be_listed=entry.get("may_be_listed", False),
        of=entry.get("of"),
    )


def _wording(entry: dict[str, Any]) -> Wording:
    return Wording(
        entry["label"],
        entry.get("plural", entry["label"] + "s"),
        entry.get("gender", "m"),
        tuple(entry.get("words", ())),
        {value: tuple(words) for value, words in entry.get("values", {}).items()},
    )


def _declared(name: str, declaration: "Declaration", known: Field | None) -> Field:
    kind = "ordered" if declaration.order else declaration.type or (known.type if known else "category")
    if (declaration.order or declaration.values) and (declaration.type or kind) not in ("category", "ordered"):
        raise ValueError(f"{name} is no category, so it takes neither `order` nor `values`")
    if len(set(map(value_key, declaration.order or ()))) < len(declaration.order or ()):
        raise ValueError(f"the order of {name} holds a value twice")
    is_read_anew = declaration.type or declaration.column or declaration.order
    if (not known and fold(name) in _OTHER_CELLS) or (known and _is_structural(known) and kind != known.type):
        raise ValueError(f"{name} is built in, so a field of your own needs another name")
    if known and known.origin == "core" and declaration.column and known.name not in CODED:
        raise ValueError(f"the column of {name} is chosen with `probant load --column`")
    is_same_kind = known and (kind == known.type or (kind, known.type) == ("ordered", "category"))
    if not known or not is_same_kind or (known.of and is_read_anew):
        known = _own(name, kind)
    order = tuple(declaration.order or known.order)
    spellings = dict(known.spellings if order == known.order else {})
    for value, texts in declaration.values.items():
        if order and value not in order:
            raise ValueError(f"{value!r} is none of the values of {name}: {', '.join(order)}")
        spellings[value] = (*spellings.get(value, ()), *texts)
    meant: dict[str, str] = {}
    for value, texts in declaration.values.items():
        for text in (value, *texts):
            if meant.setdefault(value_key(text), value) != value:
                raise ValueError(f"in {name}, {text!r} stands for both {meant[value_key(text)]!r} and {value!r}")
    wording = {language: _with_words(said, declaration) for language, said in known.wording.items()}
    claims = declaration.column or known.claims
    codes = tuple(dict.fromkeys([*known.codes, *declaration.values])) if known.codes else ()
    return replace(known, type=kind, order=order, codes=codes, spellings=spellings, wording=wording, claims=claims)


def _with_words(said: Wording, declaration: "Declaration") -> Wording:
    values = {value: (*said.values.get(value, (value,)), *texts) for value, texts in declaration.values.items()}
    return replace(said, words=(*said.words, *declaration.words), values={**said.values, **values})


def _dimension(name: str, known: Field | None) -> Field:
    if known and (not known.is_built_in or (known.origin == "cell" and known.is_category)):
        return replace(known, dimension=name, claims=known.claims or name)
    is_taken = fold(name) in _OTHER_CELLS or (known and _is_structural(known))
    return replace(_own(f"{name} (dimension)" if is_taken else name, "category"), dimension=name, claims=name)


def _is_structural(known: Field) -> bool:
    """Whether the cleaning or the limits rest on it, so that a policy may not replace it."""
    return known.origin == "core" or known.name in ("undrawn", "provision", "collateral", "guaranteed")


def _own(name: str, kind: FieldType) -> Field:
    slug = fold(name).replace(" ", "_")
    if not slug.isascii() or len(slug) > 50:
        slug = hashlib.sha256(slug.encode()).hexdigest()[:12]
    label = name.replace("_", " ")
    wording = {language: Wording(label, label) for language in LANGUAGES}
    own = Field(name, kind, "cell", f"field_{slug}", wording, "Declared in the policy.", claims=name, is_built_in=False)
    # A counterparty's own money would be counted again with each of its rows.
    return replace(own, may_be_listed=kind != "money")
