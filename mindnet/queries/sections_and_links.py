"""`mindnet sections` and `mindnet links`: list a note's sections, and links with what they resolve to."""

from collections.abc import Iterator
from typing import NamedTuple

from mindnet.engine.snapshot import Snapshot
from mindnet.graph.select_nodes import section_named, select
from mindnet.model.errors import MindnetError, Option
from mindnet.model.graph import Node, ResolvedLink, Scope
from mindnet.model.note import Link, Section, note_name
from mindnet.vault.find_note import find_note
from mindnet.vault.state import VaultState


class SectionRow(NamedTuple):
    number: int
    section: Section
    node: Node
    scope: Scope


class Sections(NamedTuple):
    rows: list[SectionRow]


class Links(NamedTuple):
    links: list[ResolvedLink]


def list_sections(snapshot: Snapshot, given: str) -> Sections:
    vault = snapshot.vault
    path, _ = find_note(vault, given)
    sections, outline = vault.note(path).sections, snapshot.graph.outline(path)
    rows = zip(sections, outline.owners, outline.scopes, strict=True)
    return Sections([SectionRow(number, *row) for number, row in enumerate(rows)])


def list_links(snapshot: Snapshot, given: str | None, *, incoming: bool) -> Links:
    vault = snapshot.vault
    if given is None:
        if incoming:
            raise MindnetError(Option("incoming"), " lists the links to one note. Name the note.")
        return Links(
            [*(link for path in vault.notes.included_paths for link in vault.links.outgoing(path)), *_relations(vault)]
        )
    path, subpath = find_note(vault, given)
    if subpath and vault.logs.get(path):
        entry = select(snapshot.graph, path, section_named(vault, path, subpath)).sections
        if not incoming:
            return Links([found for found in vault.links.outgoing(path) if found.link.section in entry])
        to_log = (*vault.links.incoming(path), *(found for found in vault.links.outgoing(path) if found.target == path))
        return Links([found for found in to_log if found.target_section in entry])
    relations = (link for link in _relations(vault) if path == (link.target if incoming else link.source))
    return Links([*(vault.links.incoming(path) if incoming else vault.links.outgoing(path)), *relations])


def _relations(vault: VaultState) -> Iterator[ResolvedLink]:
    """Yields the relations of the Discourse Graphs plugin as links. The plugin stores them outside the notes."""
    for relation, source, edge_type, target in vault.discourse.joined if vault.discourse else ():
        link, label = Link(relation.line, relation.column, 0, 0, note_name(target), "", ()), relation.type.label
        yield ResolvedLink(relation.file, link, edge_type, label, "discourse", target, None, (), None, source=source)
