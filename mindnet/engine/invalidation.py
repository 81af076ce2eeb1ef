"""Decides which notes must be checked again after a change."""

from collections.abc import Collection, Iterator
from itertools import islice

from mindnet.engine.run_rules import NoteResult
from mindnet.graph.footprints import GraphChange
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.rules.rule import ChangeContext, Rule

# Following a change this many steps for each kept note costs about as much as examining them all again.
_STEPS_PER_NOTE = 20


def unaffected_results(
    kept: dict[str, NoteResult], graph: Graph, change: GraphChange, rules: Collection[Rule]
) -> dict[str, NoteResult]:
    """Returns the earlier results that the change cannot have affected, by each rule's `scope` and `reach`."""
    if any(rule.scope == "vault" and not rule.reach for rule in rules):
        return {}
    stale = change.relinked | (change.neighbours if any(rule.scope != "note" for rule in rules) else set())
    left = dict(kept)
    for path in stale:
        left.pop(path, None)

    def earlier_findings(code: str) -> Iterator[tuple[str, Finding]]:
        return ((path, found) for path, note in kept.items() for found in note.findings if found.code == code)

    for reach in dict.fromkeys(rule.reach for rule in rules if rule.reach):
        reached = iter(reach(ChangeContext(graph, change, earlier_findings)) if left else ())
        for path in islice(reached, _STEPS_PER_NOTE * len(left)):
            left.pop(path, None)
        if next(reached, None) is not None:
            return {}
    return left
