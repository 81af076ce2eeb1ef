"""Looks up an edge type's description, and its place in the vocabulary file."""

from pathlib import Path

from mindnet.dictionary.files import FILE_NAMES
from mindnet.sources.named_files import builtin
from mindnet.vault.state import VaultState


def meaning(vault: VaultState, edge_type: str) -> str:
    return vault.dictionary.vocabulary.rows.get(edge_type, (0, ""))[1]


def vocabulary_row(vault: VaultState, edge_type: str) -> tuple[Path, int] | None:
    """Returns the file and line that declare the type or its inverse, or None if that file cannot be located."""
    vocabulary, source = vault.dictionary.vocabulary, vault.dictionary.sources["vocabulary"]
    if source.origin == "builtin":
        holder, name = builtin(FILE_NAMES["vocabulary"])
    else:
        holder, name = vault.source, source.name
    lines = (vocabulary.rows.get(word or "", (0, ""))[0] for word in (edge_type, vocabulary.inverse(edge_type)))
    return next(((holder.file_of(name), line) for line in lines if line and holder.is_file(name)), None)
