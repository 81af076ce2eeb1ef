"""Edges from what decision records say of one another, in words and numbers."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from mindnet.graph.outline import Outline
from mindnet.model.graph import Statement
from mindnet.records.model import IN_PART, SUPERSEDES, RecordRelation
from mindnet.vault.records.catalogue import Record
from mindnet.vault.vault import Vault


def notes_with_edges_at(vault: Vault, path: str) -> set[str]:
    linking = vault.records_linking_to(path)
    return linking.union(vault.records.naming(path)) if vault.record(path) else linking


def notes_with_edge_types(vault: Vault, edge_types: frozenset[str]) -> list[str]:
    return list(vault.records.by_path)


def stated_in(vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterator[Statement]:
    record = vault.record(path)
    if record is None:
        return
    note, vocabulary = vault.note(path), vault.dictionary.vocabulary
    # `typed_links` states those that have a type of their own.
    typed = {
        link[:2]
        for link in note.links
        if link.type_labels and vault.resolve(path, link).dialect not in (None, "record")
    }
    stated = [
        (relation, target) for relation, target in _with_targets(vault, record) if relation.target[:2] not in typed
    ]
    in_part = {(relation.type, target) for relation, target in stated if relation.is_partial}
    for relation, target in stated:
        edge_type, (line, column, written, *_) = relation.type, relation.target
        if edge_type in IN_PART and _holds_in_part(vault, record, relation, target, in_part):
            edge_type = IN_PART[edge_type]
        section = bisect_right(note.sections, line, key=lambda section: section.line) - 1
        yield Statement(
            file=path,
            line=line,
            column=column,
            section=section,
            heading=note.sections[section].heading if section else None,
            scope="note",
            source=path,
            type=vocabulary.canonical(edge_type),
            spelled=relation.spelled,
            written=written,
            target=target,
            target_file=target,
            target_section=0,
            is_from_record=True,
        )


def _with_targets(vault: Vault, record: Record) -> Iterator[tuple[RecordRelation, str]]:
    """A number that two records share names neither, and an address in another repository names none."""
    for relation in record.reading.relations:
        if relation.target.repository and not vault.setup.is_own_repository(relation.target.repository):
            continue
        if link := relation.target.link:
            if (target := vault.locate(record.path, link).path) and vault.has_note(target):
                yield relation, target
        elif len(named := record.collection.named(relation.target, record.path)) == 1:
            yield relation, named[0].path


def _holds_in_part(
    vault: Vault, record: Record, relation: RecordRelation, target: str, in_part: set[tuple[str, str]]
) -> bool:
    """Where either record says "partly", that wins over a bare number. The older one's word wins over a link too."""
    is_bare = relation.target.link is None
    if is_bare and (IN_PART[relation.type], target) in in_part:
        return True
    other = vault.record(target)
    if other is None or not (is_bare or relation.type == SUPERSEDES):
        return False
    inverse = next(partial for whole, partial in IN_PART.items() if whole != relation.type)
    if not any(said.is_partial and said.type == inverse for said in other.reading.relations):
        return False
    return any(
        said.is_partial and said.type == inverse and at == record.path for said, at in _with_targets(vault, other)
    )
