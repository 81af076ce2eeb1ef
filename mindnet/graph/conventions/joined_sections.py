"""Edges from a section to its own note: from a record's parts, and from headings with the `joinedBy` setting."""

from collections.abc import Callable, Iterator

from mindnet.graph.outline import Outline
from mindnet.model.graph import Statement
from mindnet.vault.vault import Vault


def notes_with_edges_at(vault: Vault, path: str) -> tuple[str, ...]:
    return ()


def notes_with_edge_types(vault: Vault, edge_types: frozenset[str]) -> list[str]:
    canonical = vault.dictionary.vocabulary.canonical
    is_set = any(canonical(rule.joined_by) in edge_types for rule in vault.setup.type_rules if rule.joined_by)
    return vault.paths if is_set else list(vault.records.by_path)


def stated_in(vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterator[Statement]:
    if vault.record(path) or vault.settings.node_types:
        for node, edge_type in outline(path).joins:
            canonical = vault.dictionary.vocabulary.canonical(edge_type)
            place = (path, node.line, 0, node.section, node.heading)
            yield Statement(*place, "section", node.id, canonical, edge_type, "", path, path, 0)
