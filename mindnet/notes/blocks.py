"""Splits a note's body into paragraphs, headings, table rows, HTML and code, using markdown-it-py."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mindnet.model.limits import MAX_NESTING
from mindnet.notes.block_rules import admonition, limit_quote_lookahead, math_block, shortcut

_TABLE_RULE = re.compile(r"\n[ \t>:-]*+\|[ \t|:-]*+(?:\n|$)")
_UNDERLINE = re.compile(r"\n(?<=[^\n]\n) {0,3}(?:=++|-++)[ \t]*+(?:\n|$)")
# The quote marks, bullets and indentation at the start of a line.
LINE_PREFIX = re.compile(r"(?:[ \t]*+(?:>|[-+*](?=[ \t])|\d{1,9}[.)](?=[ \t])))*+[ \t]*+")
_FOOTNOTE = re.compile(r" {0,3}\[\^[^\]\s]+\]:")
# On many keyboards it is easy to type a no-break space after the `#` of a heading.
_ODD_SPACES = "\xa0\u202f\u3000"
_ODD_SPACE_IN_HEADING = re.compile(rf"^([ >]*+#{{1,6}}+)[{_ODD_SPACES}]", re.MULTILINE)
_CONTAINERS = ("blockquote_open", "list_item_open", "admonition_open")

BlockKind: TypeAlias = Literal["paragraph", "inner paragraph", "table row", "html", "fence", "indented code", "other"]
CODE_KINDS: tuple[BlockKind, ...] = ("fence", "indented code")
_LEAF_KINDS: dict[str, BlockKind] = {
    "html_block": "html",
    "tr_open": "table row",
    "fence": "fence",
    "code_block": "indented code",
    "math": "other",
}


class TooDeep(Exception):
    """Raised when quotes and lists are nested more than `MAX_NESTING` levels deep."""

    def __init__(self, line: int) -> None:
        self.line = line


class TextBlock(NamedTuple):
    """One Markdown block, such as a paragraph, as a range of lines. Lines count from 0, and `end` is exclusive."""

    start: int
    end: int
    # The block quotes around it, outermost first, each as a unique id and its first line.
    quotes: tuple[tuple[int, int], ...]
    # The level and text of a heading that starts a section, that is, one outside quotes and lists.
    heading: tuple[int, str] | None = None
    # An inner paragraph is one inside a quote or a list.
    kind: BlockKind = "other"
    # The text of any heading, also one inside a quote or a list.
    title: str = ""


def with_plain_heading_spaces(text: str) -> str:
    """Returns the text with each no-break or wide space after a heading's `#` replaced by an ordinary space."""
    return _ODD_SPACE_IN_HEADING.sub(r"\1 ", text) if any(space in text for space in _ODD_SPACES) else text


def find_blocks(lines: list[str]) -> Iterator[TextBlock]:
    """Yields the Markdown blocks in `lines`, in order. The caller must blank the frontmatter. Raises `TooDeep`."""
    text = with_plain_heading_spaces("\n".join(lines))
    parser = _parser(tables=bool(_TABLE_RULE.search(text)), underlines=bool(_UNDERLINE.search(text)))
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
        if kind in ("paragraph_open", "flat_item"):
            in_footnote = _FOOTNOTE.match(lines[start]) is not None
            yield TextBlock(
                start, end, quotes, None, "inner paragraph" if depth or kind == "flat_item" else "paragraph"
            )
        elif kind in _CONTAINERS:
            depth += 1
            if depth > MAX_NESTING:
                raise TooDeep(start + 1)
            quotes = (*quotes, (index, start)) if kind == "blockquote_open" else quotes
        elif kind == "heading_open":
            in_footnote = False
            title = tokens[index + 1].content
            yield TextBlock(start, end, quotes, None if depth else (int(token.tag[1]), title), "other", title)
        elif kind in _LEAF_KINDS:
            # The later paragraphs of a footnote are indented like code.
            is_footnote = kind == "code_block" and in_footnote
            yield TextBlock(start, end, quotes, None, "other" if is_footnote else _LEAF_KINDS[kind])


@cache
def _parser(*, tables: bool, underlines: bool) -> MarkdownIt:
    """Returns a parser with only the optional rules that a note needs, because each one inspects every paragraph."""
    # A list level takes two of markdown-it's. Past its limit it drops text silently, so ours must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4})
    # Obsidian reads `[^1]: [[B]]` as a footnote, where CommonMark sees a link definition.
    parser.disable(["reference"] if underlines else ["reference", "lheading"])
    if tables:
        parser.enable("table")
    parser.block.ruler.after("fence", "math", math_block, {"alt": ["paragraph"]})
    parser.block.ruler.after("fence", "admonition", admonition, {"alt": ["paragraph"]})
    parser.block.ruler.after("table", "shortcut", shortcut)
    parser.block.ruler.push("rescanning", limit_quote_lookahead, {"alt": ["blockquote"]})
    return parser
