"""The lists under `reasons` in chain_roles.yaml, in the words of the vault's own vocabulary."""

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
    """Those that the file holds, with their names as written."""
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
            ways = [_ways(name, own, builtin) for name in names]
            forward = frozenset(name for way in ways for name in way.forward)
            backward = frozenset(name for way in ways for name in way.backward)
            fields[key] = DirectedTypes(forward, backward)
            understood |= forward | backward
    fields["understood_edges"] = frozenset(understood)
    return ReasonLists(**fields)


def _ways(name: str, own: Vocabulary, builtin: Vocabulary) -> DirectedTypes:
    def inverses(types: frozenset[str]) -> frozenset[str]:
        return frozenset(filter(None, map(own.inverse, types)))

    name = name if name in own.words else builtin.canonical(name)
    if name not in builtin.inverses:
        forward = frozenset({own.canonical(name)})
        return DirectedTypes(forward, inverses(forward))
    inverse = builtin.inverse(name)
    forward, backward = _standing_for(name, own, builtin), _standing_for(inverse, own, builtin)
    forward, backward = forward | inverses(backward), backward | inverses(forward)
    # A type that the vault gives no direction cannot say which end rests on the other.
    return (
        DirectedTypes(forward, backward) if inverse == name else DirectedTypes(forward - backward, backward - forward)
    )


def _standing_for(name: str | None, own: Vocabulary, builtin: Vocabulary) -> frozenset[str]:
    """A built-in word that the vault does not declare stays as written in its edges, and keeps its meaning."""
    undeclared = [word for word, meaning in builtin.words.items() if meaning == name and word not in own.words]
    return frozenset(filter(None, (name and own_type(name, own, builtin), *undeclared)))
