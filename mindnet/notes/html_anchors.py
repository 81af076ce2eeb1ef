"""Finds the extra targets that a `#fragment` can name on GitHub: HTML ids, and headings that are not sections."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from html import unescape

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.note import Anchor, Section
from mindnet.notes.blocks import TextBlock
from mindnet.notes.github_link_syntax import Definitions
from mindnet.notes.inline_scanner import HIDDEN, scan_inline

# Each starts with a plain character, which lets the search skip ahead.
_SIGNS_OF_HTML = lazy_pattern(r"<[hH][1-6]"), lazy_pattern(r"=(?i:(?<=\sid=)|(?<=\sname=)|(?<=\s=))")
_MAY_HIDE = lazy_pattern(r"[`$\\]|<!--")
_COMMENT = lazy_pattern(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = lazy_pattern(r"<[A-Za-z][^<>]*+>")
_NAME = lazy_pattern(r"""\s(?:id|name)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""", re.IGNORECASE)
_HTML_HEADING = lazy_pattern(r"<h[1-6](?:\s[^<>]*+)?>((?:[^<]++|<(?!/?h[1-6]))*+)</h[1-6]", re.IGNORECASE)
_ONLY_TAGS = lazy_pattern(r"(?:\s*+<[^<>]*+>)*+\s*+")
# Site generators give a heading the id in `{#id}` or `{: #id .class }`, where GitHub shows that as text.
_CUSTOM_ID = lazy_pattern(r"\{(?::|/\*)?+ *+(?:[^\s{}#][^\s{}]*+ ++)*+#([^\s{}*]++)[^{}]*+\}$")
_MORE_THAN_TEXT = lazy_pattern(r"\]\[|\}")
_REFERENCE = lazy_pattern(r"\]\[([^\[\]]++)\]")


def anchors_in(
    text: str, blocks: list[TextBlock], lines: list[str], sections: tuple[Section, ...], definitions: Definitions
) -> tuple[Anchor, ...]:
    starts = [section.line for section in sections[1:]]
    anchors: list[Anchor] = []
    plain = {(section.line, section.heading) for section in sections if not _MORE_THAN_TEXT.search(section.heading)}
    for block in blocks:
        if block.title and (block.start + 1, block.title) not in plain:
            section = bisect_right(starts, block.start + 1)
            anchors += _heading_anchors(block, section, sections[section], definitions)
    for index, block in enumerate(blocks) if _may_have_html_anchor(text) else ():
        source = "\n".join(lines[block.start : block.end])
        if "<" in source and _may_have_html_anchor(source):
            # An anchor tag alone above a heading belongs to that heading's section.
            is_label = index + 1 < len(blocks) and blocks[index + 1].heading and _ONLY_TAGS.fullmatch(source)
            anchors += _html_anchors(block, source, bisect_right(starts, blocks[index + bool(is_label)].start + 1))
    return tuple(anchors)


def _may_have_html_anchor(text: str) -> bool:
    return any(sign.search(text) for sign in _SIGNS_OF_HTML)


def _heading_anchors(block: TextBlock, number: int, section: Section, definitions: Definitions) -> Iterator[Anchor]:
    line, text = block.start + 1, block.title
    if "][" in text:
        # Turn reference links into inline ones, so that the slug can be computed without the definitions.
        text = _REFERENCE.sub(lambda found: found.group() if definitions.destination(found[1]) is None else "]()", text)
    if text != section.heading or line != section.line:
        yield Anchor(line, number, text, is_heading=True)
    if text[-1] == "}" and (own := _CUSTOM_ID.search(text)):
        yield Anchor(line, number, own[1], is_heading=False)


def _html_anchors(block: TextBlock, source: str, section: int) -> Iterator[Anchor]:
    if block.kind == "html":
        source = masked = _COMMENT.sub(lambda comment: "\n" * comment.group().count("\n"), source)
    else:
        masked = scan_inline(source).masked if _MAY_HIDE.search(source) else source
    for tag in _TAG.finditer(source):
        for name in _NAME.finditer(tag.group()) if masked[tag.start()] != HIDDEN else ():
            yield Anchor(block.start + 1, section, unescape(name[1] or name[2] or name[3] or ""), is_heading=False)
    for heading in () if block.title else _HTML_HEADING.finditer(source):
        if masked[heading.start()] != HIDDEN:
            yield Anchor(block.start + 1, section, heading[1].strip(), is_heading=True)
