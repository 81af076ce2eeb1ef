"""Decodes UTF-8 and UTF-16 files to text with LF line ends."""

import codecs
import re
from typing import NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.model.limits import MAX_FILE_BYTES

_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Unreadable(Exception):
    """Raised when a file cannot be read. The message says why, and the caller adds the file's name."""


class Decoded(NamedTuple):
    text: str
    first_bad_line: int | None


def os_error_text(problem: OSError) -> str:
    return (problem.strerror or str(problem)).lower()


def detect_encoding(data: bytes) -> tuple[bytes, str]:
    """Returns the byte-order mark, if there is one, and the encoding that it names. The default is UTF-8."""
    return next(((bom, name) for bom, name in _BOMS.items() if data.startswith(bom)), (b"", "utf-8"))


def decode(data: bytes) -> Decoded:
    """Returns the text with LF line ends and U+FFFD for invalid bytes, and the first line that has such a byte.

    Raises Unreadable for binary data.
    """
    bom, encoding = detect_encoding(data)
    body = data[len(bom) :]
    first_bad_line = None
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as problem:
        first_bad_line = with_lf(body[: problem.start].decode(encoding, "replace")).count("\n") + 1
        # One replacement for each bad byte, so that columns agree with those that edits use.
        text = body.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")
        text = re.sub("[\udc80-\udcff]", "\ufffd", text)
    if "\0" in text:
        raise Unreadable("it is binary, or UTF-16 without a byte-order mark")
    return Decoded(with_lf(text), first_bad_line)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def refuse_past_limit(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")


def configuration_text(data: bytes, shown_as: str) -> str:
    """Decodes a settings or dictionary file. Invalid bytes are an error here, since the file affects every result."""
    text, bad_line = decode(data)
    if bad_line:
        raise MindnetError(f"{shown_as}:{bad_line}: this line is not valid UTF-8. Save the file as UTF-8.")
    return text


def well_formed(text: str) -> str:
    """Joins surrogate pairs, and replaces a lone surrogate with U+FFFD. JSON and file names can hold either."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
