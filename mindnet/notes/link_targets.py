"""Parses the target of a wikilink or a Markdown link into a path, a subpath and any edge type."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import ESCAPABLE
from mindnet.model.note import LinkForm, TypeLabel

_ALIAS_TYPE = lazy_pattern(r"(?<!\S)@([\w-]+)")
_KEPT_ESCAPES = lazy_pattern(r"%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)
_BACKSLASH_ESCAPE = lazy_pattern(rf"\\({ESCAPABLE})")
# It also matches an address with stray text before it, which is not a path either.
_WEB_ADDRESS = lazy_pattern(r"//|[A-Za-z][A-Za-z0-9+.-]*+:|[^/#?:]*+://")


class Target(NamedTuple):
    path: str
    subpath: str
    type_labels: tuple[TypeLabel, ...]
    form: LinkForm = "wikilink"
    fallback: tuple[str, str] | None = None


def wikilink_target(inner: str) -> Target | None:
    """Parses the text between `[[` and `]]`. Returns None if it names nothing."""
    target, bar, display = inner.replace("\xa0", " ").partition("|")
    target = _trimmed(target)
    if bar and target[:4].lower() == "rel:":
        relation = target[4:].strip()
        return _split(_trimmed(display.partition("|")[0]), (("rel", relation),) if relation else ())
    return _split(target, tuple(("alias", word) for word in _ALIAS_TYPE.findall(display)) if "@" in display else ())


def markdown_target(destination: str) -> Target | None:
    """Parses the destination of `[text](destination)` as Obsidian does. Returns None for a web address."""
    if ":" in destination and not destination.startswith(("./", "../")):
        return None
    decoded = unquote(_KEPT_ESCAPES.sub("%25", _BACKSLASH_ESCAPE.sub(r"\1", destination)))
    return _split(decoded.replace("\xa0", " "), (), "inline")


def github_target(destination: str, form: LinkForm) -> Target | None:
    """Parses a link's destination as a URL, as GitHub does. Returns None for a web address."""
    if is_web_address(destination):
        return None
    unescaped = destination
    if "\\" in destination or ";" in destination:
        # Imported late, since a warm run checks the links that it suggests here and must not load the parser.
        from markdown_it.common.utils import unescapeAll

        unescaped = unescapeAll(destination)
    address, _, fragment = unescaped.partition("#")
    path, subpath = unquote(address.partition("?")[0]).strip(), unquote(fragment).strip()
    obsidian = markdown_target(destination)
    fallback = obsidian and (obsidian.path, obsidian.subpath)
    return (
        Target(path, subpath, (), form, None if fallback == (path, subpath) else fallback) if path or subpath else None
    )


def is_web_address(destination: str) -> bool:
    return _WEB_ADDRESS.match(destination.lstrip()) is not None


def _trimmed(target: str) -> str:
    return target.strip().removesuffix("\\")


def _split(target: str, type_labels: tuple[TypeLabel, ...], form: LinkForm = "wikilink") -> Target | None:
    path, _, subpath = target.partition("#")
    path, subpath = path.strip(), subpath.strip()
    return Target(path, subpath, type_labels, form) if path or subpath else None
