"""Finds what the relations of a log's entries lead to, and the entries that the relations of a record lead to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mindnet.records.log_model import Entry, has_log_name, id_key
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
        pair = frozenset((Target(log.path, entry.section), target))
        is_limited = relation.type == SUPERSEDES and (pair in limited or is_whole_log(vault, target))
        yield entry, relation, IN_PART[SUPERSEDES] if is_limited else relation.type, target
        if relation.also_depends:
            yield entry, relation, DEPENDS_ON, target


def is_whole_log(vault: VaultState, target: Target) -> bool:
    """Whether a target is a log and no entry of it. "Supersedes [D-3](DECISIONS.md)" must not fell all entries."""
    return not target.section and vault.logs.get(target.path) is not None


def target_from_log(vault: VaultState, log: Log, reference: RecordReference) -> Target | None:
    """Returns the entry, record or note that a reference in a log names, or None unless it names exactly one."""
    if reference.is_on_the_web or reference.repository:
        return None
    if reference.link:
        return linked_target(vault, log.path, reference)
    found = named_from_log(vault, log, reference)
    return found[0] if len(found) == 1 else None


def named_from_log(vault: VaultState, log: Log, reference: RecordReference) -> list[Target]:
    """Returns what an id in a log may mean: its own entries, or else records, or else entries of other logs."""
    name = reference.name
    if own := log.find(id_in(reference)):
        return [Target(log.path, entry.section) for entry in own]
    if name is None or not name.prefix:
        return []
    records = [Target(record.path) for each in vault.records.collections for record in each.numbered(name)]
    # Two logs with one prefix usually count for themselves.
    return records or ([] if log.key_of(id_in(reference)) else _entries_with_prefix(vault, reference))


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
    found = _entries_with_prefix(vault, reference) if record.collection.is_foreign(reference) else []
    return found[0] if len(found) == 1 else None


def _entries_with_prefix(vault: VaultState, reference: RecordReference) -> list[Target]:
    name = id_in(reference)
    return [Target(log.path, entry.section) for log, entry in vault.logs.named(name) if log.prefix == id_key(name)[0]]


def notes_naming_across(vault: VaultState, path: str) -> list[str]:
    """Returns the logs and records that may name, by an id, the record at `path` or an entry of the log there."""
    if vault.record(path):
        return vault.logs.naming_outside
    return [*vault.logs.naming_outside, *vault.records.naming_outside] if has_log_name(path) else []
