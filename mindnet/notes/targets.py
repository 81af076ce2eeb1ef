"""What the inside of a link says."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from mindnet.model.note import Claim

_ALIAS_TYPE = re.compile(r"(?<!\S)@([\w-]+)")
_KEPT_ESCAPES = re.compile(r"%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)
_BACKSLASH_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class Target(NamedTuple):
    path: str
    subpath: str
    claims: tuple[Claim, ...]


def wikilink_target(inner: str) -> Target | None:
    """The text between `[[` and `]]`."""
    target, bar, display = inner.replace("\xa0", " ").partition("|")
    target = _trimmed(target)
    if bar and target[:4].lower() == "rel:":
        relation = target[4:].strip()
        return _split(_trimmed(display.partition("|")[0]), (("rel", relation),) if relation else ())
    return _split(target, tuple(("alias", word) for word in _ALIAS_TYPE.findall(display)) if "@" in display else ())


def markdown_target(destination: str) -> Target | None:
    """The destination of `[text](destination)`, unless it leads out of the vault."""
    if destination.startswith("<"):
        destination = destination[1:-1]
    if ":" in destination and not destination.startswith(("./", "../")):
        return None
    decoded = unquote(_KEPT_ESCAPES.sub("%25", _BACKSLASH_ESCAPE.sub(r"\1", destination)))
    return _split(decoded.replace("\xa0", " "), ())


def _trimmed(target: str) -> str:
    return target.strip().removesuffix("\\")


def _split(target: str, claims: tuple[Claim, ...]) -> Target | None:
    path, _, subpath = target.partition("#")
    path, subpath = path.strip(), subpath.strip()
    return Target(path, subpath, claims) if path or subpath else None
