"""The places in a note that a fragment can name on GitHub, besides its sections."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from html import unescape

from mindnet.model.note import Anchor, Section
from mindnet.notes.blocks import TextBlock
from mindnet.notes.github_links import Definitions
from mindnet.notes.inline_scanner import HIDDEN, scan_inline

# Each starts with a plain character, which lets the search skip ahead.
_SIGNS_OF_HTML = re.compile(r"<[hH][1-6]"), re.compile(r"=(?i:(?<=\sid=)|(?<=\sname=)|(?<=\s=))")
_MAY_HIDE = re.compile(r"[`$\\]|<!--")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAG = re.compile(r"<[A-Za-z][^<>]*+>")
_NAME = re.compile(r"""\s(?:id|name)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""", re.IGNORECASE)
_HTML_HEADING = re.compile(r"<h[1-6](?:\s[^<>]*+)?>((?:[^<]++|<(?!/?h[1-6]))*+)</h[1-6]", re.IGNORECASE)
_ONLY_TAGS = re.compile(r"(?:\s*+<[^<>]*+>)*+\s*+")
# Site generators give a heading the id in `{#id}` or `{: #id .class }`, where GitHub shows that as text.
_OWN_ID = re.compile(r"\{(?::|/\*)?+ *+(?:[^\s{}#][^\s{}]*+ ++)*+#([^\s{}*]++)[^{}]*+\}$")
_MORE_THAN_TEXT = re.compile(r"\]\[|\}")
_REFERENCE = re.compile(r"\]\[([^\[\]]++)\]")


def anchors_in(
    text: str, runs: list[TextBlock], lines: list[str], sections: tuple[Section, ...], definitions: Definitions
) -> tuple[Anchor, ...]:
    starts = [section.line for section in sections[1:]]
    anchors: list[Anchor] = []
    plain = {(section.line, section.heading) for section in sections if not _MORE_THAN_TEXT.search(section.heading)}
    for run in runs:
        if run.title and (run.start + 1, run.title) not in plain:
            section = bisect_right(starts, run.start + 1)
            anchors += _of_heading(run, section, sections[section], definitions)
    for index, run in enumerate(runs) if _is_worth_scanning(text) else ():
        source = "\n".join(lines[run.start : run.end])
        if "<" in source and _is_worth_scanning(source):
            # A name that stands alone above a heading is meant for that heading.
            is_label = index + 1 < len(runs) and runs[index + 1].heading and _ONLY_TAGS.fullmatch(source)
            anchors += _of_html(run, source, bisect_right(starts, runs[index + bool(is_label)].start + 1))
    return tuple(anchors)


def _is_worth_scanning(text: str) -> bool:
    return any(sign.search(text) for sign in _SIGNS_OF_HTML)


def _of_heading(run: TextBlock, number: int, section: Section, definitions: Definitions) -> Iterator[Anchor]:
    line, text = run.start + 1, run.title
    if "][" in text:
        # So that its slug can be made without the definitions.
        text = _REFERENCE.sub(lambda found: found.group() if definitions.of(found[1]) is None else "]()", text)
    if text != section.heading or line != section.line:
        yield Anchor(line, number, text, is_heading=True)
    if text[-1] == "}" and (own := _OWN_ID.search(text)):
        yield Anchor(line, number, own[1], is_heading=False)


def _of_html(run: TextBlock, source: str, section: int) -> Iterator[Anchor]:
    if run.kind == "html":
        source = masked = _COMMENT.sub(lambda comment: "\n" * comment.group().count("\n"), source)
    else:
        masked = scan_inline(source).masked if _MAY_HIDE.search(source) else source
    for tag in _TAG.finditer(source):
        for name in _NAME.finditer(tag.group()) if masked[tag.start()] != HIDDEN else ():
            yield Anchor(run.start + 1, section, unescape(name[1] or name[2] or name[3] or ""), is_heading=False)
    for heading in () if run.title else _HTML_HEADING.finditer(source):
        if masked[heading.start()] != HIDDEN:
            yield Anchor(run.start + 1, section, heading[1].strip(), is_heading=True)
