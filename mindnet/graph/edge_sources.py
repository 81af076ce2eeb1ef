"""Reads a note's edges from every source, and finds the notes that may state a given edge.

The sources are typed links, statuses, record relations, joined sections and the Discourse Graphs plugin.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeAlias

from mindnet.graph.note_nodes import Outline
from mindnet.model.graph import ResolvedLink, Statement
from mindnet.model.note import SUCCESSOR_EDGE, note_name
from mindnet.vault.records.relation_edges import notes_naming_across, relation_edges
from mindnet.vault.state import VaultState

GetOutline: TypeAlias = Callable[[str], Outline]


def stated_in(vault: VaultState, outline: GetOutline, path: str) -> Iterator[Statement]:
    """Returns the edges that the note states, from all sources.

    A source that is added here must also be added to the three `notes_with_…` functions.
    """
    return chain(
        _from_typed_links(vault, outline, path),
        _from_statuses(vault, outline, path),
        _from_relations(vault, outline, path),
        _from_joined_sections(vault, outline, path),
        _from_discourse_graphs(vault, path),
    )


def notes_with_edges_at(vault: VaultState, path: str) -> set[str]:
    """Returns the other notes that may state an edge from or to this file, whether or not the file exists."""
    notes = {*vault.notes.mentioning("typed", path), *vault.record_loader.linking_to(path)}
    notes.update(vault.logs.linking_to(path), notes_naming_across(vault, path))
    if vault.record(path):
        notes.update(vault.records.referrers_of(path))
    if vault.discourse:
        notes.update(relation.source for relation in vault.discourse.reaching.get(path, ()))
    return notes


def notes_with_edge_types(vault: VaultState, edge_types: frozenset[str]) -> set[str]:
    """Returns the notes that may state an edge of one of these types, which includes all records and logs."""
    vocabulary = vault.dictionary.vocabulary
    notes = {*vault.records.by_path, *filter(vault.logs.get, vault.logs.candidates)}
    if any(vocabulary.canonical(rule.joined_by) in edge_types for rule in vault.setup.type_rules if rule.joined_by):
        return set(vault.notes.paths)
    names = {*edge_types, *(alias for alias, meant in vocabulary.words.items() if meant in edge_types)}
    if vault.discourse:
        names.update(vault.discourse.plugin.relation_types)
        notes.update(vault.discourse.leaving)
    return notes.union(*(vault.notes.mentioning("claim", name) for name in names))


def notes_with_edges(vault: VaultState) -> set[str]:
    """Returns the notes that may state an edge. No note that does is left out."""
    joining = (
        vault.dictionary.vocabulary.canonical(rule.joined_by) for rule in vault.setup.type_rules if rule.joined_by
    )
    return notes_with_edge_types(vault, frozenset(joining)).union(vault.notes.mentioning("claim", ""))


def _from_typed_links(vault: VaultState, outline: GetOutline, path: str) -> Iterator[Statement]:
    typed = [vault.links.resolve(path, link) for link in vault.note(path).links if link.type_labels]
    for resolved in typed:
        if resolved.dialect != "record" and (statement := link_statement(vault, outline, resolved)):
            yield statement


def link_statement(vault: VaultState, outline: GetOutline, resolved: ResolvedLink) -> Statement | None:
    """Returns the edge that a link states, or None if the link has no type or leads to no note."""
    path, link, target_file, target_section = resolved.file, resolved.link, resolved.target, resolved.target_section
    if resolved.type is None or target_file is None or not vault.has_note(target_file):
        return None
    here, target = outline(path), target_file
    if target_section:
        there = outline(target_file)
        target = there.owners[target_section].id
        target_section = target_section if there.scopes[target_section] == "section" else 0
    return Statement(
        file=path,
        line=link.line,
        column=link.column,
        section=link.section,
        heading=vault.note(path).sections[link.section].heading if link.section else None,
        scope=here.scopes[link.section],
        source=here.owners[link.section].id,
        type=resolved.type,
        spelled=resolved.spelled or resolved.type,
        written=link.written,
        target=target,
        target_file=target_file,
        target_section=target_section or 0,
        misses_subpath=resolved.subpath_found is False,
    )


def _from_statuses(vault: VaultState, outline: GetOutline, path: str) -> Iterator[Statement]:
    """Yields an edge for each link after "Superseded by" in a status or a banner, unless it has a type already."""
    note = vault.note(path)
    if not any(field.successors for field in note.fields):
        return
    links = {(link.line, link.column): link for link in note.links}
    edge_type = vault.dictionary.vocabulary.canonical(SUCCESSOR_EDGE)
    for node, field in outline(path).replaced:
        for link in filter(None, map(links.get, field.successors)):
            resolved = vault.links.resolve(path, link)
            typed = resolved._replace(type=edge_type, spelled=f"{field.value} by")
            if resolved.type is None and (statement := link_statement(vault, outline, typed)):
                yield statement._replace(source=node.id)


def _from_relations(vault: VaultState, outline: GetOutline, path: str) -> Iterator[Statement]:
    """Yields the edges for the relations of a record or log entry, such as "Supersedes ADR-3"."""
    for own_section, relation, edge_type, target in relation_edges(vault, path):
        note, source = vault.note(path), outline(path).owners[own_section]
        section = note.section_at(relation.target.line)
        yield Statement(
            file=path,
            line=relation.target.line,
            column=relation.target.column,
            section=section,
            heading=note.sections[section].heading if section else None,
            scope="section" if source.section else "note",
            source=source.id,
            type=vault.dictionary.vocabulary.canonical(edge_type),
            spelled=relation.spelled,
            written=relation.target.written,
            target=outline(target.path).owners[target.section].id if target.section else target.path,
            target_file=target.path,
            target_section=target.section,
            is_from_record=True,
        )


def _from_joined_sections(vault: VaultState, outline: GetOutline, path: str) -> Iterator[Statement]:
    """Yields the implicit edges from sections to their note: a record's parts, and headings with `joinedBy` set."""
    if vault.record(path) or vault.settings.node_types:
        for node, edge_type in outline(path).joins:
            canonical = vault.dictionary.vocabulary.canonical(edge_type)
            place = (path, node.line, 0, node.section, node.heading)
            yield Statement(*place, "section", node.id, canonical, edge_type, "", path, path, 0)


def _from_discourse_graphs(vault: VaultState, path: str) -> Iterator[Statement]:
    """Yields the note's outgoing relations in the Discourse Graphs plugin, which stores them in a file of its own."""
    for relation, _, edge_type, target in vault.discourse.leaving.get(path, ()) if vault.discourse else ():
        yield Statement(
            file=relation.file,
            line=relation.line,
            column=relation.column,
            section=0,
            heading=None,
            scope="note" if relation.is_accepted else "candidate",
            source=path,
            type=edge_type,
            spelled=relation.type.label,
            written=note_name(target),
            target=target,
            target_file=target,
            target_section=0,
        )
