"""The pages' words. `texts/LANGUAGE/PAGE.toml` holds those of one page, and `t("PAGE.key")` says one."""

import tomllib
from functools import cache
from pathlib import Path
from typing import get_args

from babel import Locale
from flask import Response, request

from probant.engine.quantities import upper_first
from probant.language.words import Words, words_in
from probant.model.fields import built_in_fields
from probant.model.plan import Language

LANGUAGES: tuple[Language, ...] = get_args(Language)
_COOKIE = "probant_language"
_YEAR_S = 365 * 24 * 3600


def language() -> Language:
    """That of the switch, else the browser's. It is worked out once, for the thousands of cells of a page."""
    if _COOKIE not in request.environ:
        wishes = (request.args.get("lang"), request.cookies.get(_COOKIE), *request.accept_languages.values())
        codes = (wish[:2].lower() for wish in wishes if wish)
        request.environ[_COOKIE] = next((code for code in codes if code in LANGUAGES), "en")
    found: Language = request.environ[_COOKIE]
    return found


def remember_language(response: Response) -> Response:
    if request.args.get("lang") in LANGUAGES:
        response.set_cookie(_COOKIE, language(), max_age=_YEAR_S, httponly=True, samesite="Lax")
    return response


def words() -> Words:
    """The words and formats of answers, in the page's language."""
    return words_in(language())


def t(key: str, /, *, default: str | None = None, **slots: object) -> str:
    """A text with its slots filled. With a `count`, the key's `_one` form is taken where the language wants it."""
    texts = texts_in(language())
    if isinstance(count := slots.get("count"), int):
        if f"{key}_one" in texts and Locale(language()).plural_form(count) == "one":
            key += "_one"
        slots["count"] = words().number(count)
    return default if default is not None and key not in texts else texts[key].format(**slots)


def field_name(name: str, language: Language) -> str:
    field, texts = built_in_fields().get(name), texts_in(language)
    label = field.wording[language].label if field else ""
    return texts.get(f"rows.field_{name}") or texts.get(f"loading.field_{name}") or upper_first(label) or name


@cache
def texts_in(language: Language) -> dict[str, str]:
    files = (Path(__file__).parent.with_name("texts") / language).glob("*.toml")
    return {
        f"{file.stem}.{key}": text for file in files for key, text in tomllib.loads(file.read_text("utf-8")).items()
    }
