"""Finds the link or edge type at the cursor, its target, and other references to that target."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindnet.dictionary.file_names import FILE_NAMES
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import section_number
from mindnet.model.finding import Place
from mindnet.model.graph import Node, ResolvedLink, Statement
from mindnet.model.names import name_key
from mindnet.model.note import Dialect
from mindnet.rules.spans import Span, Spans, span_in_line
from mindnet.sources.config_files import builtin
from mindnet.vault.state import VaultState


class ReferenceAt(NamedTuple):
    """A link in a note, or a number by which one record refers to another, with its position and target."""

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
    """An edge type as it is written in a note, with its position."""

    span: Span
    type: str


def references_in(spans: Spans, path: str) -> list[ReferenceAt]:
    return sorted([*_links(spans, path), *_record_numbers(spans, path)], key=lambda reference: reference.span)


def _links(spans: Spans, path: str) -> Iterator[ReferenceAt]:
    for found in spans.vault.links.outgoing(path):
        span, section = spans.of_link(path, found.link), found.target_section or 0
        yield ReferenceAt(
            span, found.link.written, found.type, found.target, section, found.dialect, found.spelled, found
        )


def _record_numbers(spans: Spans, path: str) -> Iterator[ReferenceAt]:
    """Yields the numbers in a record that refer to an existing record. Others may be ticket numbers."""
    relations = spans.relations(path)
    for found in spans.graph.written_in(path) if relations else ():
        if found.is_from_record and (relation := relations.get((found.line, found.column))):
            span, target = spans.of_relation(path, relation), (found.target_file, found.target_section)
            if found.written == relation.target.written:
                yield ReferenceAt(span, found.written, found.type, *target, "record", found.spelled, None)


def pointed_at(spans: Spans, place: Place) -> ReferenceAt | TypeWord | None:
    """Returns the edge type or the reference under the cursor, or None."""
    references = references_in(spans, place.file)
    # A callout's first line or a property's key may give its type to links on later lines.
    near = [reference for reference in references if reference.span.line == place.line]
    near += [reference for reference in references if reference.span.line > place.line][:1]
    # An edge type is written in its link or before it.
    following = [each for each in near if (each.span.end_line, each.span.end_column) >= (place.line, place.column)]
    for reference in following[:2]:
        word = spans.of_type(reference.span, reference.dialect, reference.spelled)
        if reference.type and word and word.touches(place):
            return TypeWord(word, reference.type)
    return next((reference for reference in reversed(references) if reference.span.touches(place)), None)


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


def vocabulary_row(vault: VaultState, edge_type: str) -> tuple[Path, int] | None:
    """Returns the file and line that declare the type or its inverse, or None if that file cannot be located."""
    vocabulary, source = vault.dictionary.vocabulary, vault.dictionary.sources["vocabulary"]
    if source.origin == "builtin":
        holder, name = builtin(FILE_NAMES["vocabulary"])
    else:
        holder, name = vault.source, source.name
    lines = (vocabulary.rows.get(word or "", (0, ""))[0] for word in (edge_type, vocabulary.inverse(edge_type)))
    return next(((holder.file_of(name), line) for line in lines if line and holder.is_file(name)), None)


def references_to(spans: Spans, path: str, section: int) -> Iterator[Span]:
    """Yields the references to one section of a file, or with 0 to any part of it. Excluded notes are skipped."""
    vault = spans.vault
    sources = {path, *vault.notes.may_link_to(path), *spans.graph.notes_with_edges_at(path)}
    for source in sorted(source for source in sources if vault.has_note(source) and not vault.is_excluded(source)):
        for reference in references_in(spans, source):
            if reference.target == path and section in (0, reference.section):
                yield reference.span
        yield from (
            span for found, span in _edges_in_other_files(spans, source) if found.target_file == path and not section
        )


def _edges_in_other_files(spans: Spans, path: str) -> Iterator[tuple[Statement, Span]]:
    """Yields a note's edges that are stored in another file, as the Discourse Graphs plugin does."""
    apart = (found for found in spans.graph.written_in(path) if found.file != path)
    return ((found, spans.of_line(found.file, found.line)) for found in apart)


def edges_of_type(spans: Spans, edge_type: str) -> Iterator[Span]:
    """Yields the position of every edge that has this type or its inverse."""
    types = spans.vault.dictionary.vocabulary.with_inverses((edge_type,))
    for path in spans.vault.notes.included_paths:
        if any(found.type in types for found in spans.graph.written_in(path)):
            yield from (reference.span for reference in references_in(spans, path) if reference.type in types)
            yield from (span for found, span in _edges_in_other_files(spans, path) if found.type in types)


def references_to_missing(spans: Spans, missing: ReferenceAt) -> Iterator[Span]:
    """Yields the position of every link to the same missing note."""
    vault, name = spans.vault, missing.written.partition("#")[0]
    for source in sorted(source for source in vault.notes.may_link_to(name) if not vault.is_excluded(source)):
        for reference in references_in(spans, source):
            if not reference.target and name_key(reference.written.partition("#")[0]) == name_key(name):
                yield reference.span
