"""What the dictionary says about reasons. docs/dictionary.md explains each list."""

from typing import NamedTuple


class DirectedTypes(NamedTuple):
    """The types that state one kind of edge: read from its start, and read from its end."""

    forward: frozenset[str] = frozenset()
    backward: frozenset[str] = frozenset()


class ReasonLists(NamedTuple):
    """The fields are named as in the file, but for the last."""

    fact_types: frozenset[str] = frozenset()
    finished_fact_types: frozenset[str] = frozenset()
    chosen_types: frozenset[str] = frozenset()
    reasoned_types: frozenset[str] = frozenset()
    premise_edges: DirectedTypes = DirectedTypes()
    cause_edges: DirectedTypes = DirectedTypes()
    remedy_edges: DirectedTypes = DirectedTypes()
    superseding_edges: DirectedTypes = DirectedTypes()
    amending_edges: DirectedTypes = DirectedTypes()
    disputing_edges: DirectedTypes = DirectedTypes()
    open_statuses: frozenset[str] = frozenset()
    void_statuses: frozenset[str] = frozenset()
    # The edge types of which mindnet can tell whether they give a reason.
    understood_edges: frozenset[str] = frozenset()
