"""A text file, as chunks of whole lines in UTF-8."""

import codecs
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from probant.intake.formats import bounds
from probant.model.decoding import UndecodableError, as_utf8
from probant.model.errors import InputError

_FIRST_CHUNK_BYTES = 2**18  # Small, because titles send it down the slow path.
_CHUNK_BYTES = 2**22
_CONTROLS = re.compile(b"[\x01-\x08\x0e-\x19]")


@dataclass
class Text:
    path: Path
    encoding: str | None
    errors: str = "strict"
    ends_within_a_line: bool = False  # Known once its chunks were read.

    @functools.cached_property
    def start(self) -> str:
        start = next(Text(self.path, self.encoding, "replace")._utf8())
        if len(_CONTROLS.findall(start)) + start.rstrip(b"\0").count(0) > len(start) // 50:
            raise _binary()
        return start.decode()

    def chunks(self) -> Iterator[bytes]:
        """Each ends with its last line's end."""
        rest = b""
        for data in self._utf8():
            data = rest + data
            # A final carriage return may be the first half of a line end.
            cut = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
            if len(rest := data[cut:]) > bounds.MAX_LINE_BYTES:
                raise _binary() if b"\0" in rest else _line_too_long()
            if cut:
                yield data[:cut]
        if last := rest.rstrip(b"\x1a\0\r"):
            self.ends_within_a_line = not rest.rstrip(b"\0").endswith((b"\r", b"\x1a"))
            yield last + b"\n"

    def whole(self) -> str:
        """For the formats that cannot be read line by line."""
        if self.path.stat().st_size > bounds.MAX_WORKBOOK_BYTES:
            raise bounds.too_large("it", bounds.MAX_WORKBOOK_BYTES)
        return b"".join(self._utf8()).decode().lstrip("\ufeff")

    def lines_from(self, line: int) -> Iterator[str]:
        skip = line - 1
        for chunk in self.chunks():
            if (count := count_lines(chunk)) > skip:
                yield from (one.decode() for one in chunk.splitlines(keepends=True)[skip:])
            skip = max(0, skip - count)

    def _utf8(self) -> Iterator[bytes]:
        blocks = as_utf8(self._bytes(), self.encoding, self.errors)
        try:
            yield next(blocks).removeprefix(codecs.BOM_UTF8)
            yield from blocks
        except UndecodableError as error:
            raise InputError(error.cause, f"{error.next_step} --encoding names another encoding.") from None

    def _bytes(self) -> Iterator[bytes]:
        size = _FIRST_CHUNK_BYTES
        with self.path.open("rb") as file:
            while data := file.read(size):
                # A block that ends within a character would not pass for UTF-8.
                while data[-1] > 0x7F and len(data) < size + 2**16 and (more := file.read(1024)):
                    data += more
                yield data
                size = _CHUNK_BYTES


def count_lines(chunk: bytes) -> int:
    codes = np.frombuffer(chunk, np.uint8)  # Several times quicker than `bytes.count`.
    ends = codes == ord("\n")
    if b"\r" in chunk:
        ends |= (codes == ord("\r")) & ~np.append(ends[1:], False)
    return int(np.count_nonzero(ends))


def _binary() -> InputError:
    return InputError(
        "it is a binary file of no known format.",
        "Save it as CSV, xlsx, xls, ods, Parquet or JSON Lines. If it is text, pass --encoding.",
    )


def _line_too_long() -> InputError:
    cause = f"it has a line of more than {bounds.MAX_LINE_BYTES // 2**20} MB, which is the limit."
    return InputError(cause, "Save it with one row per line.")
