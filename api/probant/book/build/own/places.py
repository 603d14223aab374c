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
    line = _line_of(error, path.read_text("utf-8", errors="replace").splitlines())
    return path.relative_to(project).as_posix() + (f", line {line}" if line else "")


def _line_of(error: str, lines: list[str]) -> int | None:
    if told := re.search(r"(?m)(?:^\s*|near )line (\d+)", error):  # Jinja and YAML count as the file does.
        return int(told[1])
    word = re.search(r"""(?:named|column|near|name) ['"]?([^\s'"]+)|'(\w+)' is undefined""", error)
    holders = [number for number, line in enumerate(lines, 1) if word and (word[1] or word[2]) in line]
    if (shown := _SQL_LINE.search(error + "\n")) and lines:
        sql = re.sub(r'"\w+"\."\w+"\."(\w+)"', r"{{ ref('\1') }}", shown[1].strip())
        likeness = [SequenceMatcher(None, sql, line.strip()).ratio() for line in lines]
        if max(likeness) >= _LIKE_ENOUGH:
            return likeness.index(max(likeness)) + 1
    return holders[0] if holders else None
