"""Parses chain_roles.yaml: the groups of edge types that templates refer to."""

from typing import NamedTuple

from mindnet.model.dictionary import Role, Vocabulary
from mindnet.model.names import as_name, closest
from mindnet.text.yaml_reader import YamlReader
from mindnet.text.yaml_tree import YamlValue


class RolesFile(NamedTuple):
    roles: dict[str, Role]
    # None if the file does not set them.
    opposed: tuple[tuple[str, str], ...] | None
    acyclic: tuple[str, ...] | None
    reasons: YamlValue | None


def edge_types(reader: YamlReader, value: YamlValue | None, what: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """Read a list of edge types as canonical names, with a notice for an unknown one that looks misspelt."""
    for word in reader.words(value, what) if reader.file != "builtin" else ():
        name = as_name(str(word.data))
        if name not in vocabulary.words and (guess := closest(name, vocabulary.words, cutoff=0.8)):
            reader.notice(word, f'"{name}" is not in the vocabulary. Did you mean "{guess}"?')
    return tuple(dict.fromkeys(map(vocabulary.canonical, reader.names(value, what))))


def read_roles(text: str, reader: YamlReader, vocabulary: Vocabulary) -> RolesFile:
    top = reader.fields(reader.parse(text), "the file", ("roles", "opposed", "reasons", "version"))
    roles, acyclic, marks_acyclic = {}, list[str](), False
    for key, (_, value) in reader.entries(top.get("roles"), "roles").items():
        fields = {"edge_types": value}
        if isinstance(value.data, dict):
            fields = reader.fields(value, key, ("description", "edge_types", "causal", "acyclic"))
        marks_acyclic |= "acyclic" in fields
        roles[as_name(key)] = Role(
            edge_types(reader, fields.get("edge_types"), "edge_types", vocabulary),
            causal=bool(reader.boolean(fields.get("causal"), "causal")) or as_name(key) == "causal",
        )
        if reader.boolean(fields.get("acyclic"), "acyclic"):
            acyclic += roles[as_name(key)].edge_types
    pairs = reader.items(top.get("opposed"))
    if len(pairs) == 2 and all(isinstance(pair.data, str) and "," not in pair.data for pair in pairs):
        pairs = [top["opposed"]]
    opposed = []
    for pair in pairs:
        names = edge_types(reader, pair, "opposed", vocabulary)
        if len(names) == 2:
            opposed.append((names[0], names[1]))
        else:
            reader.error(pair, f'each item of opposed must be two edge types, not "{", ".join(names)}".')
    return RolesFile(
        roles,
        tuple(opposed) if "opposed" in top else None,
        tuple(acyclic) if marks_acyclic else None,
        top.get("reasons"),
    )
