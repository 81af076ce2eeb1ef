"""The sentences and lists of `show`, which its text and Markdown reports share."""

from collections.abc import Iterator
from typing import NamedTuple

from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.grouping import grouped
from mindnet.model.wording import counted, either, in_a_sentence, quoted
from mindnet.queries.show import Cited, Described, Reason, ShownFile, ShownNode


class ListedNode(NamedTuple):
    """An item in one of `show`'s lists: a node, a short text on its state, and whether to show that as a problem."""

    described: Described
    state: str
    is_alarming: bool


def state_of(described: Described) -> str:
    """Returns the node's status, or "superseded" or "disputed" if an edge makes it so and the status does not."""
    doubt, status = described.doubt, described.status
    if doubt is None or described.node.inactive:
        return status or ""
    word = "superseded" if doubt.has_fallen else "disputed"
    return f"{word}, though marked {status}" if status and doubt.has_fallen else word


def facts(described: Described) -> list[str]:
    """Returns the node's type, state and date, leaving out any that it lacks."""
    node_type = described.node.type
    return [fact for fact in (node_type != UNKNOWN_TYPE and node_type, state_of(described), described.date) if fact]


def warning(shown: ShownNode) -> str | None:
    """Returns the sentence that leads the report of a node which has fallen, is disputed, or rests on one that is."""
    own, weak = shown.described, shown.weak_premise
    if own.doubt and own.doubt.has_fallen:
        fall = f"{quoted(own.name)} has fallen: it is {own.node.inactive_as_written or 'superseded'}."
        if shown.holds_now:
            return f"{fall} What holds now: {either((quoted(now.described.name) for now in shown.holds_now), 'and')}."
        return f"{fall} {'What replaced it has fallen too.' if shown.superseded_by else 'No successor was found.'}"
    if own.doubt:
        others = either((quoted(cause.by.label) for cause in own.doubt.causes if cause.by), "and")
        return f"{quoted(own.name)} is disputed: it is contradicted by {others}."
    return f"This rests on {quoted(weak.name)}, which is {state_of(weak)}." if weak else None


def lists_of(shown: ShownNode) -> Iterator[tuple[str, list[ListedNode]]]:
    """Yields the heading and items of each non-empty list of related nodes, such as "Rests on" and "Replaced by"."""
    further = len(shown.dependants) - len(shown.direct_dependants)
    holding = [now.described for now in shown.holds_now]
    cited = {found.quoted.described.node: found.quoted.described for found in shown.cites}
    # A record's text cites many others in passing. A note such as AGENTS.md is shown for what it cites.
    named = (*shown.supersedes, *shown.superseded_by, *shown.amends, *shown.amended_by)
    for described in (*named, *(reason.described for reason in shown.reasons)):
        cited.pop(described.node, None)
    others = [found for found in cited.values() if found.has_fallen or not shown.described.node.is_record]
    lists = {
        "Rests on": list(map(_reason_item, shown.reasons)),
        "Replaces": [ListedNode(old, state_of(old), False) for old in shown.supersedes],
        "Replaced by": _items([] if shown.superseded_by == holding else shown.superseded_by),
        "Amends": _items([old for old in shown.amends if old not in shown.supersedes]),
        "Amended by": _items([new for new in shown.amended_by if new not in shown.superseded_by]),
        "Inside it": _items(shown.inside),
        "What rests on it" + (f" ({further:,} more indirectly)" if further else ""): _items(shown.direct_dependants),
        "Cites" + (" what has fallen" if shown.described.node.is_record else ""): _items(
            sorted(others, key=lambda described: not described.has_fallen)
        ),
    }
    return ((heading, items) for heading, items in lists.items() if items)


def _items(nodes: list[Described]) -> list[ListedNode]:
    return [ListedNode(described, state_of(described), described.doubt is not None) for described in nodes]


def _reason_item(reason: Reason) -> ListedNode:
    described, weak = reason.described, reason.weak_premise
    if described.doubt:
        return ListedNode(described, state_of(described), True)
    if weak:
        return ListedNode(described, f"rests on {quoted(weak.name)}, which is {state_of(weak)}", True)
    return ListedNode(described, described.status or "holds", False)


def remarks(shown: ShownNode) -> Iterator[str]:
    if shown.part is not None:
        yield f"The section {quoted(shown.part)} is no node of its own, so this is for all of the one around it."
    if names := [quoted(name) for name in shown.other_reasons]:
        yield f"It rests on {in_a_sentence(names)}, which {'is no note' if len(names) == 1 else 'are no notes'}."
    if not (shown.dependants or shown.cited_by):
        yield "Nothing rests on it, and nothing cites it."


def by_decision(shown: ShownFile) -> list[tuple[Cited, list[int]]]:
    """Returns each cited decision once, in the report's order, with all the lines that cite it."""
    groups = grouped((cited.citation.node.id, cited) for cited in shown.cites)
    return [(same[0], [cited.citation.line for cited in same]) for same in groups.values()]


def file_summary(shown: ShownFile) -> str:
    decisions = [cited.quoted.described for cited, _ in by_decision(shown)]
    if not decisions:
        return f"{shown.file} cites no decision{'' if shown.has_records else ': this vault has no records and no log'}."
    fallen = sum(described.has_fallen for described in decisions)
    of_them = f", of which {counted(fallen, 'has', 'have')} fallen" if len(decisions) > 1 else ", which has fallen"
    order = f" The nearest to line {shown.line} comes first." if shown.line and len(decisions) > 1 else ""
    return f"{shown.file} cites {counted(len(decisions), 'decision')}{of_them if fallen else ''}.{order}"
