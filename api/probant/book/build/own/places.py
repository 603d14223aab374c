"""Finding the file and line that an error of dbt's is about. dbt counts the lines of the SQL that it compiled."""

import re
from difflib import SequenceMatcher
from pathlib import Path

_FILE = re.compile(r"\(([^()\n]+\.(?:sql|ya?ml|csv|py))\)|Error reading \w+: (.+?\.ya?ml)")
_SQL_LINE = re.compile(r"LINE \d+: (?:\.\.\.)?(.+?)(?:\.\.\.)?\n")
_LIKE_ENOUGH = 0.6


def place_of(error: str, project: Path) -> str | None:
    """As `models/a.sql, line 3`."""
    named = (project / folder / (sql or yml) for sql, yml in _FILE.findall(error) for folder in ("", "models", "seeds"))
    if not (path := next((one for one in named if one.is_file()), None)):
        return None
    # A unit test is the first to run its model, and a model may fail in a macro.
    suspects = [path] if path.suffix == ".sql" else sorted(project.glob("models/**/*.sql"))
    path, line = _line_shown(error, [*suspects, *project.glob("macros/**/*.sql")]) or (path, _line_told(error, path))
    return path.relative_to(project).as_posix() + (f", line {line}" if line else "")


def _line_shown(error: str, paths: list[Path]) -> tuple[Path, int] | None:
    """The line that is most like the one which DuckDB quotes."""
    if not (shown := _SQL_LINE.search(error + "\n")):
        return None
    sql = re.sub(r'"\w+"\."\w+"\."(\w+)"', r"{{ ref('\1') }}", shown[1].strip())
    lines = [(SequenceMatcher(None, sql, line).ratio(), path, n) for path in paths for n, line in _lines(path)]
    likeness, path, number = max(lines, key=lambda one: one[0], default=(0.0, Path(), 0))
    return (path, number) if likeness >= _LIKE_ENOUGH else None


def _line_told(error: str, path: Path) -> int | None:
    if told := re.search(r"(?m)(?:^\s*|near )line (\d+)", error):  # Jinja and YAML count as the file does.
        return int(told[1])
    word = re.search(r"""(?:named|column|near|name) ['"]([^\s'"]+)|'(\w+)' is undefined|in unit_test (\w+)""", error)
    return next((number for number, line in _lines(path) if word and (word[1] or word[2] or word[3]) in line), None)


def _lines(path: Path) -> list[tuple[int, str]]:
    return list(enumerate(map(str.strip, path.read_text("utf-8", errors="replace").splitlines()), 1))
