"""One answer with all that it rests on, as a zip that an auditor can check without Probant."""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

from probant.book.release.registry import read_manifest
from probant.book.release.release import Release
from probant.book.spreadsheets import csv_line
from probant.intake.deliveries.originals import original_file
from probant.model.answer import Answer
from probant.model.errors import CheckFailedError
from probant.service import Service
from probant.store import answers, audit
from probant.workflows.reporting.sources import deliveries_under, policy_text

FORMAT = 1
_ENCLOSED = Path(__file__).with_name("enclosed")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


class _Archive:
    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self._zipped = zipped
        self.hashes: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self._zipped.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.hashes[name] = digest.hexdigest()

    def add_text(self, name: str, text: str) -> None:
        self.add(name, [text.encode("utf-8", "backslashreplace")])

    def add_json(self, name: str, content: object) -> None:
        self.add_text(name, json.dumps(content, ensure_ascii=False, indent=2, default=str) + "\n")


def write_audit_file(service: Service, answer_id: str, out: BinaryIO, user: str) -> None:
    """Raw files hold every client's rows, so the export is itself on the record."""
    answer = service.answer(answer_id)
    release = service.release(answer.release) if answer.release else None  # Quoted documents rest on none.
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zipped:
        archive = _Archive(zipped)
        for name in ("README.txt", "verify.py"):
            archive.add(name, [(_ENCLOSED / name).read_bytes()])
        archive.add_json("answer.json", answer.as_json())
        archive.add_json("audit.json", {"format": FORMAT, "entries": _entries(service, answer)})
        if release:
            _add_release(archive, release, _dates_read(answer, release))
        if answer.figures:
            archive.add_json("queries.json", [query._asdict() for query in service.queries(answer.id)])
        for index in range(len(answer.figures)):
            _add_evidence(archive, service, answer.id, index)
        archive.add_text("SHA256SUMS", "".join(f"{digest}  {name}\n" for name, digest in archive.hashes.items()))
    audit.record(service.store, "audit_export", user, {"sha256sums": archive.hashes["SHA256SUMS"]}, ref=answer.id)


def _add_release(archive: _Archive, release: Release, days: list[date]) -> None:
    for day in days:
        release.check_files(day, thorough=True)
    # As it was built, so that its hashes are those of the build's entry even if it has been upgraded since.
    archive.add_json("release.json", read_manifest(release.workspace, release.id).model_dump(mode="json"))
    archive.add_text("policy.json", policy_text(release.manifest))
    if own := release.manifest.own:
        archive.add("dbt-code.zip", iter([own.code_in(release.workspace.releases).read_bytes()]))
    archive.add_json("raw/files.json", list(_add_raw_files(archive, release, days)))


def _dates_read(answer: Answer, release: Release) -> list[date]:
    if answer.date is None:
        return []
    plan, earlier = answer.plan or {}, [day for day in release.dates if day < answer.date]
    since = [day for day in earlier if plan.get("since") in (None, str(day))][-1:]
    return [*since, answer.date] if plan.get("intent") == "change" else [answer.date]


def _entries(service: Service, answer: Answer) -> list[dict[str, Any]]:
    """The answer's own entry, its release's build, and the sign-offs of its date."""
    with service.store.read() as connection:
        about = ((answers.KIND, answer.id), ("build", answer.release), ("signoff", answer.date and str(answer.date)))
        return [entry._asdict() for kind, ref in about if ref for entry in audit.find(connection, kind, ref=ref)]


def _add_raw_files(archive: _Archive, release: Release, days: list[date]) -> Iterator[dict[str, object]]:
    for delivery in deliveries_under(release, days) if days else []:
        for part in {part.sha256: part for part in delivery.parts}.values():
            plain_name = re.sub(r"[^\w. -]", "_", part.file).strip(". ") or "file"
            name = f"raw/{part.sha256[:12]}/{plain_name}"
            if name not in archive.hashes:
                with original_file(release.workspace, delivery, part.part_no).open("rb") as file:
                    archive.add(name, iter(lambda: file.read(2**20), b""))
            if archive.hashes[name] != part.sha256:
                raise CheckFailedError(f"The kept copy of {part.file} is not what was loaded.", "Restore it.")
            about = delivery.model_dump(mode="json", include={"kind", "source", "date", "loaded_at", "loaded_by"})
            yield {"path": name, "file": part.file, "sha256": part.sha256, **about}


def _add_evidence(archive: _Archive, service: Service, answer_id: str, index: int) -> None:
    left_out: list[dict[str, Any]] = []

    def rows() -> Iterator[dict[str, Any]]:
        for page in service.whole_evidence(answer_id, index):
            left_out.extend(page.left_out)
            yield from page.rows

    archive.add(f"evidence/{index}.csv", _as_csv(rows()))
    if left_out:
        archive.add(f"evidence/{index}-doubtful.csv", _as_csv(left_out))


def _as_csv(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for number, row in enumerate(rows):
        lines = ("" if number else csv_line(row)) + csv_line(map(_cell, row.values()))
        yield lines.encode("utf-8", "backslashreplace")


def _cell(value: object) -> object:
    """Evidence gives amounts as text, and a negative one must not be guarded as if it were a formula."""
    if isinstance(value, list):
        return ",".join(map(str, value))
    return Decimal(value) if isinstance(value, str) and _NEGATIVE.fullmatch(value) else value
