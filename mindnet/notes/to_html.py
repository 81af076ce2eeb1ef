"""Renders a note's Markdown as HTML that runs and fetches nothing. The caller decides where each link may lead."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from html import escape
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mindnet.model.limits import MAX_NESTING
from mindnet.model.names import fold
from mindnet.model.note import note_name
from mindnet.notes.block_rules import admonition, limit_quote_lookahead
from mindnet.notes.blocks import with_plain_heading_spaces
from mindnet.notes.link_targets import Target, github_target, wikilink_target
from mindnet.notes.strip_comments import without_mermaid_comments

_WIKILINK = re.compile(r"(!?)\[\[((?:[^\[\]\n]|\[(?!\[)|\](?!\]))++)\]\](?!\([^\s()]*[#./:])")
_WEB_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"https?://[^\s<>]*[^\s<>.,;:!?'\")\]]")
_HIGHLIGHT = re.compile(r"(?<![\w=])==([^\s=][^=]*+)(?<!\s)==")
_CALLOUT = re.compile(r"\[!([^\[\]|\n]++)(?:\|[^\[\]\n]*+)?\][+-]?[ \t]*+(.*)")
_FIELD = re.compile(r"(?m)^(\w[\w -]{0,40}+)::(?=\s)")
_BLOCK_ID = re.compile(r"(?m)(?:^| )\^[A-Za-z0-9-]++$")
_CODE_OR_BREAK = re.compile(r"(`[^`]++`)|<br ?/?>")
_TASK = re.compile(r"\[([ xX])\] ")
# Past its limit markdown-it drops blocks. Brackets past theirs stay text, and a higher limit would only cost time.
_BLOCK_NESTING, _INLINE_NESTING = 2 * MAX_NESTING + 4, 20
_LEFT_OUT = '<span class="left-out">[{}]</span>'
_UNNAMED = "unpublished note"


class Destination(NamedTuple):
    """Where a link between notes leads in the published page."""

    # None if the page does not hold the target.
    href: str | None = None
    # The target's file name if it is private, so that a label which holds it can be hidden.
    secret_name: str | None = None
    # Whether the page shows the heading that the link names.
    shows_heading: bool = False


DestinationFinder: TypeAlias = Callable[[Target], Destination]
# Finds the start, end and address of each mention in a line of plain text, such as "ADR-12".
MentionFinder: TypeAlias = Callable[[str], Iterable[tuple[int, int, str]]]


class NoteHtml:
    """Renders parts of one note as HTML. The caller must have removed the comments."""

    def __init__(
        self,
        resolve: DestinationFinder,
        mentions: MentionFinder,
        definitions: Mapping[str, str],
        *,
        keeps_line_breaks: bool,
    ) -> None:
        self._resolve, self._mentions, self._keeps_line_breaks = resolve, mentions, keeps_line_breaks
        self._environment = {"references": {label: {"href": to, "title": ""} for label, to in definitions.items()}}

    def blocks(self, markdown: str, heading_ids: Mapping[int, str]) -> str:
        """Renders Markdown blocks as HTML. `heading_ids` maps a heading's line, counted from 0, to its HTML id."""
        parser = _parser(_BLOCK_NESTING)
        tokens: list[Token] = []
        parser.block.parse(with_plain_heading_spaces(markdown), parser, self._environment, tokens)
        top_level = min((int(token.tag[1]) for token in tokens if token.type == "heading_open"), default=0)
        for index, token in enumerate(tokens):
            if token.type in ("heading_open", "heading_close"):
                # The page's own title is the only h1.
                token.tag = f"h{min(int(token.tag[1]) - top_level + 2, 6)}"
                if token.map and token.map[0] in heading_ids:
                    token.attrSet("id", heading_ids[token.map[0]])
            elif token.type == "inline":
                token.children = [Token("html_inline", "", 0, content=self._block_content(tokens, index))]
            elif token.type == "fence":
                is_diagram = token.info.strip() == "mermaid"
                token.info, token.content = "", without_mermaid_comments(token.content) if is_diagram else token.content
            elif alignment := token.attrs.pop("style", None):
                # The page's security policy forbids style attributes.
                token.attrSet("class", str(alignment).removeprefix("text-align:"))
        return str(parser.renderer.render(tokens, parser.options, {})).replace("<p></p>\n", "")

    def row(self, labels: list[str], cells: list[str]) -> str:
        """Returns the HTML of one row of a table, as a paragraph for each cell with its column's name."""
        return "".join(
            f'<p><strong class="label">{self._inline(label)}</strong> {self._cell(cell)}</p>\n'
            for label, cell in zip(labels, cells, strict=False)
            if cell
        )

    def _cell(self, cell: str) -> str:
        """Returns the HTML of a cell, in which `<br>` is the only way to start a new line."""
        return self._inline(_CODE_OR_BREAK.sub(lambda found: found[1] or "  \n", cell.replace("\\|", "|")))

    def plain(self, markdown: str) -> str:
        """Returns the words that one line shows, such as a title, without markup or the targets of its links."""
        return _words(self._with_links(self._parse_inline(markdown)))

    def _block_content(self, tokens: list[Token], index: int) -> str:
        """Returns the HTML of a paragraph, heading or cell, with Obsidian's callouts, tasks and fields."""
        text, head = _BLOCK_ID.sub("", tokens[index].content), ""
        around = tokens[index - 2] if index > 1 and tokens[index - 1].type == "paragraph_open" else tokens[index]
        if around.type == "blockquote_open" and (callout := _CALLOUT.match(text)):
            kind, title, text = callout[1].strip().lower(), callout[2], text[callout.end() + 1 :]
            if kind == "edge":
                edge_type, rest = re.split(r":|(?=!?\[)|$", title, maxsplit=1)
                title, text = edge_type.replace("_", " "), f"{rest}\n{text}".strip()
            elif kind == "section":
                title = title or kind
            around.attrSet("class", "edge" if kind in ("edge", "section") else "callout")
            head = f'<strong class="label">{self._inline(title or kind)}</strong> '
        elif around.type == "list_item_open" and (task := _TASK.match(text)):
            head, text = "☐ " if task[1] == " " else "☑ ", text[task.end() :]
        return head + self._inline(_FIELD.sub(lambda field: f"**{field[1].replace('_', ' ').strip()}:**", text))

    def _inline(self, markdown: str) -> str:
        tokens, pieces, in_link = list(self._with_links(self._parse_inline(markdown))), list[str](), False
        for index, token in enumerate(tokens):
            if token.type == "text":
                pieces.append(escape(token.content, quote=False) if in_link else self._text(token.content))
            elif token.type == "code_inline":
                pieces.append(f"<code>{escape(token.content, quote=False)}</code>")
            elif token.type == "left_out":
                pieces.append(_LEFT_OUT.format(escape(token.content, quote=False)))
            elif token.type == "softbreak":
                # GitHub joins lines, but `**Status:** …` and `**Date:** …` are meant as lines of their own.
                is_kept = self._keeps_line_breaks or _starts_with_label(tokens[index + 1 : index + 6])
                pieces.append("<br>\n" if is_kept else "\n")
            elif token.type == "link_open":
                pieces.append(f'<a href="{escape(str(token.attrs["href"]))}">')
            else:
                pieces.append(f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>")
            in_link = token.nesting > 0 if token.tag == "a" else in_link
        return "".join(pieces)

    def _text(self, text: str) -> str:
        """Returns escaped text, in which web addresses and mentions are links, and `==words==` are highlighted."""
        addresses = ((*found.span(), found[0]) for found in _BARE_ADDRESS.finditer(text))
        pieces, done = list[str](), 0
        for start, end, href in sorted([*addresses, *self._mentions(text)]):
            if start >= done:
                pieces += _highlighted(text[done:start]), f'<a href="{escape(href)}">{escape(text[start:end])}</a>'
                done = end
        return "".join([*pieces, _highlighted(text[done:])])

    def _parse_inline(self, markdown: str) -> list[Token]:
        return _parser(_INLINE_NESTING).parseInline(markdown, self._environment)[0].children or []

    def _with_links(self, tokens: list[Token]) -> Iterator[Token]:
        """Yields the tokens with links resolved, and with pictures and private note names replaced by placeholders."""
        remaining = iter(tokens)
        for token in remaining:
            if token.type == "link_open":
                label = list(self._with_links(list(takewhile(lambda inner: inner.type != "link_close", remaining))))
                yield from self._markdown_link(str(token.attrs["href"]), label)
            elif token.type == "image":
                source, words = str(token.attrs["src"]), _words(self._with_links(token.children or []))
                label = [Token("left_out", "", 0, content=f"picture: {words}" if words else "picture")]
                yield from self._markdown_link(source, label)
            elif token.type == "wikilink":
                yield from self._wikilink(token.content, is_embed=token.markup == "!")
            elif token.type != "link_close":
                yield token

    def _markdown_link(self, address: str, label: list[Token]) -> list[Token]:
        if _WEB_LINK.match(address):
            return _link(Destination(address), label)
        target = github_target(address, "inline")
        return _link(self._resolve(target) if target else Destination(), label)

    def _wikilink(self, inner: str, *, is_embed: bool) -> list[Token]:
        target = wikilink_target(inner)
        destination = self._resolve(target) if target else Destination()
        if target is None or (is_embed and not destination.href):
            return [Token("left_out", "", 0, content="embed left out")]
        # A typed link has its type in the first place: `[[rel:based_on|Note|label]]`.
        places = 2 if inner.lstrip().lower().startswith("rel:") else 1
        words = "".join(inner.split("|", places)[places:]).strip()
        if not words:
            # Show only the note's name: its folder or an unpublished heading could reveal too much.
            heading = target.subpath if destination.shows_heading and not target.subpath.startswith("^") else ""
            words = " › ".join(filter(None, (note_name(target.path.replace("\\", "/")), heading))) or "this note"
        return _link(destination, [Token("text", "", 0, content=words)])


def _words(tokens: Iterable[Token]) -> str:
    return " ".join("".join(" " if token.tag == "br" else token.content for token in tokens).split())


def _link(destination: Destination, label: list[Token]) -> list[Token]:
    if destination.secret_name and fold(destination.secret_name) in fold(_words(label)):
        return [Token("left_out", "", 0, content=_UNNAMED)]
    if destination.href is None:
        return label
    words = [token for token in label if token.tag != "a"]
    return [Token("link_open", "a", 1, attrs={"href": destination.href}), *words, Token("link_close", "a", -1)]


def _highlighted(text: str) -> str:
    return _HIGHLIGHT.sub(r"<mark>\1</mark>", escape(text, quote=False))


def _starts_with_label(tokens: list[Token]) -> bool:
    """Whether a line starts with a bold label and a colon, or is a footnote."""
    shown = [token for token in tokens if token.type != "text" or token.content]
    if shown and re.match(r"\[\^\S+\]:", shown[0].content):
        return True
    is_bold = len(shown) > 1 and shown[0].type == "strong_open"
    return is_bold and (shown[1].content.endswith(":") or any(token.content.startswith(":") for token in shown[3:4]))


def _parse_wikilink(state: StateInline, silent: bool) -> bool:
    found = _WIKILINK.match(state.src, state.pos, min(state.posMax, state.pos + 2000))
    if found and not silent:
        token = state.push("wikilink", "", 0)
        token.markup, token.content = found[1], found[2]
    state.pos = found.end() if found else state.pos
    return found is not None


def _parse_definition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Parses `[label]: destination`, but not a footnote (`[^1]: …`), which CommonMark would read as a definition."""
    is_footnote = state.src.startswith("[^", state.bMarks[first] + state.tShift[first])
    return not is_footnote and reference(state, first, end, silent)


def _parse_admonition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Parses MkDocs' `!!! note "Title"` into the tokens of the callout `> [!note] Title`."""
    start = len(state.tokens)
    is_found = admonition(state, first, end, silent)
    if is_found and not silent:
        kind, _, title = state.getLines(first, first + 1, 0, False).strip("!?+=> \t").partition('"')
        head = Token("inline", "", 0, content=f"[!{kind.strip() or 'tab'}] " + title.removesuffix('"'))
        opening = [Token("blockquote_open", "blockquote", 1), Token("paragraph_open", "p", 1)]
        state.tokens[start : start + 2] = [*opening, head, Token("paragraph_close", "p", -1)]
        state.tokens[-1] = Token("blockquote_close", "blockquote", -1)
    return is_found


class _MarkdownParser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Accepts every link, since markdown-it prints a refused link's target. `NoteHtml` filters links instead."""
        return True

    def normalizeLink(self, url: str) -> str:
        return url


@cache
def _parser(nesting: int) -> MarkdownIt:
    parser = _MarkdownParser("commonmark", {"html": False, "maxNesting": nesting})
    parser.enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "wikilink", _parse_wikilink)
    parser.block.ruler.at("reference", _parse_definition)
    parser.block.ruler.after("fence", "admonition", _parse_admonition, {"alt": ["paragraph"]})
    parser.block.ruler.push("rescanning", limit_quote_lookahead, {"alt": ["blockquote"]})
    return parser
