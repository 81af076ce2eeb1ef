"""What the cursor points at, and who else points there."""

from collections.abc import Iterator
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.graph.selection import section_number
from mindnet.model.finding import Place
from mindnet.model.graph import Node, ResolvedLink, Statement
from mindnet.model.names import name_key
from mindnet.model.note import Dialect
from mindnet.rules.spans import Span, Spans, span_in_line


class ReferenceAt(NamedTuple):
    """A link, or the number by which a record names another."""

    span: Span
    written: str
    type: str | None
    target: str | None
    # 0 for the whole note.
    section: int
    dialect: Dialect | None
    spelled: str | None
    # None for a number.
    resolved: ResolvedLink | None


class TypeWord(NamedTuple):
    span: Span
    type: str


def references_in(spans: Spans, path: str) -> list[ReferenceAt]:
    return sorted([*_links(spans, path), *_numbers(spans, path)], key=lambda reference: reference.span)


def _links(spans: Spans, path: str) -> Iterator[ReferenceAt]:
    for found in spans.vault.links(path):
        span, section = spans.of_link(path, found.link), found.target_section or 0
        yield ReferenceAt(
            span, found.link.written, found.type, found.target, section, found.dialect, found.spelled, found
        )


def _numbers(spans: Spans, path: str) -> Iterator[ReferenceAt]:
    """One that names no record may well be that of a ticket."""
    relations = spans.relations(path)
    for found in spans.graph.written_in(path) if relations else ():
        if found.is_from_record and (relation := relations.get(found[1:3])):
            span = spans.of_relation(path, relation)
            yield ReferenceAt(span, found.written, found.type, found.target_file, 0, "record", found.spelled, None)


def pointed_at(spans: Spans, place: Place) -> ReferenceAt | TypeWord | None:
    references = references_in(spans, place.file)
    # One head or key may give its type to links on the lines below it.
    near = [reference for reference in references if reference.span.line == place.line]
    near += [reference for reference in references if reference.span.line > place.line][:1]
    for reference in _around(near, place):
        word = spans.of_type(reference.span, reference.dialect, reference.spelled)
        if reference.type and word and word.touches(place):
            return TypeWord(word, reference.type)
    return next((reference for reference in reversed(references) if reference.span.touches(place)), None)


def _around(references: list[ReferenceAt], place: Place) -> list[ReferenceAt]:
    """A type stands in its link or before it."""
    return [found for found in references if (found.span.end_line, found.span.end_column) >= place[1:]][:2]


def section_at(graph: Graph, place: Place) -> int:
    return section_number(graph.vault, place.file, None, place.line)


def node_at(graph: Graph, place: Place) -> Node:
    return graph.outline(place.file).owners[section_at(graph, place)]


def node_of(spans: Spans, reference: ReferenceAt) -> Node | None:
    target = reference.target
    return spans.graph.outline(target).owners[reference.section] if target and spans.vault.has_note(target) else None


def target_span(spans: Spans, reference: ReferenceAt) -> Span | None:
    target = reference.target
    if target is None:
        return None
    if not spans.vault.has_note(target):
        return span_in_line(target, 1, 0, 0)
    block = reference.written.rpartition("#")[2].lower()
    if block.startswith("^"):
        for number, line in enumerate(spans.lines(target), 1):
            if line.rstrip().lower().endswith(block):
                return spans.of_line(target, number)
    return spans.of_section(target, reference.section)


def references_to(spans: Spans, path: str, section: int) -> Iterator[Span]:
    """To a file and anything in it, or to one section. What excluded notes write does not count."""
    vault = spans.vault
    sources = {path, *vault.may_link_to(path), *spans.graph.notes_with_edges_at(path)}
    for source in sorted(source for source in sources if vault.has_note(source) and not vault.is_excluded(source)):
        for reference in references_in(spans, source):
            if reference.target == path and section in (0, reference.section):
                yield reference.span
        yield from (span for found, span in _stated_apart(spans, source) if found.target_file == path and not section)


def _stated_apart(spans: Spans, path: str) -> Iterator[tuple[Statement, Span]]:
    """A note's edges that stand in another file, as those of Discourse Graphs do."""
    apart = (found for found in spans.graph.written_in(path) if found.file != path)
    return ((found, spans.of_line(found.file, found.line)) for found in apart)


def edges_of_type(spans: Spans, edge_type: str) -> Iterator[Span]:
    """Written either way round."""
    types = spans.vault.dictionary.vocabulary.with_inverses((edge_type,))
    for path in spans.vault.included_paths:
        if any(found.type in types for found in spans.graph.written_in(path)):
            yield from (reference.span for reference in references_in(spans, path) if reference.type in types)
            yield from (span for found, span in _stated_apart(spans, path) if found.type in types)


def references_like(spans: Spans, missing: ReferenceAt) -> Iterator[Span]:
    """All links to the same unwritten note."""
    vault, name = spans.vault, missing.written.partition("#")[0]
    for source in sorted(source for source in vault.may_link_to(name) if not vault.is_excluded(source)):
        for reference in references_in(spans, source):
            if not reference.target and name_key(reference.written.partition("#")[0]) == name_key(name):
                yield reference.span
