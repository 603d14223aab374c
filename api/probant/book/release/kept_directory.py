"""A large book's counterparties and their index, kept in `cache/`: gathering them is a tenth of a cold `ask`."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from probant.book.release.directory import letters_of
from probant.book.release.manifest import BookEntry
from probant.book.release.name_index import CounterpartyColumns, Index
from probant.store.files import write_atomically

_KEPT_FROM_BYTES = 200_000
_LAYOUT = 1  # Raise it when the text or the index changes.


def kept_directory(
    cache: Path, entry: BookEntry, gather: Callable[[], str]
) -> tuple[CounterpartyColumns, Index | None]:
    """Only the last book asked about is kept, under the hashes of the files that it came from."""
    stamps = [stamp for name, stamp in entry.files.items() if name.startswith("dim_counterparties/")]
    if sum(stamp.size for stamp in stamps) < _KEPT_FROM_BYTES:
        return CounterpartyColumns(gather()), None
    path = cache / "directory" / _digest(repr((_LAYOUT, [stamp.sha256 for stamp in stamps])).encode())
    with suppress(OSError, ValueError):
        with path.open("rb") as file:
            digest, letters, text = file.readline(), file.readline(), file.read()
        if digest == f"{_digest(letters, text)}\n".encode():
            return CounterpartyColumns(text.decode()), Index(letters.decode().rstrip("\n").split(" "))
    people = CounterpartyColumns(gathered := gather())
    index = letters_of(people)
    with suppress(OSError):  # Such as a workspace that is read-only.
        path.parent.mkdir(parents=True, exist_ok=True)
        for earlier in path.parent.iterdir():
            earlier.unlink()
        line = " ".join(index.entries) + "\n"
        write_atomically(path, f"{_digest(line.encode(), gathered.encode())}\n{line}{gathered}")
    return people, index


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
