"""The node types, edge types and statuses listed under `reasons` in chain_roles.yaml. See docs/dictionary.md."""

from typing import NamedTuple


class DirectedTypes(NamedTuple):
    """The edge types that express one relation (`based_on`), and the inverse types that express it backwards."""

    forward: frozenset[str] = frozenset()
    backward: frozenset[str] = frozenset()


class ReasonLists(NamedTuple):
    """The lists under `reasons`. Each field but `understood_edges` is named after its key in the file."""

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
    # The edge types for which mindnet knows whether they state a reason.
    understood_edges: frozenset[str] = frozenset()
