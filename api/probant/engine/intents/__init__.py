"""One module per intent, which bears its name: `large_exposures.py` holds `LargeExposures`."""

from functools import cache
from importlib import import_module

from probant.engine.intent import Intent


@cache
def intent_named(name: str) -> Intent:
    intent: Intent = getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))()
    return intent
