"""What reports say of an impact, and its tree cut into pieces that fit a page."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from mindnet.analysis.traversal import TreeNode
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.wording import counted, quoted
from mindnet.queries.impact import Impact, Unused
from mindnet.rules import doubt_wording

# Indenting a long chain all the way would take quadratic room, and Markdown parsers give up on deep lists.
_MOST_LEVELS = 8
CONTINUED = "continued below"


class ImpactRow(NamedTuple):
    branch: TreeNode
    # For each level down to its own, whether the node there is the last among its siblings.
    lasts: tuple[bool, ...]
    # What rests on it comes as a tree of its own.
    is_continued: bool


class Tree(NamedTuple):
    root: Node
    depth: int
    rows: list[ImpactRow]


def trees(start: tuple[Node, ...], branches: list[TreeNode]) -> Iterator[Tree]:
    below: dict[str, list[TreeNode]] = {}
    for branch in branches:
        below.setdefault(branch.parent.id, []).append(branch)

    def rows(parent: Node, above: tuple[bool, ...]) -> Iterator[ImpactRow]:
        siblings = below.get(parent.id, [])
        for branch in siblings:
            lasts = (*above, branch is siblings[-1])
            has_room = len(lasts) < _MOST_LEVELS
            yield ImpactRow(branch, lasts, not has_room and branch.node.id in below)
            if has_room:
                yield from rows(branch.node, lasts)

    roots = deque((node, 0) for node in start if node.id in below)
    while roots:
        root, depth = roots.popleft()
        tree = Tree(root, depth, list(rows(root, ())))
        roots.extend((row.branch.node, row.branch.depth) for row in tree.rows if row.is_continued)
        yield tree


def summary(impact: Impact) -> str:
    name, branches = quoted(impact.node.label), impact.dependants
    if not branches:
        return f"Nothing{' that stands' if impact.unused and impact.unused.fallen else ''} rests on {name}."
    direct, depth = sum(branch.depth == 1 for branch in branches), branches[-1].depth
    resting = f"{counted(len(branches), 'node rests', 'nodes rest')} on {name}"
    return f"{resting}." if depth == 1 else f"{resting}: {direct:,} directly, and up to {depth:,} steps away."


def standing(impact: Impact) -> str:
    doubt = impact.doubt
    if doubt is None:
        return "It has not fallen, and is not disputed."
    return " ".join(
        [
            f"It {doubt_wording.state(doubt)}: {doubt_wording.explanation(doubt)}.",
            *doubt_wording.line_of_successors(doubt),
        ]
    )


def remarks(impact: Impact) -> Iterator[str]:
    if impact.part is not None:
        yield f"The section {quoted(impact.part)} is no node of its own, so this is for all of the one around it."
    if impact.unused:
        yield from _why_nothing(impact, impact.unused)


def _why_nothing(impact: Impact, unused: Unused) -> Iterator[str]:
    fallen, facts, linking = (doubt_wording.list_labels(nodes, len(nodes)) for nodes in unused[:3])
    if fallen:
        yield f"What rested on it has fallen: {fallen}."
    if facts:
        yield f"What followed from it is a fact, and stays true whatever becomes of it: {facts}."
    if linking:
        yield f"Linked from {linking}, but not as a reason."
    if impact.doubt or fallen or facts:
        return
    if impact.node.is_record:
        yield 'If a record does rest on it, say so there with "Depends on:" and a link.'
    elif unused.edge_type:
        yield f"If a note does rest on it, say so there with a link of the type {unused.edge_type}."


def kind_of(node: Node) -> str:
    """With a leading space, or empty."""
    return "" if node.type == UNKNOWN_TYPE else f" ({node.type})"
