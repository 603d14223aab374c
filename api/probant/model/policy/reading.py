"""Reading the policy file, and saying what is wrong with it."""

import difflib
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError

from probant.model.analysis import place_of
from probant.model.decoding import UndecodableError, decode
from probant.model.errors import InputError
from probant.model.policy.model import Policy
from probant.model.policy.section import Section
from probant.model.units import check_definitions


def read_policy(path: Path) -> Policy:
    try:
        return parse_policy(decode(path.read_bytes()), path)
    except FileNotFoundError:
        return Policy()
    except UndecodableError as error:
        raise InputError(f"{path}: {error.cause}", error.next_step) from None


def parse_policy(text: str, path: Path | str) -> Policy:
    """`path` is what its faults call it."""
    try:
        policy = Policy.model_validate(tomllib.loads(text, parse_float=Decimal))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.", "Mend that line and try again.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = [str(step) for step in fault["loc"] if isinstance(step, str) and "[" not in step]
        if not place:
            raise InputError(
                f"{path}: {fault['msg'].removeprefix('Value error, ')}.", "Mend it and try again."
            ) from None
        if fault["type"] == "extra_forbidden":
            raise InputError(f"{path} has an unknown key, {'.'.join(place)}.", _suggestion(place)) from None
        if place[1:2] in (["rules"], ["sections"]):  # Each is a table of an array, and too long to quote.
            numbers = [f" no. {step + 1}" for step in fault["loc"][2:3] if isinstance(step, int)]
            inner = f", {place_of(fault['loc'][3:])}" if fault["loc"][3:] else ""
            cause = fault["msg"].removeprefix("Value error, ")
            raise InputError(
                f"{path}: [[{'.'.join(place[:2])}]]{''.join(numbers)}{inner}: {cause}.", "Mend it and try again."
            ) from None
        raise InputError(
            f"{path}: {'.'.join(place[:3])} cannot be {fault['input']!s}. {fault['msg']}.",
            "Change the value, or remove the key to get its default.",
        ) from None
    try:
        check_definitions(policy)
    except InputError as error:
        raise InputError(f"{path}: {error.cause}", "Mend it and try again.") from None
    return policy


def policy_keys(section: type[Section] = Policy, prefix: str = "") -> list[str]:
    """Every key, dotted."""
    keys = []
    for name, field in section.model_fields.items():
        keys.append(prefix + name)
        if inner := section_in(field.annotation):
            keys += policy_keys(inner, f"{prefix}{name}.")
    return keys


def section_in(annotation: Any) -> type[Section] | None:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(section_in, get_args(annotation))), None)


def _suggestion(place: list[str]) -> str:
    """Name the nearest key, in whichever table: a right key under the wrong heading is a common slip."""

    def likeness(key: str) -> tuple[float, bool]:
        return difflib.SequenceMatcher(None, place[-1], key.rpartition(".")[2]).ratio(), key.startswith(place[0])

    return f"The nearest key is {max(policy_keys(), key=likeness)}."
