"""Parses chain_roles.yaml: the groups of edge types that templates refer to, and the lists under `reasons`."""

from typing import Any, NamedTuple

from mindnet.dictionary.vocabulary import own_type
from mindnet.model.dictionary import DirectedTypes, ReasonLists, Role, Vocabulary
from mindnet.model.names import as_name, closest
from mindnet.text.yaml_config_values import YamlReader
from mindnet.text.yaml_tree import YamlValue

_REASON_KEYS = tuple(key for key in ReasonLists._fields if key != "understood_edges")


class RolesFile(NamedTuple):
    roles: dict[str, Role]
    # None if the file does not set them.
    opposed: tuple[tuple[str, str], ...] | None
    acyclic: tuple[str, ...] | None
    # The lists under `reasons` as written. `reason_lists` maps their edge types to the vault's names.
    reasons: dict[str, tuple[str, ...]]


def edge_types(reader: YamlReader, value: YamlValue | None, what: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """Reads a list of edge types as canonical names, with a notice for an unknown one that looks misspelt."""
    for word in reader.words(value, what) if reader.file != "builtin" else ():
        name = as_name(str(word.data))
        if name not in vocabulary.words and (guess := closest(name, vocabulary.words, cutoff=0.8)):
            reader.notice(word, f'"{name}" is not in the vocabulary. Did you mean "{guess}"?')
    return tuple(dict.fromkeys(map(vocabulary.canonical, reader.names(value, what))))


def read_roles(text: str, reader: YamlReader, vocabulary: Vocabulary, builtin: Vocabulary) -> RolesFile:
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
    words = Vocabulary({word: word for word in (*builtin.words, *vocabulary.words)}, {})
    reasons = {
        key: edge_types(reader, names, key, words) if key.endswith("_edges") else reader.names(names, key)
        for key, names in reader.fields(top.get("reasons"), "reasons", _REASON_KEYS).items()
    }
    return RolesFile(
        roles, tuple(opposed) if "opposed" in top else None, tuple(acyclic) if marks_acyclic else None, reasons
    )


def reason_lists(lists: dict[str, tuple[str, ...]], own: Vocabulary, builtin: Vocabulary) -> ReasonLists:
    fields: dict[str, Any] = {key: frozenset(names) for key, names in lists.items()}
    understood: set[str] = set()
    for key, names in (*lists.items(), ("understood_edges", tuple(builtin.inverses))):
        if key.endswith("_edges"):
            translated = [_directed_types(name, own, builtin) for name in names]
            forward = frozenset(name for types in translated for name in types.forward)
            backward = frozenset(name for types in translated for name in types.backward)
            fields[key] = DirectedTypes(forward, backward)
            understood |= forward | backward
    fields["understood_edges"] = frozenset(understood)
    return ReasonLists(**fields)


def _directed_types(name: str, own: Vocabulary, builtin: Vocabulary) -> DirectedTypes:
    """Returns the vault's edge types that mean `name`, and those that mean its inverse."""

    def inverses(types: frozenset[str]) -> frozenset[str]:
        return frozenset(filter(None, map(own.inverse, types)))

    name = name if name in own.words else builtin.canonical(name)
    if name not in builtin.inverses:
        forward = frozenset({own.canonical(name)})
        return DirectedTypes(forward, inverses(forward))
    inverse = builtin.inverse(name)
    forward, backward = _equivalents(name, own, builtin), _equivalents(inverse, own, builtin)
    forward, backward = forward | inverses(backward), backward | inverses(forward)
    if inverse == name:
        return DirectedTypes(forward, backward)
    # A type that is its own inverse in the vault cannot say which end depends on the other.
    return DirectedTypes(forward - backward, backward - forward)


def _equivalents(name: str | None, own: Vocabulary, builtin: Vocabulary) -> frozenset[str]:
    """Returns the vault's name for a built-in type, plus its built-in aliases that the vault does not redefine."""
    undeclared = [word for word, meaning in builtin.words.items() if meaning == name and word not in own.words]
    return frozenset(filter(None, (name and own_type(name, own, builtin), *undeclared)))
