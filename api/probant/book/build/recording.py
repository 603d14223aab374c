"""What dbt sent in one run, as steps: one for each seed, model and test, with what it reads."""

import gzip
import hashlib
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

FILE = "compiled.json.gz"
# Compiling and planning take one core, so the other runs a query meanwhile. More would only share the memory.
STEPS_AT_ONCE = 2
LATE_SOURCES = {"counterparties", "names", "candidates", "ledger_entries", "ledger_keys"}  # They wait for the names.
_NODE = re.compile(r'(?:"node_id": "\w+\.\w+\.|\A\s*COPY "memory"\."main"\.")(\w+)')  # A seed's COPY has no id.
_RELATION = re.compile(r'"memory"\."main"\."(\w+)"')
SOURCE = re.compile(r"'raw/(\w+)")

Statement = list[Any]  # Its SQL, its parameters, and the digest of its answer if it is a question.


@dataclass
class Step:
    statements: list[Statement] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)  # Other steps.
    sources: set[str] = field(default_factory=set)
    is_mart: bool = False
    is_test: bool = False


@dataclass
class Recording:
    settings: dict[str, Any]
    opening: list[Statement]  # The questions whose answers shaped the SQL. They read no step.
    steps: dict[str, Step]  # Each after those that it reads.

    @classmethod
    def read(cls, path: Path) -> Self:
        settings, statements = json.loads(gzip.decompress(path.read_bytes()))
        opening, steps = [], defaultdict[str, Step](Step)
        for statement in statements:
            sql, _, answer = statement
            name = found[1] if (found := _NODE.search(sql)) else ""
            relations = set(_RELATION.findall(sql))
            if not name or (answer and not relations):
                opening.append(statement)
                continue
            step = steps[name]
            step.statements.append(statement)
            step.reads |= relations & steps.keys() - {name}
            step.sources |= set(SOURCE.findall(sql))
            step.is_mart |= f" to 'marts/{name}'" in sql
            step.is_test |= bool(answer)
        return cls(settings, opening, dict(steps))

    def recipes(self, sources: dict[str, str], salt: str) -> dict[str, str]:
        """For each mart, a digest of all the SQL and the sources that go into it. `sources` has a digest of each."""
        found: dict[str, str] = {}
        for name, step in self.steps.items():
            facts = [salt, step.statements, [found[one] for one in sorted(step.reads)]]
            facts.append([sources[one] for one in sorted(step.sources)])
            found[name] = hashlib.sha256(repr(facts).encode()).hexdigest()[:20]
        return {name: recipe for name, recipe in found.items() if self.steps[name].is_mart}

    def needed(self, made: set[str]) -> dict[str, Step]:
        """Every test, and the steps that lead to them or to a mart. Of one that is `made`, only its view is left."""
        wanted = {name for name, step in self.steps.items() if step.is_mart or step.is_test}
        for name, step in reversed(self.steps.items()):
            if name in wanted and name not in made:
                wanted |= step.reads
        options = "hive_partitioning = false, union_by_name = true"
        view = f"create view {{0}} as from read_parquet('marts/{{0}}/**/*.parquet', {options})"
        return {
            name: Step([[view.format(name), None, None]]) if name in made else step
            for name, step in self.steps.items()
            if name in wanted
        }


def digest_of_answer(description: list[Any], rows: list[Any]) -> str:
    return hashlib.sha256(repr(([column[0] for column in description], rows)).encode()).hexdigest()[:16]


def save(path: Path, settings: dict[str, Any], statements: list[Statement]) -> None:
    path.write_bytes(gzip.compress(json.dumps([settings, statements]).encode(), compresslevel=1))
