"""Suggestions for an edge type, and for the values of `type` and `status`."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.model.dictionary import WILDCARD
from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.names import as_name
from mindnet.model.wording import counted
from mindnet.queries.editing.cursor_context import TypedWord
from mindnet.queries.editing.suggestion import NO_MATCH, Suggestion, match_rank
from mindnet.rules.gap_closing_edges import Opening

# The first word of a line may be prose, so it is completed as a field only from this length on.
_SHORTEST_FIELD = 3


def edge_types(graph: Graph, path: str, typed: TypedWord, openings: list[Opening]) -> list[Suggestion]:
    """Returns completions for an edge type, those that would close a gap first among equally good matches.

    An alias is offered only if it matches the typed text better than its canonical name does.
    """
    vault, wanted = graph.vault, as_name(typed.text)
    vocabulary = vault.dictionary.vocabulary
    may_be_prose = typed.kind == "field"
    if may_be_prose and (
        len(wanted) < _SHORTEST_FIELD or all(link.dialect != "field" for link in vault.links.outgoing(path))
    ):
        return []
    gap_closed_by: dict[str, str] = {}
    for opening in openings:
        for name in opening.edge_types:
            gap_closed_by.setdefault(name, opening.what)
    order = {name: number for number, name in enumerate(dict.fromkeys([*gap_closed_by, *vocabulary.inverses]))}
    ranks = {word: rank for word in vocabulary.words if (rank := match_rank(wanted, word)) < NO_MATCH}
    words = [word for word, rank in ranks.items() if not (may_be_prose and rank)]
    words = [word for word in words if word in order or ranks.get(vocabulary.canonical(word), NO_MATCH) > ranks[word]]
    words.sort(key=lambda word: (ranks[word], order.get(vocabulary.canonical(word), len(order))))

    def suggestion(word: str) -> Suggestion:
        name = vocabulary.canonical(word)
        detail = f"adds {gap_closed_by[name]}" if name in gap_closed_by else vocabulary.description(name)
        return Suggestion("edge_type", word, detail, typed.start, typed.end, word + typed.closer, name in gap_closed_by)

    return [suggestion(word) for word in words]


def node_types(graph: Graph, typed: TypedWord) -> Iterator[Suggestion]:
    vault = graph.vault
    used = Counter(name for path in vault.notes.included_paths for name in vault.note(path).names("type"))
    slots = (slot for template in vault.dictionary.templates for slot in template.slots)
    known = [
        *(name for slot in slots for name in slot.node_types),
        *(rule.node_type for rule in vault.settings.node_types),
    ]
    return _values(typed, used, {name: "" for name in known if name not in (WILDCARD, UNKNOWN_TYPE)})


def statuses(graph: Graph, typed: TypedWord) -> Iterator[Suggestion]:
    vault = graph.vault
    used = Counter(name for path in vault.notes.included_paths for name in graph.outline(path).nodes[0].statuses)
    effects: Iterable[tuple[Iterable[str], str]] = (
        (["accepted"], ""),
        (sorted(vault.dictionary.reasons.open_statuses), "still open"),
        (vault.settings.final_statuses, "finished"),
        (vault.settings.inactive_statuses, "makes the note fall"),
    )
    return _values(typed, used, {name: effect for names, effect in effects for name in names})


def as_prose(value: Suggestion) -> Suggestion:
    """Returns the suggestion spelled for a record's status line, such as "On hold" for `on_hold`."""
    text = value.text.replace("_", " ").capitalize()
    return value._replace(label=text, text=text)


def _values(typed: TypedWord, used: Counter[str], known: dict[str, str]) -> Iterator[Suggestion]:
    """Yields the used and known values that match, by best match and then by how many notes use them."""
    wanted = as_name(typed.text)
    ranks = {name: rank for name in (*known, *sorted(used)) if (rank := match_rank(wanted, name)) < NO_MATCH}
    for name in sorted(ranks, key=lambda name: (ranks[name], -used[name])):
        if name.replace("_", "").isalnum():
            facts = (known.get(name), counted(used[name], "note") if used[name] else None)
            yield Suggestion("value", name, ", ".join(filter(None, facts)), typed.start, typed.end, name)
