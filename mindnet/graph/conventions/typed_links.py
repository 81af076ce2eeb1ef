"""Edges from links that carry a type, in any dialect."""

from collections.abc import Callable, Iterator

from mindnet.graph.outline import Outline
from mindnet.model.graph import Statement
from mindnet.vault.vault import Vault


def notes_with_edges_at(vault: Vault, path: str) -> list[str]:
    return vault.mentioning("typed", path)


def notes_with_edge_types(vault: Vault, edge_types: frozenset[str]) -> set[str]:
    aliases = (word for word, meant in vault.dictionary.vocabulary.words.items() if meant in edge_types)
    names = {*edge_types, *aliases, *(vault.discourse.plugin.relation_types if vault.discourse else ())}
    return {path for name in names for path in vault.mentioning("claim", name)}


def stated_in(vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterator[Statement]:
    note = vault.note(path)
    for link in note.links:
        if not link.type_labels:
            continue
        resolved = vault.resolve(path, link)
        target_file, target_section = resolved.target, resolved.target_section or 0
        if resolved.type is None or resolved.dialect == "record":
            continue
        if target_file is None or not vault.has_note(target_file):
            continue
        target = target_file
        if target_section:
            there = outline(target_file)
            target = there.owners[target_section].id
            target_section = target_section if there.scopes[target_section] == "section" else 0
        section, here = link.section, outline(path)
        yield Statement(
            path,
            link.line,
            link.column,
            section,
            note.sections[section].heading if section else None,
            here.scopes[section],
            here.owners[section].id,
            resolved.type,
            resolved.spelled or resolved.type,
            link.written,
            target,
            target_file,
            target_section,
            misses_subpath=resolved.subpath_found is False,
        )
