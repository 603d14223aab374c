"""The sentences that the source holds, as a translator would extract them."""

import ast
import re
from pathlib import Path

import probant

ROOT = Path(probant.__file__).parent
# No page shows what these say: they serve the command line, agents, the JSON API or a model, or hold words to read.
UNSHOWN = (
    *("cli/", "mcp/", "language/", "web/api/", "web/server.py", "web/metrics.py", "web/app.py", "web/logs.py"),
    *("assistant/providers/", "assistant/reading.py", "assistant/grounding.py", "assistant/help.py"),
    *("documents/terms.py", "documents/rule.py", "documents/fit.py", "documents/assessment/consulting.py"),
    *("book/upgrade.py", "book/release/retention.py", "book/release/sql_file.py", "book/build/plain_dbt.py"),
    *("book/build/own/dbt_docs.py", "book/build/own/init.py", "book/build/spark.py"),
    *("intake/extracts.py", "intake/reference/ecb.py", "store/migrations/", "store/warehouse.py", "store/engines.py"),
    *("store/state_copy.py", "workflows/upkeep/", "workflows/warehouse_copy.py", "workflows/demo.py"),
    "workflows/tickets/",
    *("workflows/reporting/enclosed/", "workflows/limits/drafting.py", "workflows/stewardship/topics.py"),
    *("assistant/learning/critic.py", "assistant/learning/proposals.py", "assistant/learning/patterns.py"),
    *("book/release/tables.py", "book/missing_rates.py", "engine/", "documents/assessment/notes.py"),
    *("book/build/rerun_process.py", "documents/indexing.py", "intake/layout/dittos.py", "store/workspace.py"),
    *(
        "web/background.py",
        "documents/assessment/profile.py:NoteForm",
        "model/plan.py:INTENT_SPECS",
        "documents/reading/by_model.py:_TASK",
        "web/views.py:JsonRequest",
    ),
    *("web/views.py:_once_each", "book/release/export.py", "book/build/own/places.py"),
    *(f"intake/report_text.py:{name}" for name in ("describe", "_file", "_skipped", "_delivery")),
    # Pages word these from their facts.
    *("documents/revisions.py", "intake/questions.py", "workflows/stewardship/ledger.py", "intake/layout/lines.py"),
)
_PROSE = re.compile(r"[A-Za-z]{2,}[,:]? [a-z0`]+|[a-zA-Z0][,:]? [a-z]{2,}|^[A-Z][a-z]+\.$")
_SQL = re.compile(
    r"^\s*\(?(select|with|create|insert|copy|update|delete|drop|set|attach|pragma|case|where|coalesce)\b"
    r"|\b(is null|is not null|order by|group by|union all|left join|is distinct|not in \()"
    r"|\w\(.*\) as \w| (=|<>|<=|>=) "
)
_NOT_SAID = re.compile(r"^re\.|^log\.|^logging\.|execute|fetch|\.sql$|^text$|\.(startswith|endswith|removeprefix)$")
_SENTENCE_END = re.compile(
    r"(?<=[.?]) +(?=[A-Z`/{-]|dbt)|(?<=[}a-z]\.)(?=\{\w+\}$)"
    r"|^\{\w+\} ?(?=[A-Z][a-z]|`|--)|\n"
)
_CODE = re.compile(
    r"\w\||\| |::|\\|\w\(|'none'|^/.*<|^<|^\(.*\)$|^[-+b] |^(from|when) | as \S+,?$|^(\w+( desc)?, )+[\w{}]+$"
    r"| in \([s{]| is true$| and not \{"
)


def sentences():
    """Each as (place, text), with its slots named after what fills them."""
    for path in sorted(ROOT.rglob("*.py")):
        if not (name := path.relative_to(ROOT).as_posix()).startswith(UNSHOWN):
            for node in ast.parse(path.read_text("utf-8")).body:
                if f"{name}:{_title(node)}" not in UNSHOWN:
                    yield from ((f"{name}:{line}", text) for line, text in sentences_in(node))


def sentences_in(tree):
    for node in _texts(tree):
        if not _SQL.search(text := _template(node)):
            for one in map(str.strip, _SENTENCE_END.split(text)):
                if _PROSE.search(re.sub(r"\{[^{}]*\}", "0", one)) and (one.endswith((".", "?")) or not _is_code(one)):
                    yield node.lineno, one


def _title(node):
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return getattr(node, "name", "")


def _is_code(text):
    """A pattern, a piece of SQL, or a list of words to look for."""
    return _CODE.search(text) or (re.fullmatch(r"(\w+ ){9,}\w+", text) and not re.search(r"\b(is|an?|the)\b", text))


def _texts(node):
    match node:
        case ast.Expr(value=ast.Constant()) | ast.Assert() | ast.keyword(arg="description" | "help" | "examples"):
            return
        case ast.Constant(value=str()):
            yield node
        case ast.JoinedStr():
            yield node
            for part in node.values:
                yield from _texts(part.value) if isinstance(part, ast.FormattedValue) else ()
        case _:
            is_code = isinstance(node, ast.Call) and _NOT_SAID.search(ast.unparse(node.func))
            for child in ast.iter_child_nodes(node):
                yield from () if is_code and child in node.args[:1] else _texts(child)


def _template(node):
    if isinstance(node, ast.Constant):
        return node.value
    text, names = "", []
    for part in node.values:
        if isinstance(part, ast.Constant):
            text += part.value
            continue
        names.append(name := _name(part.value))
        spec = ast.unparse(part.format_spec) if part.format_spec else ""
        kind = "!r" if part.conversion == ord("r") else ":," if re.search(r",|\df|%'", spec) else ""
        text += f"{{{name}{names.count(name) if names.count(name) > 1 else ''}{kind}}}"
    return text


def _name(node):
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name.strip("_").lower()
        case ast.Call(func=ast.Name(id="len")):
            return "count"
        case ast.Call(args=[inner, *_]) | ast.Call(func=ast.Attribute(value=inner)) | ast.Subscript(value=inner):
            return _name(inner)
        case ast.BinOp(left=inner) | ast.BoolOp(values=[inner, *_]):
            return _name(inner)
    return "x"
