"""The last matching of each date's names, kept in the cache: most edits leave every name as it was."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from probant.book.build.inputs import BookInputs, rules_digest

Tables = dict[str, pa.Table]
_NAMES = ("counterparties", "names", "candidates")


def kept_or_matched(book: BookInputs, facts: object, match: Callable[[], Tables], *, anew: bool) -> Tables:
    """`facts` are all that `match` rests on. A cache that cannot be read or written only costs time."""
    digest = hashlib.sha256(repr((rules_digest(), facts)).encode()).hexdigest()[:20]
    folder = book.workspace.cache / "names" / str(book.date) / digest
    if not anew:
        with suppress(OSError, pa.ArrowException):
            return {name: pq.ParquetFile(folder / name, page_checksum_verification=True).read() for name in _NAMES}
    tables = match()
    with suppress(OSError):
        shutil.rmtree(folder.parent, ignore_errors=True)
        folder.parent.mkdir(parents=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        for name in _NAMES:
            pq.write_table(tables[name], draft / name, write_page_checksum=True)
        draft.rename(folder)
    return tables
