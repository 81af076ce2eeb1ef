"""A buffer that the editor has open."""

import re
from dataclasses import dataclass

from lsprotocol import types

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Document:
    uri: str
    # The path in its vault, or empty if it is in none.
    path: str
    language: str
    version: int
    text: str
    # The diagnostics that were last sent, with the version that they were for.
    published: tuple[int, list[types.Diagnostic]] | None = None


def as_bytes(text: str) -> bytes:
    """Encodes a buffer as UTF-8. A lone surrogate becomes U+FFFD, which keeps every column in place."""
    return _LONE_SURROGATE.sub("\ufffd", text).encode()
