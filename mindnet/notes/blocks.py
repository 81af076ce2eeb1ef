"""The runs of text in a note's body, found by markdown-it-py. Code blocks are left out."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mindnet.model.limits import MAX_NESTING
from mindnet.notes.block_rules import ADMONITION, admonition, end_of_rescanning, math_block, shortcut

_TABLE_RULE = re.compile(r"\n[ \t>:-]*+\|[ \t|:-]*+(?:\n|$)")
_UNDERLINE = re.compile(r"[^\n]\n {0,3}(?:=++|-++)[ \t]*+(?:\n|$)")
# The marks of the quotes and lists that a line stands in.
LINE_PREFIX = re.compile(r"(?:[ \t]*+(?:>|[-+*](?=[ \t])|\d{1,9}[.)](?=[ \t])))*+[ \t]*+")
_FOOTNOTE = re.compile(r" {0,3}\[\^[^\]\s]+\]:")
# Option-Space slips in after the `#` of a heading on many keyboards.
_ODD_SPACE_IN_HEADING = re.compile(r"^([ >]*+#{1,6}+)[\xa0\u202f\u3000]", re.MULTILINE)
_CONTAINERS = ("blockquote_open", "list_item_open", "admonition_open")


class TooDeep(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


class TextBlock(NamedTuple):
    """Lines that inline markup can span. They count from 0, and `end` is the first line after them."""

    start: int
    end: int
    # The quotes around it, outermost first, each as a number of its own and its first line.
    quotes: tuple[tuple[int, int], ...]
    # The level and text, for a heading that stands in no quote or list.
    heading: tuple[int, str] | None = None
    # An inner paragraph stands in a quote or a list. HTML holds no links.
    kind: Literal["paragraph", "inner paragraph", "table row", "html", "other"] = "other"
    # The text of a heading, wherever it stands.
    title: str = ""


def text_runs(text: str, lines: list[str]) -> Iterator[TextBlock]:
    return (run for run in all_runs(text, lines) if run.kind != "html")


def all_runs(text: str, lines: list[str]) -> Iterator[TextBlock]:
    if not text.isascii():
        text = _ODD_SPACE_IN_HEADING.sub(r"\1 ", text)
    parser = _parser(
        tables=bool(_TABLE_RULE.search(text)),
        underlines=bool(_UNDERLINE.search(text)),
        admonitions=any(mark in text for mark in ("!!!", "???", "===")) and bool(ADMONITION.search(text)),
    )
    tokens: list[Token] = []
    parser.block.parse(text, parser, {}, tokens)
    quotes: tuple[tuple[int, int], ...] = ()
    depth, in_footnote = 0, False
    for index, token in enumerate(tokens):
        kind = token.type
        if token.map is None:
            if kind in ("blockquote_close", "list_item_close", "admonition_close"):
                depth -= 1
                quotes = quotes[:-1] if kind == "blockquote_close" else quotes
            continue
        start, end = token.map
        if kind == "paragraph_open":
            in_footnote = _FOOTNOTE.match(lines[start]) is not None
            yield TextBlock(start, end, quotes, None, "inner paragraph" if depth else "paragraph")
        elif kind in _CONTAINERS:
            depth += 1
            if depth > MAX_NESTING:
                raise TooDeep(start + 1)
            quotes = (*quotes, (index, start)) if kind == "blockquote_open" else quotes
        elif kind == "heading_open":
            in_footnote = False
            title = tokens[index + 1].content
            yield TextBlock(start, end, quotes, None if depth else (int(token.tag[1]), title), "other", title)
        elif kind == "html_block":
            yield TextBlock(start, end, quotes, None, "html")
        elif kind in ("tr_open", "math") or (kind == "code_block" and in_footnote):
            yield TextBlock(start, end, quotes, None, "table row" if kind == "tr_open" else "other")


@cache
def _parser(*, tables: bool, underlines: bool, admonitions: bool) -> MarkdownIt:
    """The optional rules look at every paragraph, so they run only on notes that could need them."""
    # A list level takes two of markdown-it's. Past its limit it drops text silently, so ours must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4})
    # Obsidian reads `[^1]: [[B]]` as a footnote, where CommonMark sees a link definition.
    parser.disable(["reference"] if underlines else ["reference", "lheading"])
    if tables:
        parser.enable("table")
    parser.block.ruler.after("fence", "math", math_block, {"alt": ["paragraph"]})
    if admonitions:
        parser.block.ruler.after("fence", "admonition", admonition, {"alt": ["paragraph"]})
    parser.block.ruler.before("table", "shortcut", shortcut)
    parser.block.ruler.push("rescanning", end_of_rescanning, {"alt": ["blockquote"]})
    return parser
