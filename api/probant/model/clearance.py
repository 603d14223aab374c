"""The rows that a person may see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from probant.model.errors import InputError
from probant.model.fields import Field, Fields, value_key


@dataclass(frozen=True)
class Clearance:
    """Rows that hold one of the listed values in each listed field. With no field, it is the whole book."""

    only: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def of(cls, only: Mapping[str, Iterable[str]] | None) -> "Clearance":
        return cls(tuple((name, tuple(sorted(set(values)))) for name, values in sorted((only or {}).items())))

    @property
    def is_limited(self) -> bool:
        return bool(self.only)

    def as_json(self) -> dict[str, list[str]]:
        return {name: list(values) for name, values in self.only}

    def __str__(self) -> str:
        return "; ".join(f"{name} = {', '.join(values)}" for name, values in self.only)

    def covers(self, other: "Clearance") -> bool:
        """Whether every row of the other is surely one of these."""
        theirs = {name: set(map(value_key, values)) for name, values in other.only}
        return all(name in theirs and theirs[name] <= set(map(value_key, values)) for name, values in self.only)


WHOLE_BOOK = Clearance()


def limiting_field(name: str, fields: Fields) -> Field | None:
    """The category of that name, if a row holds it by itself."""
    found = fields.for_filter(name)
    return found if found and _may_limit(found) else None


def clearance_in(only: Mapping[str, Iterable[str]], fields: Fields) -> Clearance:
    """With each field under its own name, and each known value as the book writes it."""
    found: dict[str, list[str]] = {}
    for name, values in only.items():
        if not (field := limiting_field(name, fields)):
            known = ", ".join(one.name for one in fields.values() if _may_limit(one))
            raise InputError(f"{name[:80]!r} is no category that can limit a person's rows.", f"Choose among {known}.")
        texts = [" ".join(value.split()) for value in values]
        if not texts or not all(texts):
            raise InputError(f"The limit on {name} names no value.", "Write it as in entity=Milan.")
        found.setdefault(field.name, []).extend(field.value_of(text) or text for text in texts)
    return Clearance.of(found)


def _may_limit(field: Field) -> bool:
    return field.is_category and field.origin != "earlier" and field.name != "date"
