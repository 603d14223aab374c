"""A release's policy for somebody who sees only some rows: it sets no limit, and names nothing outside them."""

import json
from collections.abc import Callable
from typing import Any

from probant.model.policy.definitions import built_in

Knows = Callable[[str, str], bool]  # Whether a field has this value, or somebody bears this name.
_AS_THEY_ARE = ("reporting_currency", "today", "freshness_sla_days", "confidence_floor", "dimensions", "cleaning")


def policy_within(whole: dict[str, Any], knows: Knows, is_hidden: Callable[[str], bool]) -> dict[str, Any]:
    """`is_hidden` tells a text that is a name or a value of other rows only."""
    definitions = {table: whole.get(table, {}) for table in ("segments", "metrics")}
    segments = {
        name: narrowed(one, knows)
        for name, one in definitions["segments"].items()
        # One that lists only what is hidden may well be named after it.
        if not _lists_nothing_known(one["where"], knows)
        or name in built_in().segments
        or json.dumps({"segment": name}) in json.dumps(definitions)
    }
    fields = {
        name: one | {"values": {value: texts for value, texts in one["values"].items() if knows(name, value)}}
        for name, one in whole.get("fields", {}).items()
    }
    return {key: whole[key] for key in _AS_THEY_ARE if key in whole} | {
        "limits": {"tier1": whole["limits"]["tier1"]},
        "sources": {name: one for name, one in whole.get("sources", {}).items() if knows("source", name)},
        "lexicon": {word: text for word, text in whole.get("lexicon", {}).items() if not is_hidden(text)},
        "fields": fields,
        "segments": segments,
        "metrics": narrowed(definitions["metrics"], knows),
    }


def narrowed(part: Any, knows: Knows) -> Any:
    """Conditions, as JSON, that pick the same of these rows and list no value that is unknown among them."""
    if isinstance(part, list):
        return [narrowed(one, knows) for one in part]
    if not isinstance(part, dict):
        return part
    if _lists_nothing_known(part, knows):
        return {"field": "source", "blank": True}  # No row meets it.
    if _is_a_list(part):
        return part | {"in": [value for value in part["in"] if knows(part["field"], value)]}
    return {key: narrowed(one, knows) for key, one in part.items()}


def _lists_nothing_known(part: Any, knows: Knows) -> bool:
    return _is_a_list(part) and not any(knows(part["field"], value) for value in part["in"])


def _is_a_list(part: Any) -> bool:
    return isinstance(part, dict) and part.keys() == {"field", "in"}
