"""Quotes a decision, and the context that led to it, in its author's own words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain

from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.graph import Node
from mindnet.notes.split_paragraphs import Paragraph, paragraphs_of
from mindnet.records.model import CONTEXT, DECISION, phrase_of

# In characters. A quotation grows by whole paragraphs until it is long enough, and is cut at the maximum.
_ENOUGH, _MOST = 160, 600
# The headings and labels that announce each part, best first, where no record has told its parts already.
_NAMES = {
    DECISION: ("decision", "the decision", "decided", "what we decided", "entscheidung", "summary", "tl dr", "tldr"),
    CONTEXT: ("why", "rationale", "reason", "reasons", "reasoning", "context", "begründung", "warum", "kontext"),
}
# A record that was amended in place may keep its first decision below the one that holds.
_CURRENT_DECISION = ("current decision", "amended decision", "revised decision")
# A status with no more words than this says nothing that the status itself does not.
_BARE_STATUS_WORDS = 3
_SUMMARY_PROPERTIES = ("decision", "summary", "description")
_BULLET = re.compile(r"\s*+(?:[-+*]|\d{1,3}[.)])[ \t]++(?:\[.\] )?")
_LABEL = re.compile(r"(?:\*\*|__)?([^\W_][\w ;/-]{0,30}+)(?::(?:\*\*|__)|(?:\*\*|__)?:(?![:/])|\.\*\*)\s*+")
# `based_on:: [[A]]`, a line of tags or embeds, a block's id, an HTML tag alone, and a callout's title.
_NO_PROSE = re.compile(
    r"[^\[\]:]{1,40}+::(?:\s|\[|$)|(?:#[\w/-]++\s*+)++$|(?:\[?!\[[^\n]*+)$|\^[\w-]++$|</?\w[^<>]*+>$|\[![\w-]++\]"
)
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*+\|)?(?:rel:[\w-]++ )?([^\[\]]*+)\]\]")
_LINK = re.compile(r"!?\[([^\[\]]*+)\](?:\([^()]*+\)|\[[^\[\]]*+\])")
_BOLD = re.compile(r"(`[^`]*+`)|\*\*(?=\S)([^*]++)\*\*|\s\^[\w-]++$")
_SENTENCE_END = re.compile(r".*\D[.!?。](?=\s)", re.DOTALL)


class Summaries:
    """Extracts short quotations from notes, such as a node's decision or its context.

    They are plain text, with a line for each paragraph or list item.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph, self._vault = graph, graph.vault

    def decision(self, node: Node) -> str | None:
        """Returns what the node decides or claims: its Decision part, else its summary, else its first words."""
        note = self._vault.note(node.file)
        in_properties = (text for key in _SUMMARY_PROPERTIES for text in note.values(key) if not node.section)
        current = (at for at in self._sections(node)[1:] if _is_current_decision(note.sections[at].heading))
        return (
            next(filter(None, (self._section_text(node.file, at) for at in current)), None)
            or self._part(node, DECISION)
            or next((shortened(plain_prose(text)) for text in in_properties if " " in text), None)
            or self._opening(node)
        )

    def context(self, node: Node) -> str | None:
        """Returns the start of the part that says why the node was needed, if it has one."""
        return self._part(node, CONTEXT)

    def status(self, node: Node) -> str | None:
        """Returns the text of the node's Status section or of a field such as `Superseded:`, or None.

        A text of only a few words is skipped, since it adds nothing to the status itself.
        """
        note, sections = self._vault.note(node.file), self._sections(node)
        labels = ("status", phrase_of(node.inactive_as_written or "superseded"))
        headed = (
            self._section_text(node.file, at) for at in sections if phrase_of(note.sections[at].heading) in labels
        )
        fields = (_quotation(value[:1]) for _, label, value in self._labelled(node.file, sections) if label in labels)
        return next((text for text in chain(headed, fields) if text and len(text.split()) > _BARE_STATUS_WORDS), None)

    def _opening(self, node: Node) -> str | None:
        """Returns the node's first prose, past any fields and the section that holds the status."""
        note, by_section = self._vault.note(node.file), self._by_section(node.file)
        for number in self._sections(node):
            prose = filter(None, map(_without_fields, by_section[number]))
            if phrase_of(note.sections[number].heading) != "status" and (found := _quotation(prose)):
                return found
        return None

    def _part(self, node: Node, kind: str) -> str | None:
        note, sections = self._vault.note(node.file), self._sections(node)
        record = None if node.section else self._vault.record(node.file)
        part = record.part(kind) if record else None
        if part and part.section:
            return self._section_text(node.file, part.section)
        labelled = list(self._labelled(node.file, sections))
        if part and (found := next((rest for line, _, rest in labelled if line == part.line), None)):
            return _quotation(found)
        headings = {phrase_of(note.sections[number].heading): number for number in reversed(sections[1:])}
        labels = {label: rest for _, label, rest in reversed(labelled)}
        for name in _NAMES[kind]:
            if name in headings and (text := self._section_text(node.file, headings[name])):
                return text
            if name in labels and (text := _quotation(labels[name])):
                return text
        return None

    def _section_text(self, path: str, number: int) -> str | None:
        """Quotes a section, and its sub-sections with their headings if it has little text of its own."""
        by_section = self._by_section(path)
        heading, *own = by_section[number] or [Paragraph("heading", 0, [""])]
        in_heading = Paragraph("text", heading.line, [heading.lines[0].partition(": ")[2]])
        below = [] if sum(len(_text_of(found)) for found in own) > _ENOUGH else self._span(path, number)[1:]
        return _quotation([in_heading, *own, *(found for at in below for found in by_section[at])])

    def _labelled(self, path: str, sections: list[int]) -> Iterator[tuple[int, str, list[Paragraph]]]:
        """Yields the line and label of each field such as `**Decision:**`, with the paragraphs of its value."""
        for paragraphs in (self._by_section(path)[number] for number in sections):
            value: list[Paragraph] = []
            label_kind = ""
            for paragraph in paragraphs:
                for number, line in enumerate(paragraph.lines, paragraph.line):
                    # The items below a label belong to its value, even if they have labels of their own.
                    if (label := _label_of(line)) and (paragraph.kind != "item" or label_kind in ("", "item")):
                        label_kind = paragraph.kind
                        value = [Paragraph("text", number, [label.string[label.end() :]])]
                        yield number, phrase_of(label[1]), value
                    elif number > paragraph.line and value:
                        value[-1].lines.append(line)
                    else:
                        value.append(paragraph._replace(lines=[line]))

    def _sections(self, node: Node) -> list[int]:
        """Returns the numbers of the node's sections. A record's part owns none, so it gets that of its heading."""
        owners = self._graph.outline(node.file).owners
        return [number for number in self._span(node.file, node.section) if owners[number] == node] or [node.section]

    def _span(self, path: str, number: int) -> range:
        """Returns the numbers of a section and of all its sub-sections."""
        sections = self._vault.note(path).sections
        return range(number, bisect_right(sections, sections[number].last_line, key=lambda section: section.line))

    @cached_method
    def _by_section(self, path: str) -> list[list[Paragraph]]:
        """Returns the paragraphs of each section of a note, each beginning with its heading."""
        note = self._vault.note(path)
        grouped: list[list[Paragraph]] = [[] for _ in note.sections]
        for paragraph in paragraphs_of(self._vault.notes.text(path)):
            if paragraph.kind not in ("property", "edge"):
                grouped[note.section_at(paragraph.line)].append(paragraph)
        return grouped


