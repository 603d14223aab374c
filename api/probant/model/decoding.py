"""Bytes to text, for every file that a user gives."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator

from probant.model.errors import InputError

# As UTF-8 writes é, œ, € and ’. Windows-1252 decodes these too, into "Ã©".
_UTF_8_LETTER = re.compile(rb"\xc3[\x80-\xbf]|\xc5[\x92\x93]|\xe2\x82\xac|\xe2\x80[\x93\x99\xaf]")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class UndecodableError(InputError):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line} {fault}.", "Mend that line, or save the file again as UTF-8.")


def decode(data: bytes) -> str:
    return b"".join(as_utf8([data])).decode().removeprefix("\ufeff")


def as_utf8(blocks: Iterable[bytes], encoding: str | None = None, errors: str = "strict") -> Iterator[bytes]:
    """Unless it is named, the encoding is that of the first block that is not plain ASCII."""
    decoder = codecs.getincrementaldecoder(encoding)(errors) if encoding else None
    line, found = 1, ""
    try:
        for block in blocks:
            is_wide = line == 1 and (block.startswith(_WIDE_MARKS) or block[:16].count(0) > 5)
            start = json.detect_encoding(block) if is_wide else "utf-8"
            if not decoder and (start != "utf-8" or not block.isascii()):
                found = _encoding_of(block) if start.startswith("utf-8") else start
                decoder = codecs.getincrementaldecoder(found)(errors)
            if found == "cp1252" and errors == "strict":
                _check_unmixed(block, line)
            if decoder:
                text = decoder.decode(block)
                block = block if found == "utf_8" and (errors == "strict" or "\ufffd" not in text) else text.encode()
            yield block
            line += block.count(b"\n") or block.count(b"\r")
        yield decoder.decode(b"", final=True).encode() if decoder else b""
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding or found, "replace")
        fault = f"has a byte that is not {encoding or found.replace('_', '-')} text ({error.object[error.start]:#04x})"
        raise UndecodableError(line + (before.count("\n") or before.count("\r")), fault) from None
    except UnicodeError:
        raise UndecodableError(line, f"does not start as {encoding} text does") from None


def _encoding_of(block: bytes) -> str:
    """Windows-1252 fits nearly anything, so only where it alone does. Where none does, UTF-8 will name the byte."""
    from charset_normalizer import from_bytes

    fitting = from_bytes(block, cp_isolation=["utf_8", "cp1252"], threshold=100, preemptive_behaviour=False)
    return "cp1252" if [match.encoding for match in fitting] == ["cp1252"] else "utf_8"


def _check_unmixed(block: bytes, line: int) -> None:
    """Read either way, two files that were joined would spell one name in two ways."""
    if letter := _UTF_8_LETTER.search(block):
        valid = len(block.decode("utf-8", "replace").partition("\ufffd")[0].encode())
        here, other = (line + block.count(b"\n", 0, place) for place in (letter.start(), valid))
        if valid == len(block):
            raise UndecodableError(here, "is in UTF-8, and earlier lines are in Windows-1252")
        raise UndecodableError(other, f"has a byte that is not UTF-8 text, though line {here} is in UTF-8")
