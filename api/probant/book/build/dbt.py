"""Running dbt in a process of its own."""

import hashlib
import os
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import platformdirs

from probant.book.build import recording
from probant.book.build.own.places import place_of
from probant.book.build.spark import spark_environment, spark_failure
from probant.book.duck import FULL_DISK
from probant.book.project import DBT_PROJECT
from probant.model.errors import CheckFailedError, InputError
from probant.model.policy import Policy

_STARTED = re.compile(r"(\d+) of (\d+) START (?:sql \w+ model |seed file )?(?:\w+\.)?(.+?) \.")
_AFTER_THE_ERROR = re.compile(r"Traceback|\n\s*(?:compiled code at|Done\. PASS|\d+ of \d+ |Finished|Failing fast)")
_PARSED = "partial_parse.msgpack"
_COMPILED_KEPT = 64


class Part(NamedTuple):
    """What to run of the bank's own project: its rules, with our models, or all else, on our results."""

    name: Literal["rules", "own"]
    project: Path  # A copy.
    original: Path


@contextmanager
def starting_dbt(
    folder: Path, policy: Policy, target: str | None, variables: dict[str, str] | None = None, part: Part | None = None
) -> Iterator["subprocess.Popen[str]"]:
    """Start `dbt build` on the sources in `folder`/raw. It waits for `finish_dbt`.

    Paths in its environment are relative to `folder`, since dbt and DuckDB read some characters of a path as syntax.
    """
    variables = variables or {}
    environment = os.environ | variables
    for_spark = spark_environment(folder) if target == "spark" else {}
    (folder / "target").mkdir()
    (folder / "marts").mkdir()
    with suppress(OSError):
        shutil.copyfile(_parse_cache(target, part), folder / "target" / _PARSED)
    arguments = [
        part.name if part else "",
        *("--project-dir", part.project if part else DBT_PROJECT, "--profile", "probant"),
        *("--profiles-dir", DBT_PROJECT if part else environment.get("DBT_PROFILES_DIR", DBT_PROJECT)),
        *("--target-path", folder / "target", "--log-path", folder / "logs", "--log-level-file", "none"),
        *("--write-json" if part and part.name == "own" else "--no-write-json", "--no-use-colors"),
        *(("--target", target) if target else ()),
    ]
    settings = {
        "PROBANT_RAW": "raw",
        "PROBANT_FOLDER": str(folder),  # Spark writes only to a whole path.
        "PROBANT_DB": ":memory:",
        "PROBANT_MARTS": "parquet",
        "PROBANT_MEMORY": f"{policy.build.memory_limit_mb}MB",
    }
    if part:  # Its models may name its files.
        settings["PROBANT_SEARCH_PATH"] = f".,{os.path.relpath(part.project, folder)}"
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "probant.book.build.dbt_process", *map(str, arguments)],
        cwd=folder,
        env=environment | settings | variables | for_spark,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def start_early(process: "subprocess.Popen[str]") -> None:
    """Before the last sources are there. Only the `recording` target knows to wait for them."""
    assert process.stdin
    with suppress(BrokenPipeError):
        print(file=process.stdin, flush=True)


def finish_dbt(
    process: "subprocess.Popen[str]",
    folder: Path,
    log: Path,
    progress: Callable[[str], None],
    target: str | None,
    options: str = "",
    part: Part | None = None,
) -> None:
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(f"{options}\n")
    output = _follow(process, log, progress)
    if process.wait():
        raise _failure(output, log, part)
    _keep(folder / "target" / _PARSED, _parse_cache(target, part))


def rerun_compiled(folder: Path, log: Path, progress: Callable[[str], None]) -> bool:
    """Whether it made the marts. If not, whatever the cause, dbt is to run and to say what is wrong."""
    command = [sys.executable, "-P", "-m", "probant.book.build.rerun_process"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
    ) as process:
        try:
            _follow(process, log, progress)
            if not process.wait():
                return True
        finally:
            process.kill()
    shutil.rmtree(folder / "marts")
    return False


def keep_compiled(folder: Path, compiled: Path) -> None:
    _keep(folder / recording.FILE, compiled)
    with suppress(OSError):
        for old in sorted(compiled.parent.glob("*.gz"), key=os.path.getmtime)[:-_COMPILED_KEPT]:
            old.unlink()


def _follow(process: "subprocess.Popen[str]", log: Path, progress: Callable[[str], None]) -> str:
    """All that it prints, which the log gets too."""
    assert process.stdout
    lines = []
    for line in process.stdout:
        lines.append(line)
        if started := _STARTED.search(line):
            progress(f"dbt {started[1]}/{started[2]} {started[3]}")
    with suppress(OSError):
        log.write_text("".join(lines), "utf-8")
    return "".join(lines)


def _keep(file: Path, cache: Path) -> None:
    """A cache that cannot be written only costs time."""
    with suppress(OSError):
        cache.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.copyfile(file, cache.with_suffix(f".{secrets.token_hex(4)}"))).replace(cache)


def _parse_cache(target: str | None, part: Part | None) -> Path:
    """The parsed project, shared by a user's workspaces. It holds none of their data, and dbt checks it itself."""
    if part:
        return part.project.with_name(f"parsed-{part.name}.msgpack")
    project = hashlib.sha256(f"{DBT_PROJECT}:{sys.prefix}:{target}".encode()).hexdigest()[:16]
    return platformdirs.user_cache_path("probant") / f"dbt-{project}.msgpack"


def _failure(output: str, log: Path, part: Part | None) -> CheckFailedError | InputError:
    unchanged = f"Nothing was published, and the last release still stands. dbt's output is in {log}."
    if FULL_DISK.search(output):
        return InputError("The disk is full.", f"Free some space and build again. {unchanged}")
    if "Out of Memory" in output:
        return InputError("The build ran out of memory.", f"Raise memory_limit_mb under [build]. {unchanged}")
    if failure := spark_failure(output, unchanged):
        return failure
    if target := re.search(r"does not have a target named '.*", output):
        return InputError(f"The dbt profile {target[0]}", "Name one of its targets, or leave --target out.")
    output = re.sub(r"(?m)^\d\d:\d\d:\d\d  ", "", output)
    summary = re.search(r"(Failure in|\w+ Error in|Encountered an error).*(\n.*){0,14}", output)
    details = _AFTER_THE_ERROR.split(summary[0] if summary else output[-600:])[0]
    details = re.sub(r"\n\s*\n", "\n", details).strip()
    if refused := re.search(r"Compilation Error in operation probant-on-run-start.*\n(.*)", details):
        details = refused[1].strip()
    if part and (place := place_of(details, part.project)):
        return CheckFailedError(f"dbt failed at {part.original / place}.\n{details}", unchanged)
    return CheckFailedError(f"dbt failed. {details}", unchanged)
