"""Recognises the word or link that is being typed at the cursor, from the note's text alone."""

import re
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.names import as_name
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.notes.reader import body_blocks

# Nothing that can be completed is longer, and a line may be of any length.
_LONGEST = 300

_WIKILINK = re.compile(r"\[\[(?P<rel>rel:[^\[\]|]*\|)?(?P<text>[^\[\]|]*)$", re.IGNORECASE)
_WIKILINK_REST = re.compile(r"(?P<text>[^\[\]|#]*?)(?P<more>(?:#|\\?\|)[^\[\]]*)?\]\]")
_MARKDOWN_LINK = re.compile(r"\[(?P<shown>[^\[\]]*)\]\((?P<text>[^\s()<>:]*)$")
_MARKDOWN_LINK_REST = re.compile(r"(?P<text>[^\s()#]*)(?P<more>#[^\s()]*)?\)")
_REL = re.compile(r"\[\[rel:(?P<text>[\w-]*)$", re.IGNORECASE)
_CALLOUT = re.compile(r">\s*\[!edge[^\[\]]*\][+-]?\s+(?P<text>[\w-]*)$", re.IGNORECASE)
_SECTION = re.compile(r">\s*\[!section[^\[\]]*\][+-]?\s+(?:[^,]*,\s*)*(?P<text>[\w-]*)$", re.IGNORECASE)
_TYPE_FIELD = re.compile(r"^[\s>*+-]*type::\s+(?P<text>[\w-]*)$", re.IGNORECASE)
_STATUS_LINE = re.compile(r"^[\s>|*_+-]*status[*_]*\s*[:|][*_]*\s+(?P<text>[\w-]*)$", re.IGNORECASE)
_STATUS_HEADING = re.compile(r"#+\s+status\s*", re.IGNORECASE)
_LINE_START = re.compile(r"^[\s>]*(?:[*+-]\s+)?(?P<text>[\w-]*)$")
_KEY = re.compile(r"^(?P<text>\w[\w-]*)$")
_VALUE = re.compile(r"""^(?P<key>\w+)\s*:\s+(?:\[(?:[^\[\]]*,)?\s*)?["']?(?P<text>[\w-]*)$""")
_ITEM = re.compile(r"""^\s*-\s+["']?(?P<text>[\w-]*)$""")
_WORD_REST = re.compile(r"[\w-]*")

WordKind: TypeAlias = Literal["edge_type", "field", "type", "status", "record_status"]
_VALUES: dict[str, WordKind] = {"type": "type", "status": "status"}


class TypedWord(NamedTuple):
    """The edge type, node type or status that is being typed at the cursor.

    The kind `field` is the first word of a line, which may become an inline field's key or be ordinary prose.
    """

    kind: WordKind
    text: str
    # The columns of the whole word, and the missing text that has to follow it, such as ": ".
    start: int
    end: int
    closer: str
    # The line without the half-typed part.
    without: str


class TypedLink(NamedTuple):
    """The wikilink or Markdown link being typed. `start`, `end`, `closer` and `without` are as in `TypedWord`."""

    is_markdown: bool
    # The note's name once a `#` follows it. `text` is then the typed part of the heading, else of the name.
    note: str | None
    text: str
    start: int
    end: int
    closer: str
    without: str
    # The columns of the whole link, or None if more than its target is written.
    whole: tuple[int, int] | None
    # The line with a finished link in this one's place, so that the parser can tell its edge type, and its column.
    finished: str
    column: int


