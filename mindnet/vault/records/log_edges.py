"""Finds what the relations of a log's entries lead to, and the entries that the relations of a record lead to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mindnet.records.log_model import Entry, has_log_name
from mindnet.records.model import DEPENDS_ON, IN_PART, SUPERSEDES, RecordReference, RecordRelation
from mindnet.vault.records.logs import Log, id_in
from mindnet.vault.state import VaultState

if TYPE_CHECKING:
    from mindnet.vault.records.catalogue import Record


class Target(NamedTuple):
    path: str
    # 0 for the whole note.
    section: int = 0


def entry_edges(vault: VaultState, log: Log) -> Iterator[tuple[Entry, RecordRelation, str, Target]]:
    """Yields each relation of each entry with its edge type and its target, unless its link has its own type."""
    typed = {
        (link.line, link.column)
        for link in log.note.links
        if link.type_labels and vault.links.resolve(log.path, link).dialect not in (None, "record")
    }
    stated = [
        (entry, relation, target)
        for entry in log.entries
        for relation in entry.relations
        if relation.target[:2] not in typed and (target := target_from_log(vault, log, relation.target))
    ]
    # "Partly" in either of two entries limits the supersession that the other states.
    limited = {
        frozenset((Target(log.path, entry.section), target)) for entry, said, target in stated if said.is_partial
    }
    for entry, relation, target in stated:
        is_limited = relation.type == SUPERSEDES and frozenset((Target(log.path, entry.section), target)) in limited
        yield entry, relation, IN_PART[SUPERSEDES] if is_limited else relation.type, target
        if relation.also_depends:
            yield entry, relation, DEPENDS_ON, target


def target_from_log(vault: VaultState, log: Log, reference: RecordReference) -> Target | None:
    """Returns the entry, record or note that a reference in a log names, or None unless it names exactly one."""
    if reference.is_on_the_web or reference.repository:
        return None
    if reference.link:
        return linked_target(vault, log.path, reference)
    if log.key_of(name := id_in(reference)):
        found = [Target(log.path, entry.section) for entry in log.find(name)]
    else:
        collections = vault.records.collections if reference.name and reference.name.prefix else []
        records = (record for each in collections if reference.name for record in each.numbered(reference.name))
        found = [Target(record.path) for record in records]
    return found[0] if len(found) == 1 else None


def linked_target(vault: VaultState, path: str, reference: RecordReference) -> Target | None:
    """Returns the note that a reference's link leads to, and the section if that note is a log."""
    link = reference.link
    target = vault.links.locate(path, link).path if link else None
    if link is None or target is None or not vault.has_note(target):
        return None
    if not (link.subpath and vault.logs.get(target)):
        return Target(target)
    # A link to an entry that is gone says nothing about the rest of the log.
    section = vault.links.resolve(path, link).target_section
    return Target(target, section) if section else None


def entry_named_by(vault: VaultState, record: Record, reference: RecordReference) -> Target | None:
    """Returns the one entry that a record names by an id, such as D-12, that no record beside it could have."""
    if not _is_foreign(record, reference):
        return None
    prefix = reference.name.prefix[0] if reference.name else ""
    found = [(log, entry) for log, entry in vault.logs.named(id_in(reference)) if log.prefix == prefix]
    return Target(found[0][0].path, found[0][1].section) if len(found) == 1 else None


def notes_naming_across(vault: VaultState, path: str) -> Iterator[str]:
    """Yields the records that may name an entry of the log at `path`, or the logs that may name the record there."""
    if vault.record(path):
        yield from (log.path for log in vault.logs.all if log.foreign_references)
    elif has_log_name(path):
        for record in vault.records.by_path.values():
            if any(_is_foreign(record, relation.target) for relation in record.parsed.relations):
                yield record.path


def _is_foreign(record: Record, reference: RecordReference) -> bool:
    name = reference.name
    return bool(name and name.prefix and not reference.is_on_the_web and not record.collection.could_have(name))
