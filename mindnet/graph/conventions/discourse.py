"""Edges from the Discourse Graphs plugin. A relation is stored in the plugin's file but belongs to its source note."""

from collections.abc import Callable, Iterator

from mindnet.graph.outline import Outline
from mindnet.model.graph import Statement
from mindnet.model.note import note_name
from mindnet.vault.vault import Vault


def notes_with_edges_at(vault: Vault, path: str) -> list[str]:
    return [found.source for found in vault.discourse.reaching.get(path, ())] if vault.discourse else []


def notes_with_edge_types(vault: Vault, edge_types: frozenset[str]) -> list[str]:
    return list(vault.discourse.leaving) if vault.discourse else []


def stated_in(vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterator[Statement]:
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