def _is_current_decision(heading: str) -> bool:
    return phrase_of(heading.partition("(")[0]) in _CURRENT_DECISION


def _label_of(line: str) -> re.Match[str] | None:
    """Returns the match for a leading label such as `**Decision:**`, or None.

    A label that is not bold may have at most three words, so that a sentence with a colon is not taken for one.
    """
    text = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line.strip()
    found = _LABEL.match(text)
    return found if found and (text[0] in "*_" or len(found[1].split()) <= 3) else None


def _without_fields(paragraph: Paragraph) -> Paragraph | None:
    """Returns the paragraph without its short fields, such as "Date: 1 May", or None if it is no prose."""
    fields = [label and len(label.string[label.end() :].split()) < 12 for label in map(_label_of, paragraph.lines)]
    lines = [line for line, is_field in zip(paragraph.lines, fields, strict=True) if not is_field]
    return paragraph._replace(lines=lines) if paragraph.kind in ("text", "item") and lines else None


def _text_of(paragraph: Paragraph) -> str:
    """Returns a paragraph as one line of plain text, or "" if it holds only edges, tags or pictures."""
    bullet = _BULLET.match(paragraph.lines[0]) if paragraph.kind == "item" else None
    lines = [paragraph.lines[0][bullet.end() if bullet else 0 :], *paragraph.lines[1:]]
    text = plain_prose(" ".join(line for line in map(str.strip, lines) if not _NO_PROSE.match(line)))
    if paragraph.kind == "heading":
        return text.strip("# ")
    return f"• {text}" if bullet and text else text


def plain_prose(text: str) -> str:
    """Returns the text with links reduced to their labels, and without bold marks."""
    text = _LINK.sub(r"\1", _WIKILINK.sub(r"\1", text))
    return " ".join(_BOLD.sub(lambda found: found[1] or found[2] or "", text).split())


def _quotation(paragraphs: Iterable[Paragraph]) -> str | None:
    """Joins the leading paragraphs into a short plain-text quotation, or returns None if they have no text.

    Below the maximum length, it does not stop within a list, after a heading, or between a colon and its list.
    """
    taken: list[str] = []
    length, last_kind = 0, ""
    for paragraph in paragraphs:
        if text := _text_of(paragraph):
            if length >= _ENOUGH:
                is_in_list = paragraph.kind in ("item", "row") and (paragraph.kind == last_kind or taken[-1][-1] == ":")
                if length > _MOST or not (is_in_list or last_kind == "heading"):
                    break
            taken.append(text)
            length, last_kind = length + len(text), paragraph.kind
    return shortened("\n".join(taken)) or None


def shortened(text: str, most: int = _MOST) -> str:
    """Cuts a long text after a sentence if one ends in its second half, else after a word, and marks the cut."""
    if len(text) <= most:
        return text
    sentences = _SENTENCE_END.match(text[:most])
    kept = sentences[0] if sentences and sentences.end() > most // 2 else text[:most].rsplit(maxsplit=1)[0]
    return f"{kept if len(kept) > most // 2 else text[:most]} …"
