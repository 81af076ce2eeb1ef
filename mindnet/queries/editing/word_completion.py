"""Suggestions for an edge type, and for the values of `type` and `status`."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.model.dictionary import WILDCARD
from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.names import as_name
from mindnet.model.wording import counted
from mindnet.queries.editing.cursor_context import TypedWord
from mindnet.queries.editing.edge_type_help import meaning
from mindnet.queries.editing.suggestion import UNLIKE, Suggestion, likeness
from mindnet.rules.gap_closing_edges import Opening

# In prose, a shorter start of a line says too little.
_SHORTEST_FIELD = 3


def edge_types(graph: Graph, path: str, typed: TypedWord, openings: list[Opening]) -> list[Suggestion]:
    """Those that would close a gap come first. An alias is offered once it is being typed and its type is not."""
    vault, wanted = graph.vault, as_name(typed.text)
    vocabulary = vault.dictionary.vocabulary
    is_guess = typed.kind == "field"
    if is_guess and (len(wanted) < _SHORTEST_FIELD or all(link.dialect != "field" for link in vault.links(path))):
        return []
    filling: dict[str, str] = {}
    for opening in openings:
        for name in opening.edge_types:
            filling.setdefault(name, opening.what)
    order = {name: number for number, name in enumerate(dict.fromkeys([*filling, *vocabulary.inverses]))}
    alike = {word: rank for word in vocabulary.words if (rank := likeness(wanted, word)) < UNLIKE}
    words = [word for word, rank in alike.items() if not (is_guess and rank)]
    words = [word for word in words if word in order or alike.get(vocabulary.canonical(word), UNLIKE) > alike[word]]
    words.sort(key=lambda word: (alike[word], order.get(vocabulary.canonical(word), len(order))))

    def suggestion(word: str) -> Suggestion:
        name = vocabulary.canonical(word)
        detail = f"adds {filling[name]}" if name in filling else meaning(vault, name)
        return Suggestion("edge_type", word, detail, typed.start, typed.end, word + typed.closer, name in filling)

    return [suggestion(word) for word in words]


def node_types(graph: Graph, typed: TypedWord) -> Iterator[Suggestion]:
    vault = graph.vault
    used = Counter(name for path in vault.included_paths for name in vault.note(path).names("type"))
    slots = (slot for template in vault.dictionary.templates for slot in template.slots)
    known = [
        *(name for slot in slots for name in slot.node_types),
        *(rule.node_type for rule in vault.settings.node_types),
    ]
    return _values(typed, used, {name: "" for name in known if name not in (WILDCARD, UNKNOWN_TYPE)})


def statuses(graph: Graph, typed: TypedWord) -> Iterator[Suggestion]:
    vault = graph.vault
    used = Counter(name for path in vault.included_paths for name in graph.outline(path).nodes[0].statuses)
    effects: Iterable[tuple[Iterable[str], str]] = (
        (["accepted"], ""),
        (sorted(vault.dictionary.reasons.open_statuses), "still open"),
        (vault.settings.final_statuses, "finished"),
        (vault.settings.inactive_statuses, "makes the note fall"),
    )
    return _values(typed, used, {name: effect for names, effect in effects for name in names})


def as_prose(value: Suggestion) -> Suggestion:
    text = value.text.replace("_", " ").capitalize()
    return value._replace(label=text, text=text)


def _values(typed: TypedWord, used: Counter[str], known: dict[str, str]) -> Iterator[Suggestion]:
    """What the vault uses most comes first."""
    wanted = as_name(typed.text)
    alike = {name: rank for name in (*known, *sorted(used)) if (rank := likeness(wanted, name)) < UNLIKE}
    for name in sorted(alike, key=lambda name: (alike[name], -used[name])):
        if name.replace("_", "").isalnum():
            facts = (known.get(name), counted(used[name], "note") if used[name] else None)
            yield Suggestion("value", name, ", ".join(filter(None, facts)), typed.start, typed.end, name)
