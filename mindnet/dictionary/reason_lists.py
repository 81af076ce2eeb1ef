"""Reads the lists under `reasons` in chain_roles.yaml, and translates them into the vault's own edge types."""

from typing import Any

from mindnet.dictionary.roles import edge_types
from mindnet.dictionary.vocabulary import own_type
from mindnet.model.dictionary import Vocabulary
from mindnet.model.reason_lists import DirectedTypes, ReasonLists
from mindnet.text.yaml_reader import YamlReader
from mindnet.text.yaml_tree import YamlValue

_KEYS = tuple(key for key in ReasonLists._fields if key != "understood_edges")


def read_lists(
    reader: YamlReader, value: YamlValue | None, own: Vocabulary, builtin: Vocabulary
) -> dict[str, tuple[str, ...]]:
    """Return the lists that the file holds, before their names are translated."""
    words = Vocabulary({word: word for word in (*builtin.words, *own.words)}, {})
    return {
        key: edge_types(reader, names, key, words) if key.endswith("_edges") else reader.names(names, key)
        for key, names in reader.fields(value, "reasons", _KEYS).items()
    }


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
    """Return the vault's edge types that mean `name`, and those that mean its inverse."""

    def inverses(types: frozenset[str]) -> frozenset[str]:
        return frozenset(filter(None, map(own.inverse, types)))

    name = name if name in own.words else builtin.canonical(name)
    if name not in builtin.inverses:
        forward = frozenset({own.canonical(name)})
        return DirectedTypes(forward, inverses(forward))
    inverse = builtin.inverse(name)
    forward, backward = _equivalents(name, own, builtin), _equivalents(inverse, own, builtin)
    forward, backward = forward | inverses(backward), backward | inverses(forward)
    # A type that is its own inverse in the vault cannot say which end depends on the other.
    return (
        DirectedTypes(forward, backward) if inverse == name else DirectedTypes(forward - backward, backward - forward)
    )


def _equivalents(name: str | None, own: Vocabulary, builtin: Vocabulary) -> frozenset[str]:
    """Return the vault's name for a built-in type, plus its built-in aliases that the vault does not redefine."""
    undeclared = [word for word, meaning in builtin.words.items() if meaning == name and word not in own.words]
    return frozenset(filter(None, (name and own_type(name, own, builtin), *undeclared)))
