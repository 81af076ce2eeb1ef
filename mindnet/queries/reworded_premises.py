"""The premises whose text has changed between two states of a vault, with what rests on them."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal, TreeNode
from mindnet.engine.rename_map import RenameMap
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.queries.text_comparison import NoteWords, first_changed_line

# With all the dependants of each, rewording a long chain would take quadratic time.
MOST_DEPENDANTS = 100


class RewordedPremise(NamedTuple):
    premise: Node
    # The line of the first word that differs.
    line: int
    dependants: list[TreeNode]
    has_more: bool


def reworded_premises(before: Graph, traversal: Traversal, names: RenameMap) -> Iterator[RewordedPremise]:
    """Yields each premise whose text differs from `before` and that has not fallen, with its dependants.

    `traversal` is over the later graph.
    """
    after = traversal.graph
    for earlier, path in sorted(names.changed.items(), key=lambda pair: pair[1]):
        old, new = NoteWords(before, earlier, names.new_name), NoteWords(after, path, str)
        for node in after.outline(path).nodes:
            was = before.find_node(names.old_name(node.id))
            # Skip a section whose only dependant is its own note, since that note is reported.
            is_premise = any(support.dependant.id != path for support in traversal.dependants(node))
            if was and is_premise and not traversal.has_fallen(node):
                line = first_changed_line(old.words_of(was), new.words_of(node), node)
                if line is not None:
                    found = list(islice(traversal.impact([node]), MOST_DEPENDANTS + 1))
                    yield RewordedPremise(node, line, found[:MOST_DEPENDANTS], len(found) > MOST_DEPENDANTS)
