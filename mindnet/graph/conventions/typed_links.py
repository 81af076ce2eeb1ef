"""Edges from links that carry an edge type, in any syntax."""

from collections.abc import Callable, Iterator

from mindnet.graph.outline import Outline
from mindnet.model.graph import ResolvedLink, Statement
from mindnet.vault.vault import Vault


def notes_with_edges_at(vault: Vault, path: str) -> list[str]:
    return vault.mentioning("typed", path)


def notes_with_edge_types(vault: Vault, edge_types: frozenset[str]) -> set[str]:
    aliases = (word for word, meant in vault.dictionary.vocabulary.words.items() if meant in edge_types)
    names = {*edge_types, *aliases, *(vault.discourse.plugin.relation_types if vault.discourse else ())}
    return {path for name in names for path in vault.mentioning("claim", name)}


def stated_in(vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterator[Statement]:
    typed = [vault.resolve(path, link) for link in vault.note(path).links if link.type_labels]
    for resolved in typed:
        if resolved.dialect != "record" and (statement := link_statement(vault, outline, resolved)):
            yield statement


def link_statement(vault: Vault, outline: Callable[[str], Outline], resolved: ResolvedLink) -> Statement | None:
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
