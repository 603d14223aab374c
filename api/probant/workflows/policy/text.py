"""Setting one key in the policy's text. All else stays as it was typed."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import reduce
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from probant.model.errors import InputError

Key = Sequence[str]
RULES = ["limits", "rules"]  # An array, whose tables go by their names here.
_HEADER = re.compile(r"\s*\[\[?([^=#]+?)]]?\s*(#.*)?")


def value_at(text: str, key: Key) -> Any:
    """None where it is not set."""
    found = _parsed(text)
    for step in _steps(key):
        found = (found or {}).get(step)
    return found


def written(value: Any) -> str | None:
    """As TOML, on one line."""
    return None if value is None else str(tomlkit.item(_item(value)).as_string())


def read_value(text: str | None) -> Any:
    if text is None:
        return None
    with suppress(ValueError):
        (value,) = tomllib.loads(f"value = {text}", parse_float=Decimal).values()
        return value
    raise InputError(f"{text[:200]} is not a TOML value.", 'Write it like 400_000_000, true, "count" or ["CH", "GB"].')


def with_value(text: str, key: Key, value: Any, note: str = "") -> str:
    """None takes the key out. `note` is a comment for a rule's plan. The result must read back as just that."""
    plain, wanted = text.replace("\r\n", "\n"), _parsed(text)
    *parents, last = _steps(key)
    reduce(lambda table, step: table.setdefault(step, {}), parents, wanted)[last] = value
    with suppress(ValueError, TOMLKitError):
        edited = _with_rule(plain, key[2], value, note) if _is_a_rule(key) else _with(plain, [*key], value)
        if _bare(_parsed(edited)) == _bare(wanted):
            return edited.replace("\n", "\r\n") if "\r\n" in text else edited
    raise InputError(
        f"The policy file is laid out in a way that cannot be edited safely at {'.'.join(key)}.",
        "Have that key edited in the file itself.",
    )


def _is_a_rule(key: Key) -> bool:
    return [*key[:2]] == RULES and len(key) == 3


def _steps(key: Key) -> list[str]:
    return [*RULES, key[2].strip().casefold()] if _is_a_rule(key) else [*key]


def _parsed(text: str) -> Any:
    parsed = tomllib.loads(text, parse_float=Decimal)
    if rules := parsed.get("limits", {}).pop("rules", None):
        parsed["limits"]["rules"] = {str(one.get("name")).strip().casefold(): one for one in rules}
    return parsed


def _bare(value: Any) -> Any:
    """Without what is unset, and the tables that this leaves empty."""
    if not isinstance(value, dict):
        return value
    return {name: kept for name, one in value.items() if (kept := _bare(one)) not in (None, {})}


def _with(text: str, key: list[str], value: Any) -> str:
    if (now := value_at(text, key)) == value:
        return text
    headers = [_header(line) for line in text.split("\n")]
    is_a_table = any(one and one[: len(key)] == key for one in headers)
    if isinstance(value, dict) and (is_a_table or (now is None and key[0] == "fields")):
        return reduce(lambda so_far, name: _with(so_far, [*key, name], value.get(name)), {**(now or {}), **value}, text)
    if is_a_table:
        return _with(_cut(text, key), key, value)
    if now is None:
        line = f"{tomlkit.key(key[-1]).as_string()} = {written(value)}"
        if key[:-1] in headers:
            return _inserted(text, headers.index(key[:-1]), line)
        with suppress(ValueError):  # It fails where the table is inline, or made of dotted keys.
            _parsed(added := _appended(text, f"[{tomlkit.key(key[:-1]).as_string()}]\n{line}\n"))
            return added
    document: Any = tomlkit.parse(text)
    _put(reduce(lambda table, step: table.setdefault(step, tomlkit.inline_table()), key[:-1], document), key[-1], value)
    return tomlkit.dumps(document)


def _with_rule(text: str, name: str, rule: dict[str, Any] | None, note: str) -> str:
    document: Any = tomlkit.parse(text)
    if isinstance(document.get("limits"), tomlkit.items.InlineTable):
        document["limits"].setdefault("rules", tomlkit.array())
    listed, now = document.get("limits", {}).get("rules"), value_at(text, [*RULES, name])
    place = [one["name"] for one in listed].index(now["name"]) if now else None
    if isinstance(listed, tomlkit.items.Array):
        if place is not None:
            del listed[place]
        listed.extend([_item(rule)] if rule else [])
        return tomlkit.dumps(document)
    if now and rule and now["plan"] == rule["plan"]:
        for part in {**now, **rule}:
            if now.get(part) != rule.get(part):
                _put(listed[place], part, rule.get(part))
        return tomlkit.dumps(document)
    text = text if place is None else _cut(text, RULES, place)
    if not rule:
        return text
    table = tomlkit.table()
    table.update({part: _item(value) for part, value in rule.items()})
    if note:
        table["plan"].comment(" ".join("".join(one if one.isprintable() else " " for one in note).split()))
    return _appended(text, f"[[limits.rules]]\n{table.as_string()}")


def _put(table: Any, name: str, value: Any) -> None:
    if value is None:
        del table[name]
    else:
        table[name] = _item(value)


def _item(value: Any) -> Any:
    """On one line, and numbers exactly."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({str(key): _item(one) for key, one in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    is_number = isinstance(value, Decimal | int) and not isinstance(value, bool) and Decimal(value).is_finite()
    return tomlkit.value(f"{Decimal(value):,f}".replace(",", "_")) if is_number else value


# To tomlkit, the comments above a table are the end of the one before. So lines are added and cut here instead.


def _header(line: str) -> list[str] | None:
    if found := _HEADER.fullmatch(line):
        with suppress(ValueError):
            key, table = [], tomllib.loads(f"[{found[1]}]")
            while table:
                ((name, table),) = table.items()
                key.append(name)
            return key
    return None


def _is_content(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _appended(text: str, table: str) -> str:
    return f"{text.rstrip()}\n\n{table}".lstrip("\n")


def _inserted(text: str, header_place: int, added: str) -> str:
    lines = text.split("\n")
    end = next((at for at in range(header_place + 1, len(lines)) if _header(lines[at])), len(lines))
    last = max(at for at in range(header_place, end) if _is_content(lines[at]))
    return "\n".join([*lines[: last + 1], added, *lines[last + 1 :]])


def _cut(text: str, key: list[str], place: int | None = None) -> str:
    """Without a table and those under it, or without one table of an array. Lines of comment stay."""
    kept: list[str] = []
    is_cut, count = False, -1
    for line in text.split("\n"):
        if header := _header(line):
            count += header == key
            is_cut = header[: len(key)] == key and place in (None, count)
        if not is_cut or (not _is_content(line) and (line.strip() or (kept and kept[-1].strip()))):
            kept.append(line)
    return "\n".join(kept)
