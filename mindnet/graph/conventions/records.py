"""Edges from the relations that decision records state, such as "Supersedes ADR-3"."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from mindnet.graph.outline import Outline
from mindnet.model.graph import Statement
from mindnet.vault.records.nodes_and_edges import record_edges
from mindnet.vault.vault import Vault


def notes_with_edges_at(vault: Vault, path: str) -> set[str]:
    linking = vault.records_linking_to(path)
    return linking.union(vault.records.naming(path)) if vault.record(path) else linking


def notes_with_edge_types(vault: Vault, edge_types: frozenset[str]) -> list[str]:
    return list(vault.records.by_path)


def stated_in(vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterator[Statement]:
    record, sections = vault.record(path), vault.note(path).sections
    for relation, edge_type, target in record_edges(vault, record) if record else ():
        section = bisect_right(sections, relation.target.line, key=lambda section: section.line) - 1
        yield Statement(
            file=path,
            line=relation.target.line,
            column=relation.target.column,
            section=section,
            heading=sections[section].heading if section else None,
            scope="note",
            source=path,
            type=vault.dictionary.vocabulary.canonical(edge_type),
            spelled=relation.spelled,
            written=relation.target.written,
            target=target,
            target_file=target,
            target_section=0,
            is_from_record=True,
        )
