"""Finds node types in which no node has an edge, so that `check` and `gaps` can sum each type up in one line.

Also tells whether templates apply to decision records alone, which shortens those reports too.
"""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from mindnet.engine.run_rules import NoteResult
from mindnet.model.finding import Finding

# Fewer findings are as quickly read as a line that stands for them.
_FEWEST_FINDINGS = 3


class UnconnectedType(NamedTuple):
    """A node type whose checked nodes all lack edges, with their findings, which a report can sum up in one line."""

    name: str
    nodes: int
    findings: list[Finding]


def has_only_records(examined: Collection[NoteResult]) -> bool:
    """Whether decision records are the only nodes in these notes that a chain template applies to. False if none is."""
    return any(note.is_asked for note in examined) and not any(note.asked_nodes for note in examined)


def unconnected_types(examined: Collection[NoteResult], findings: list[Finding]) -> tuple[UnconnectedType, ...]:
    nodes = [node for note in examined for node in note.asked_nodes]
    connected = {node.type for node in nodes if node.has_edge}
    types = {node.id: node.type for node in nodes if node.type not in connected}
    by_type: dict[str, list[Finding]] = {}
    for finding in findings:
        stands_alone = finding.gap is not None and bool(finding.parts)
        if (stands_alone or finding.lacks_reason) and finding.about[0] in types:
            by_type.setdefault(types[finding.about[0]], []).append(finding)
    counts = Counter(types.values())
    return tuple(
        UnconnectedType(name, counts[name], found) for name, found in by_type.items() if len(found) >= _FEWEST_FINDINGS
    )
