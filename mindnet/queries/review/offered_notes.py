"""Finds the nodes that `review` suggests as the target of a missing edge, from existing plain links or a search."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from mindnet.analysis.validity import Validity
from mindnet.graph.graph import Graph
from mindnet.model.finding import Place
from mindnet.model.graph import UNKNOWN_TYPE, Node, ResolvedLink
from mindnet.model.names import fold
from mindnet.model.note import Link, note_name
from mindnet.notes.split_paragraphs import Paragraph, paragraphs_of
from mindnet.queries.quote_decision import plain_prose
from mindnet.queries.search import MOST_WORDS, SearchMatch, search_nodes
from mindnet.records.file_names import is_index, is_template
from mindnet.rules.gap_closing_edges import Opening

# A hub has thousands of notes that link to it, and each must be read to quote it.
_MOST_LINKING_NOTES = 20
_MOST_LINKS_IN_PROSE = 50
# A search pauses after this many notes, so that a key pressed meanwhile is answered.
_BATCH = 100
# In characters, on each side of the link.
_MOST_QUOTED, _LEAST_QUOTED = 140, 25
# These edge types say no more than a plain link does.
_VAGUE_TYPES = (None, "related_to", "references", "similar_to")
_WHY = re.compile(r"\b(?:why|rationale|reason(?:s|ing)?|warum|begründung)\b", re.IGNORECASE)
_BACKGROUND = re.compile(r"\b(?:context|problem|motivation|background|drivers|evidence|kontext)\b", re.IGNORECASE)
_SEE_ALSO = re.compile(r"\b(?:related|see also|links|references|siehe auch)\b", re.IGNORECASE)
_BECAUSE = re.compile(r"\b(?:because|since|due to|based on|buil[dt]s? on|driven by|per|weil|wegen)\b", re.IGNORECASE)
# What follows a link in a list, as in "[[Audit]]: the reason for this".
_NAMED_AS_REASON = re.compile(r"\b(?:parent|reason|driving|this (?:implements|mirrors|extends))\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)[.!?]\s+|。")
_SEE = re.compile(r"(?:See|Siehe) ")
_REMARK = re.compile(r" \([^()]++\)")
_BULLET = re.compile(r"^(?:[-+*]|\d{1,3}[.)]|#+) ")
_LABEL = re.compile(r"\s*+(?:\*\*[^*]{1,40}+(?:(?<=:)\*\*|\*\*:)|\[\[[^\[\]]++\]\](?: [-\u2013\u2014]|:) )")
_ANY_LINK = re.compile(r"\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\]\([^()]*+\)")
_WORD = re.compile(r"[^\W\d_]{1,20}+")
# Holds the link's place while the markup around it is removed.
_MARK = "\ufffc"


class Quotation(NamedTuple):
    """The sentence around a link, as plain text in three parts. For a search hit, the whole line is in `before`."""

    place: Place
    # The heading of the section that holds it, or "".
    heading: str
    before: str
    link: str = ""
    after: str = ""
    # False for a link that stands alone, or only among other links.
    has_words: bool = True


class OfferedNote(NamedTuple):
    """A node that the review offers as the target of a missing edge, with the sentence that suggests it."""

    node: Node
    quotation: Quotation | None = None


def linked_offers(graph: Graph, opening: Opening) -> list[OfferedNote]:
    """Returns candidate targets for the missing edge among the nodes that link to or are linked from its node.

    Each comes with the sentence around that link. The one most likely to be a reason is first.
    """
    vault, node, validity = graph.vault, opening.node, Validity(graph)
    paragraphs = cache(lambda path: paragraphs_of(vault.notes.text(path)))
    linking = (path for path in sorted(vault.notes.mentioning("plain", node.file)) if not _is_list(graph, path))
    found = []
    for path in dict.fromkeys([node.file, *islice(linking, _MOST_LINKING_NOTES)]):
        for resolved, writer, target in _plain_links(graph, path, None if path == node.file else node.file):
            other = target if writer == node else writer
            if node in (writer, target) and _fits(validity, opening, other):
                headings = _headings(graph, path, resolved.link.section)
                quotation = _quoted(path, resolved.link, paragraphs(path), headings[0] if headings else "")
                if writer == node or quotation.has_words:
                    order = (writer != node, _rank(headings, quotation), quotation.place)
                    found.append((order, OfferedNote(other, quotation)))
    best: dict[Node, OfferedNote] = {}
    for _, offer in sorted(found, key=lambda pair: pair[0]):
        best.setdefault(offer.node, offer)
    return list(best.values())


def searched_offers(graph: Graph, opening: Opening, query: str) -> Iterator[OfferedNote | None]:
    """Yields candidate targets for the missing edge that match `query`, by name first and then by text.

    An empty query yields the nodes of the wanted types. It also yields None now and then, so that the caller can handle
    a key press.
    """
    validity, paths, words = Validity(graph), graph.vault.notes.included_paths, fold(query).split()[:MOST_WORDS]
    batches, seen = [paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH)], set[Node]()
    for batch in batches:
        named = (path for path in batch if all(word in fold(note_name(path)) for word in words))
        for node in (node for path in named for node in graph.outline(path).listed_nodes[: 1 if words else None]):
            if (words or opening.may_take(node.types)) and _fits(validity, opening, node):
                seen.add(node)
                yield OfferedNote(node)
        yield None
    matches: dict[Node, SearchMatch] = {}
    for batch in batches if words else ():
        matches.update(search_nodes(graph, batch, " ".join(words)))
        yield None
    for node in sorted(matches.keys() - seen, key=lambda node: (-matches[node].score, node.id)):
        match = matches[node]
        quotation = Quotation(Place(node.file, match.line), "", _BULLET.sub("", plain_prose(match.text)))
        yield OfferedNote(node, quotation) if _fits(validity, opening, node) else None


def joined_but_untyped(graph: Graph, opening: Opening) -> list[Node]:
    """Returns the untyped notes to which the node already has an edge of the wanted type."""
    joined = (other for other, types in graph.relations(opening.node.id).items() if types & set(opening.edge_types))
    return [node for node in map(graph.node, sorted(joined)) if is_untyped(node)]


def is_untyped(node: Node) -> bool:
    return node.type == UNKNOWN_TYPE and not node.section


def _fits(validity: Validity, opening: Opening, other: Node) -> bool:
    """Whether `other` can be offered as the target of the missing edge.

    It must not have fallen, must have a fitting type or none, and have at most a vague edge such as `related_to`.
    """
    graph, node = validity.graph, opening.node
    if other == node or graph.vault.is_excluded(other.file) or is_template(other.file):
        return False
    can_be_typed = is_untyped(other) and not isinstance(opening.wanted, Node)
    if not (can_be_typed or opening.takes(other, is_mentioned=True)) or validity.has_fallen(other):
        return False
    return all(found.type in _VAGUE_TYPES for found in graph.statements_between(node.id, other.id))


def _is_list(graph: Graph, path: str) -> bool:
    """Whether the note is an index or the like, whose links to a note say nothing about it."""
    return is_index(path) or len(graph.vault.note(path).links) > _MOST_LINKS_IN_PROSE


def _plain_links(graph: Graph, path: str, to: str | None) -> Iterator[tuple[ResolvedLink, Node, Node]]:
    """Yields the links of a note that state no relation yet, each with the node that holds it and its target."""
    vault, outline = graph.vault, graph.outline(path)
    for found in vault.links.outgoing(path):
        is_open = found.type in _VAGUE_TYPES or outline.scopes[found.link.section] == "candidate"
        if is_open and found.target and to in (None, found.target) and vault.has_note(found.target):
            target = graph.outline(found.target).owners[found.target_section or 0]
            yield found, outline.owners[found.link.section], target


def _headings(graph: Graph, path: str, section: int) -> list[str]:
    """Returns the headings above a section's text, the nearest first, without the note's title."""
    note, found = graph.vault.note(path), []
    while section > (note.title or 0):
        found.append(plain_prose(note.sections[section].heading))
        section = note.sections[section].parent
    return found


def _rank(headings: list[str], quotation: Quotation) -> int:
    """Returns how likely a link is to name a reason, from 0 (under a heading "Why") to 4 (under "Related")."""
    label = quotation.before.partition(":")[0] if ":" in quotation.before[:30] else ""
    above = " ".join([label, *headings])
    if _WHY.search(above):
        return 0
    if _BECAUSE.search(quotation.before[-40:]) or _NAMED_AS_REASON.search(quotation.after[:80]):
        return 1
    return 2 if _BACKGROUND.search(above) else 4 if _SEE_ALSO.search(above) else 3


def _quoted(path: str, link: Link, paragraphs: list[Paragraph], heading: str) -> Quotation:
    """Returns the sentence that holds the link. One that says little else, as "See X.", gets the sentence before."""
    place, number = Place(path, link.line, link.column), bisect_right(paragraphs, link.line, key=lambda p: p.line) - 1
    if number < 0 or (index := link.line - paragraphs[number].line) >= len(paragraphs[number].lines):
        return Quotation(place, heading, "", link.written, has_words=False)
    lines, end = paragraphs[number].lines, link.column + link.length
    # A line that begins with a bold label or "[[Note]] - " stands alone, though Markdown joins it to the others.
    fields = [at for at, text in enumerate(lines) if _LABEL.match(text)]
    first = max((at for at in fields if at <= index), default=0)
    last = min((at for at in fields if at > index), default=len(lines))
    before = " ".join([*lines[first:index], lines[index][: link.column]])[-5 * _MOST_QUOTED :].replace(_MARK, "")
    after = " ".join([lines[index][end:], *lines[index + 1 : last]])[: 5 * _MOST_QUOTED]
    has_words = len(_WORD.findall(_ANY_LINK.sub("", before + after))) > 1
    before, _, after = _BULLET.sub("", plain_prose(f"{before}{_MARK}{after}").strip("| ")).partition(_MARK)
    if not has_words and (remark := _REMARK.match(after)):
        before, after, has_words = "", remark[0], True
    if found := _SENTENCE_END.search(after):
        after = after[: found.end()].rstrip()
    starts = (found.end() for found in _SENTENCE_END.finditer(before) if not _SEE.match(before, found.end()))
    before = before[max((at for at in starts if len(before) - at + len(after) >= _LEAST_QUOTED), default=0) :]
    if len(before) > _MOST_QUOTED:
        before = "…" + before[-_MOST_QUOTED:].split(" ", 1)[-1]
    if len(after) > _MOST_QUOTED:
        after = after[:_MOST_QUOTED].rsplit(" ", 1)[0] + "…"
    label = plain_prose(lines[index][link.column : end]) or link.written
    return Quotation(place, heading, before, label, after, has_words)
