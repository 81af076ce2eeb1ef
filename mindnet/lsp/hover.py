"""Builds the hover text for a link, an edge type, or the heading of a note or section."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from mindnet.analysis.traversal import Traversal
from mindnet.lsp.code_lenses import dependants_phrase
from mindnet.lsp.positions import NoteView
from mindnet.model.finding import Place
from mindnet.model.graph import Node
from mindnet.model.wording import capitalised, some
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.queries.editing.node_summary import NodeSummary, facts_about, summary_of
from mindnet.queries.editing.references import ReferenceAt, TypeWord, node_at, node_of, pointed_at
from mindnet.queries.inspect import Inspection
from mindnet.reports.control_characters import visible
from mindnet.reports.markdown.markup import escaped
from mindnet.reports.wording.inspection import empty_slot_word, verdict
from mindnet.reports.wording.reasons_outside_chain import given_reasons
from mindnet.rules import doubt_wording


class HoverPart(NamedTuple):
    text: str
    # Shown in bold before the text.
    lead: str = ""
    items: tuple[str, ...] = ()


def hover(view: NoteView, params: types.HoverParams) -> types.Hover | None:
    place = view.place(params.position)
    pointed = pointed_at(view.spans, place)
    if isinstance(pointed, TypeWord):
        paragraphs = list(_describe_type(view, pointed.type))
    elif pointed:
        paragraphs = list(_describe_reference(view, pointed))
    else:
        node = node_at(view.graph, place)
        paragraphs = list(_describe_node(view, node)) if _is_at_head(view, node, place) else []
    if not paragraphs:
        return None
    if types.MarkupKind.Markdown in (view.server.can("text_document.hover.content_format") or ()):
        content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(map(_markdown, paragraphs)))
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(map(_plain, paragraphs)))
    return types.Hover(content, pointed and view.range(pointed.span))


def _is_at_head(view: NoteView, node: Node, place: Place) -> bool:
    """Whether the cursor is on the node's heading, status or properties. Prose gets no hover."""
    note, status = view.vault.note(view.path), view.graph.outline(view.path).own_statuses.get(node.id)
    if node.section:
        return place.line in (node.line, status and status.line)
    heads = (view.spans.of_node(node).line, note.sections[note.title or 0].line, status and status.line)
    return place.line in heads or place.line <= frontmatter_length(view.spans.lines(view.path))


def _describe_type(view: NoteView, name: str) -> Iterator[HoverPart]:
    vocabulary = view.vault.dictionary.vocabulary
    if name not in vocabulary.inverses:
        return
    yield HoverPart(vocabulary.description(name), name)
    if inverse := vocabulary.inverse(name):
        yield HoverPart("It has no direction." if inverse == name else f"Read from the other end: {inverse}.")
    if aliases := [word for word, meant in vocabulary.words.items() if meant == name and word != name]:
        yield HoverPart(f"Also written {some(aliases, 8)}.")


def _describe_reference(view: NoteView, reference: ReferenceAt) -> Iterator[HoverPart]:
    resolved = reference.resolved
    if node := node_of(view.spans, reference):
        yield from _describe_node(view, node, with_path=True)
    elif found := reference.target or (resolved and resolved.unlisted):
        yield HoverPart("", found)
    else:
        yield HoverPart("It does not exist.", reference.written)


def _describe_node(view: NoteView, node: Node, *, with_path: bool = False) -> Iterator[HoverPart]:
    traversal = Traversal(view.graph)
    summary = summary_of(view.snapshot, traversal, node)
    facts = [*facts_about(traversal, node), *([node.file] if with_path and "/" in node.file else ())]
    sentences = list(_sentences(summary))
    if facts or sentences or with_path:
        yield HoverPart(" · ".join(facts), node.label)
        yield from sentences


def _sentences(summary: NodeSummary) -> Iterator[HoverPart]:
    doubt, inspection = summary.doubt, summary.inspection
    if doubt and doubt.has_fallen:
        yield HoverPart(f"It {doubt_wording.state(doubt)}: {doubt_wording.explanation(doubt)}.")
        yield from map(HoverPart, doubt_wording.line_of_successors(doubt))
    elif inspection.best or not inspection.is_sound:
        yield HoverPart(verdict(inspection), items=tuple(_slots(inspection)))
    yield from (HoverPart(f"{capitalised(text)}.") for text in dependants_phrase(summary))


def _slots(inspection: Inspection) -> Iterator[str]:
    if inspection.best:
        match, unasked = inspection.best.match, given_reasons(inspection).slots
        for number, (slot, node) in enumerate(zip(match.template.slots, match.nodes, strict=True)):
            yield f"{slot.id}: {node.label if node else empty_slot_word(match, number, unasked)}"


def _markdown(paragraph: HoverPart) -> str:
    lead = paragraph.lead and f"**{escaped(paragraph.lead.strip())}**"
    head = " · ".join(filter(None, (lead, escaped(paragraph.text))))
    return "\n".join([head, *(f"- {escaped(item)}" for item in paragraph.items)])


def _plain(paragraph: HoverPart) -> str:
    head = " · ".join(filter(None, (paragraph.lead, paragraph.text)))
    return "\n".join(map(visible, [head, *(f"- {item}" for item in paragraph.items)]))
