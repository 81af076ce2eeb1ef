"""Turns the relations of records and of log entries, such as "Supersedes ADR-3", into edges between notes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from mindnet.model.note import Link
from mindnet.records.log_model import has_log_name, id_key
from mindnet.records.model import DEPENDS_ON, IN_PART, SUPERSEDES, RecordReference, RecordRelation
from mindnet.vault.records.logs import Log, id_in
from mindnet.vault.state import VaultState

if TYPE_CHECKING:
    from mindnet.vault.records.record_collection import Record


class SectionRef(NamedTuple):
    path: str
    # 0 for the whole note.
    section: int = 0


# The section that states a relation (0 in a record), the relation, its edge type and its target.
_Edge: TypeAlias = tuple[int, RecordRelation, str, SectionRef]


def relation_edges(vault: VaultState, path: str) -> Iterator[_Edge]:
    """Yields the edges for the relations of a record or of a log's entries, except where a link has its own type."""
    record, log = vault.record(path), vault.logs.get(path)
    links = (link for link in vault.note(path).links if link.type_labels) if record or log else ()
    typed = {link[:2] for link in links if vault.links.resolve(path, link).dialect not in (None, "record")}
    edges = _record_edges(vault, record, typed) if record else _entry_edges(vault, log, typed) if log else ()
    for section, relation, edge_type, target in edges:
        yield section, relation, edge_type, target
        if relation.also_depends:
            yield section, relation, DEPENDS_ON, target


def _record_edges(vault: VaultState, record: Record, typed: set[tuple[int, int]]) -> Iterator[_Edge]:
    stated = [
        (relation, target)
        for relation in record.parsed.relations
        if relation.target[:2] not in typed and (target := _target_from_record(vault, record, relation.target))
    ]
    partial = {(relation.type, target) for relation, target in stated if relation.is_partial}
    for relation, target in stated:
        is_amendment = relation.type in IN_PART and _is_partial(vault, record, relation, target, partial)
        yield 0, relation, IN_PART[relation.type] if is_amendment else relation.type, target


def _is_partial(
    vault: VaultState,
    record: Record,
    relation: RecordRelation,
    target: SectionRef,
    partial: set[tuple[str, SectionRef]],
) -> bool:
    """Whether a supersession that is written as complete should be treated as an amendment.

    It should if it targets a whole log, or if one of the two records says "partly" elsewhere. "Partly" in either record
    overrides a mention without a link. In the older record it also overrides a link in the newer one.
    """
    if relation.type == SUPERSEDES and _is_whole_log(vault, target):
        return True
    is_bare = relation.target.link is None
    if is_bare and (IN_PART[relation.type], target) in partial:
        return True
    other = vault.record(target.path)
    if other is None or not (is_bare or relation.type == SUPERSEDES):
        return False
    inverse = next(amendment for whole, amendment in IN_PART.items() if whole != relation.type)
    amendments = (said for said in other.parsed.relations if said.is_partial and said.type == inverse)
    return any(_target_from_record(vault, other, said.target) == SectionRef(record.path) for said in amendments)


def _entry_edges(vault: VaultState, log: Log, typed: set[tuple[int, int]]) -> Iterator[_Edge]:
    stated = [
        (SectionRef(log.path, entry.section), relation, target)
        for entry in log.entries
        for relation in entry.relations
        if relation.target[:2] not in typed and (target := _target_from_log(vault, log, relation.target))
    ]
    # "Partly" in either of two entries limits the supersession that the other states.
    limited = {frozenset((source, target)) for source, relation, target in stated if relation.is_partial}
    for source, relation, target in stated:
        is_limited = relation.type == SUPERSEDES and ({source, target} in limited or _is_whole_log(vault, target))
        yield source.section, relation, IN_PART[SUPERSEDES] if is_limited else relation.type, target


def _is_whole_log(vault: VaultState, target: SectionRef) -> bool:
    """Whether the target is a log as a whole. "Supersedes [D-3](DECISIONS.md)" must not supersede every entry."""
    return not target.section and vault.logs.get(target.path) is not None


def _target_from_record(vault: VaultState, record: Record, reference: RecordReference) -> SectionRef | None:
    """Returns the note or entry that a reference in a record names, or None unless it names exactly one here."""
    if reference.repository and not vault.setup.is_own_repository(reference.repository):
        return None
    if reference.link:
        return _linked_target(vault, record.path, reference.link)
    found = [SectionRef(other.path) for other in record.collection.find(reference, record.path)]
    if len(found) != 1 and record.collection.is_foreign(reference):
        found = _entries_with_prefix(vault, reference)
    return found[0] if len(found) == 1 else None


def _target_from_log(vault: VaultState, log: Log, reference: RecordReference) -> SectionRef | None:
    """Returns the entry, record or note that a reference in a log names, or None unless it names exactly one."""
    if reference.is_on_the_web or reference.repository:
        return None
    if reference.link:
        return _linked_target(vault, log.path, reference.link)
    found = named_from_log(vault, log, reference)
    return found[0] if len(found) == 1 else None


def named_from_log(vault: VaultState, log: Log, reference: RecordReference) -> list[SectionRef]:
    """Returns what an id in a log may mean: its own entries, or else records, or else entries of other logs."""
    name = reference.name
    if own := log.find(id_in(reference)):
        return [SectionRef(log.path, entry.section) for entry in own]
    if name is None or not name.prefix:
        return []
    records = [SectionRef(record.path) for each in vault.records.collections for record in each.numbered(name)]
    # Two logs with the same prefix usually number their entries independently.
    return records or ([] if log.key_of(id_in(reference)) else _entries_with_prefix(vault, reference))


def _linked_target(vault: VaultState, path: str, link: Link) -> SectionRef | None:
    """Returns the note that a link leads to, and the section if that note is a log."""
    target = vault.links.locate(path, link).path
    if target is None or not vault.has_note(target):
        return None
    if not (link.subpath and vault.logs.get(target)):
        return SectionRef(target)
    # A link to an entry that is gone says nothing about the rest of the log.
    section = vault.links.resolve(path, link).target_section
    return SectionRef(target, section) if section else None


def _entries_with_prefix(vault: VaultState, reference: RecordReference) -> list[SectionRef]:
    name = id_in(reference)
    return [
        SectionRef(log.path, entry.section) for log, entry in vault.logs.named(name) if log.prefix == id_key(name)[0]
    ]


def notes_naming_across(vault: VaultState, path: str) -> list[str]:
    """Returns the notes that may refer by id to the record or log at `path` from outside its collection or log."""
    if vault.record(path):
        return vault.logs.naming_outside
    return [*vault.logs.naming_outside, *vault.records.naming_outside] if has_log_name(path) else []