def typed_at(lines: list[str], line: int, column: int) -> TypedWord | TypedLink | None:
    is_property = 1 < line < frontmatter_length(lines)
    text = lines[line - 1]
    start = max(column - _LONGEST, 0)
    if found := _REL.search(text, start, column):
        return _word("edge_type", found, "|", text[: found.start()])
    if found := _WIKILINK.search(text, start, column) or _MARKDOWN_LINK.search(text, start, column):
        return _link(found, is_property=is_property)
    if column > _LONGEST:
        return None
    if is_property:
        return _in_properties(lines, line, column)
    word = _record_status(lines, line, column) or _in_body(text, column)
    # A blank line is in no block.
    filled = with_line(lines, line, text if text.strip() else "x")
    return word if word and any(run.start < line <= run.end for run in body_blocks(filled)) else None


def _record_status(lines: list[str], line: int, column: int) -> TypedWord | None:
    """Returns the word that is typed after `Status:`, or on the first line under a heading "Status"."""
    text = lines[line - 1]
    above = next((earlier for earlier in reversed(lines[: line - 1]) if earlier.strip()), "")
    found = (_LINE_START if _STATUS_HEADING.fullmatch(above) else _STATUS_LINE).search(text, 0, column)
    return found and _word("record_status", found, "", text[: found.start("text")])


def _in_body(text: str, column: int) -> TypedWord | None:
    if found := _CALLOUT.search(text, 0, column):
        return _word("edge_type", found, ": ", "")
    if found := _SECTION.search(text, 0, column) or _TYPE_FIELD.search(text, 0, column):
        return _word("type", found, "", text[: found.start("text")])
    if found := _LINE_START.search(text, 0, column):
        word = _word("field", found, ":: ", "")
        is_alone = not text[word.end :].strip()
        return word._replace(kind="edge_type") if text.startswith("::", word.end) else word if is_alone else None
    return None


def _in_properties(lines: list[str], line: int, column: int) -> TypedWord | None:
    text = lines[line - 1]
    if found := _KEY.search(text, 0, column):
        return _word("edge_type", found, ": ", "")
    if found := _VALUE.search(text, 0, column):
        key = found["key"]
    elif found := _ITEM.search(text, 0, column):
        above = (earlier for earlier in reversed(lines[:line]) if earlier.strip()[:1] not in ("", "-", "#"))
        key = next(above, "").partition(":")[0]
    else:
        return None
    kind = _VALUES.get(as_name(key))
    return _word(kind, found, "", "") if kind else None


def _word(kind: WordKind, found: re.Match[str], closer: str, without: str) -> TypedWord:
    line = found.string
    rest = _WORD_REST.match(line, found.end())
    end = rest.end() if rest else found.end()
    is_followed = line[end:].lstrip("] \t") != ""
    return TypedWord(kind, found["text"], found.start("text"), end, "" if is_followed else closer, without)


def _link(found: re.Match[str], *, is_property: bool) -> TypedLink:
    line, is_markdown, cursor = found.string, found.re is _MARKDOWN_LINK, found.end()
    rest = (_MARKDOWN_LINK_REST if is_markdown else _WIKILINK_REST).match(line, cursor, cursor + _LONGEST)
    before, after = line[: found.start()], line[rest.end() if rest else cursor :]
    closer = "" if rest else ")" if is_markdown else "]]"
    quote = before[-1] if is_property and before[-1:] in ('"', "'") and not after.strip() else ""
    rel = "" if is_markdown else found["rel"] or ""
    note, mark, text = found["text"].partition("#")
    is_bare = not (rel or (rest and rest["more"]) or (is_markdown and found["shown"]) or before.endswith("!"))
    return TypedLink(
        is_markdown=is_markdown,
        note=note if mark else None,
        text=text if mark else note,
        start=cursor - len(text if mark else note),
        end=rest.end("text") if rest else cursor,
        closer=closer + quote,
        without="" if is_property else before + after,
        whole=(found.start(), len(line) - len(after)) if is_bare else None,
        finished=f"{before}[[{rel}x]]{quote}{after}",
        column=found.start(),
    )


def with_line(lines: list[str], line: int, text: str) -> str:
    """Returns the note's text with one line replaced."""
    return "\n".join([*lines[: line - 1], text, *lines[line:]])
