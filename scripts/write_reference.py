"""Write docs/reference.md from the code. tests/test_manual.py fails while the committed page differs."""

import inspect
import json
import re
import tempfile
import textwrap
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import get_args

import click
import yaml
from flask import url_for

from probant.cli.main import main
from probant.language.words import words_in
from probant.mcp.tools import TOOLS
from probant.model.plan import INTENT_SPECS, RefusalCode
from probant.model.policy import Policy
from probant.model.policy.access import ROLES
from probant.model.policy.reading import section_in
from probant.model.policy.section import Section
from probant.service import Service
from probant.store.workspace import Workspace
from probant.web.app import create_app
from probant.web.roles import declared_need
from probant.web.ui.navigation import every_link

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "reference.md"


def names(listed: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in listed)


def commands() -> Iterator[str]:
    yield "## Commands\n\n`probant COMMAND --help` gives the options and examples.\n"
    context = click.Context(main)
    for name in main.list_commands(context):
        command = main.get_command(context, name)
        assert command is not None
        inner = command.list_commands(context) if isinstance(command, click.Group) else []
        summary = re.split(r"[.:](?:\s|$)", " ".join((command.help or "").split()))[0]
        yield f"- `probant {name}`{f' ({names(inner)})' if inner else ''}: {summary}."


def routes() -> Iterator[str]:
    yield "## Routes\n\nBy the least role that may call them. A server's `/docs` describes each.\n"
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Service(Workspace(Path(folder))))
    by_role: dict[str | None, list[str]] = defaultdict(list)
    for rule in sorted(app.url_map.iter_rules(), key=str):
        path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
        for method in sorted(rule.methods or ()):
            if method.lower() in app.api_doc["paths"].get(path, ()):
                by_role[declared_need(app, rule.endpoint)].append(f"{method} {path}")
    for role in (*ROLES, "nothing"):
        yield f"- **{role.replace('nothing', 'anyone')}**: {names(by_role[role])}"
    with app.test_request_context():
        pages = [url_for(link.endpoint) for link in every_link()]
    yield f"- **pages**, of which those on the book take `?date=` and `?release=`: {names(pages)}"


def tools() -> Iterator[str]:
    yield "## MCP tools\n"
    for name, tool in TOOLS.items():
        yield f"- `{name}`: {', '.join(tool.input_schema().get('properties', ())) or 'no argument'}"


def intents() -> Iterator[str]:
    yield "## Intents\n\nWith the fields that each takes. A star marks one that it needs.\n"
    for name, spec in INTENT_SPECS.items():
        fields = names([*(f"{field}*" for field in spec.needs), *spec.takes])
        yield f"- `{name}`{f' ({fields})' if fields else ''}: {spec.summary}."


def fields() -> Iterator[str]:
    yield "## Fields\n\n`probant catalog` lists those of your book, with their values.\n"
    by_type: dict[str, list[str]] = defaultdict(list)
    derived = []
    for field in Policy().all_fields.values():
        if field.origin in ("derived", "earlier"):
            derived.append(f"  - `{field.name}`: {field.description}")
        else:
            by_type[field.type].append(field.name)
    definitions = Policy().definitions
    for kind, listed in (by_type | {"segments": [*definitions.segments], "metrics": [*definitions.metrics]}).items():
        yield f"- **{kind}**: {names(listed)}"
    yield from ["- **derived fields**", *derived]


def comment_on(section: type[Section], key: str) -> str:
    """The one at the end of the key's line, else the one above it."""
    source = "".join(inspect.getsource(one) for one in section.__mro__ if issubclass(one, Section))
    found = re.search(rf"(?m)^(?:    # (.*)\n)?    {key}: .*?(?:  # (.*))?$", source)
    return found[2] or found[1] or "" if found else ""


def table_of(section: type[Section], path: str, seen: set[type[Section]]) -> Iterator[str]:
    """A table whose keys were given under another name is only named."""
    seen.add(section)
    keys, inner = [], []
    for key, field in section.model_fields.items():
        if (table := section_in(field.annotation)) and table not in seen:
            is_named = getattr(field.annotation, "__origin__", None) is dict
            inner += table_of(table, f"{path}{key}.{'NAME.' * is_named}", seen)
            continue
        default = None if field.is_required() else field.default
        shown = default if isinstance(default, Decimal) else json.dumps(default)
        entry = f"`{key}`" if default in (None, [], {}) else f"`{key} = {shown}`"
        keys.append((entry, comment_on(section, key)))
    if keys:
        title = f"**{path.rstrip('.') or 'top level'}**"
        yield f"- {title}: {', '.join(entry for entry, comment in keys if not comment)}".removesuffix(": ")
        yield from (f"  - {entry}: {comment}" for entry, comment in keys if comment)
    yield from inner


def policy() -> Iterator[str]:
    yield "## Policy keys\n\nBy table of `probant.toml`, with their defaults.\n"
    yield from table_of(Policy, "", set())


def marts() -> Iterator[str]:
    yield "## Marts\n\nA server's `/dbt-docs` describes their columns.\n"
    for file in sorted((ROOT / "dbt_project/models/marts").glob("*.yml")):
        for model in yaml.safe_load(file.read_text("utf-8")).get("models", ()):
            sentences = re.split(r"\.\s*", model["description"])
            grain = next((one for one in sentences if one.startswith("One row per")), sentences[0])
            yield f"- `{model['name']}`: {grain}."


def codes() -> Iterator[str]:
    yield "## Codes\n\nEach comes with a sentence that explains it.\n"
    sentences = [key.split(".") for key in words_in("en").sentences]
    warnings = {re.sub("_(one|within)$", "", key[1]) for key in sentences if key[0] == "warning"}
    for module in (ROOT / "api").rglob("*.py"):  # Those that word themselves.
        warnings.update(re.findall(r'Notice\(code="(\w+)"', module.read_text("utf-8")))
    questions = tomllib.loads((ROOT / "api/probant/intake/questions.toml").read_text("utf-8"))
    yield f"- **refusals**: {names(get_args(RefusalCode))}"
    yield f"- **warnings**: {names(sorted(warnings))}"
    yield f"- **reasons for leaving a row out**: {names(key[1] for key in sentences if key[0] == 'reason')}"
    yield f"- **questions of `load`**: {names(code for code in questions if code != 'any')}"


def wrapped(line: str) -> str:
    indent = " " * (len(line) - len(line.lstrip()) + 2)
    whole_names = re.sub(r"`[^`]*`", lambda name: name[0].replace(" ", "\0"), line)
    lines = textwrap.wrap(whole_names, 120, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(lines).replace("\0", " ")


def reference() -> str:
    parts = ["# Reference\n\nGenerated from the code by `python scripts/write_reference.py`."]
    for part in (commands, policy, fields, intents, routes, tools, marts, codes):
        heading, *lines = part()
        parts.append("\n".join([heading, *map(wrapped, lines)]))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
