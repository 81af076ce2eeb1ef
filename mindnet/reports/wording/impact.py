"""The sentences and dependency trees of `impact`, which several formats share."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from mindnet.analysis.traversal import TreeNode
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.grouping import grouped
from mindnet.model.wording import counted, quoted
from mindnet.queries.impact import Impact, NonDependants
from mindnet.reports.wording.citations import extent
from mindnet.rules import doubt_wording

# Indenting a long chain all the way would take quadratic room, and Markdown parsers give up on deep lists.
_MOST_LEVELS = 8
CONTINUED = "continued below"


class ImpactRow(NamedTuple):
    branch: TreeNode
    # For each level down to its own, whether the node there is the last among its siblings.
    last_flags: tuple[bool, ...]
    # True at the depth limit, where its dependants follow as a separate tree.
    is_continued: bool


class ImpactTree(NamedTuple):
    root: Node
    depth: int
    rows: list[ImpactRow]


def trees(start: tuple[Node, ...], branches: list[TreeNode]) -> Iterator[ImpactTree]:
    """Yields the dependants as trees of limited depth. A deeper branch continues as a tree of its own."""
    below = grouped((branch.parent.id, branch) for branch in branches)

    def rows(parent: Node, above: tuple[bool, ...]) -> Iterator[ImpactRow]:
        siblings = below.get(parent.id, [])
        for branch in siblings:
            last_flags = (*above, branch is siblings[-1])
            has_room = len(last_flags) < _MOST_LEVELS
            yield ImpactRow(branch, last_flags, not has_room and branch.node.id in below)
            if has_room:
                yield from rows(branch.node, last_flags)

    roots = deque((node, 0) for node in start if node.id in below)
    while roots:
        root, depth = roots.popleft()
        tree = ImpactTree(root, depth, list(rows(root, ())))
        roots.extend((row.branch.node, row.branch.depth) for row in tree.rows if row.is_continued)
        yield tree


def summary(impact: Impact) -> str:
    name, branches = quoted(impact.node.label), impact.dependants
    if not branches:
        some_fell = impact.non_dependants and impact.non_dependants.fallen
        nothing = "Nothing that stands rests on" if some_fell else "Nothing rests on"
        amending = impact.non_dependants.amending if impact.non_dependants else []
        uses = [f"amended by {doubt_wording.list_labels(amending, len(amending))}"] if amending else []
        uses += [f"cited by {extent(impact.cited_by)}"] if impact.cited_by else []
        return f"{name} is {', and '.join(uses)}. {nothing} it." if uses else f"{nothing} {name}."
    direct, depth = sum(branch.depth == 1 for branch in branches), branches[-1].depth
    resting = f"{counted(len(branches), 'node rests', 'nodes rest')} on {name}"
    return f"{resting}." if depth == 1 else f"{resting}: {direct:,} directly, and up to {depth:,} steps away."


def validity_sentence(impact: Impact) -> str:
    doubt = impact.doubt
    if doubt is None:
        return "It has not fallen, and is not disputed."
    state = f"It {doubt_wording.state(doubt)}: {doubt_wording.explanation(doubt)}."
    return " ".join([state, *doubt_wording.line_of_successors(doubt)])


def remarks(impact: Impact) -> Iterator[str]:
    if impact.part is not None:
        yield f"The section {quoted(impact.part)} is no node of its own, so this is for all of the one around it."
    if impact.non_dependants:
        yield from _why_nothing(impact, impact.non_dependants)


def _why_nothing(impact: Impact, non_dependants: NonDependants) -> Iterator[str]:
    groups = non_dependants.fallen, non_dependants.facts, non_dependants.linking
    fallen, facts, linking = (doubt_wording.list_labels(nodes, len(nodes)) for nodes in groups)
    if fallen:
        yield f"What rested on it has fallen: {fallen}."
    if facts:
        yield f"What followed from it is a fact, and stays true whatever becomes of it: {facts}."
    if linking:
        yield f"Linked from {linking}, but not as a reason."
    if impact.doubt or fallen or facts:
        return
    if impact.node.is_entry:
        yield "If an entry does rest on it, mindnet link writes that edge, with the type depends_on."
    elif impact.node.is_record:
        yield "If a record does rest on it, mindnet link writes that edge, with the type depends_on."
    elif non_dependants.edge_type:
        yield f"If a note does rest on it, mindnet link writes that edge, with the type {non_dependants.edge_type}."


def kind_of(node: Node) -> str:
    """Returns the node's type as " (type)", or "" if it has none."""
    return "" if node.type == UNKNOWN_TYPE else f" ({node.type})"
