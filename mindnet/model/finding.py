"""Findings, and how severe each code is unless the settings say otherwise."""

from collections.abc import Iterable
from typing import NamedTuple

from mindnet.model.graph import Node

SEVERITIES = ("info", "warning", "error")
GAP_CODES = ("missing_slot", "missing_link")
# About a template and a node, in that order.
NODE_CODES = ("incomplete_chain", "search_limit")
# Only `inspect-chains` raises these.
SELECTION_CODES = ("only_candidates", "missing_edges", "no_causal_roles", "one_sided_connectivity")
DEFAULT_SEVERITIES = {
    "missing_slot": "warning",
    "missing_link": "warning",
    "incomplete_chain": "error",
    "search_limit": "warning",
    "dangling_target": "error",
    "dangling_target_heading": "warning",
    "unknown_edge_type": "warning",
    "broken_link": "info",
    "broken_heading_link": "info",
    "ambiguous_link": "warning",
    "prohibited_edge": "warning",
    "contradiction": "warning",
    "circular_reasoning": "warning",
    "invalid_frontmatter": "warning",
    "unquoted_link": "warning",
    "malformed_callout": "warning",
    "unreadable_note": "warning",
    "duplicate_id": "warning",
    "unused_ignore": "warning",
    **dict.fromkeys(SELECTION_CODES, "info"),
}


class Place(NamedTuple):
    file: str
    line: int
    column: int = 0


class Repair(NamedTuple):
    """A line to paste into a node, because of something that the vault already holds."""

    kind: str
    reason: str
    evidence: Place
    into: Node
    paste: str
    # The line at which the node gives way to candidates or to another node, if it does.
    above: int | None


class Gap(NamedTuple):
    """An empty slot, or an unsatisfied link between two filled ones."""

    template: str
    slot: str | None
    link: tuple[str, str] | None
    question: str | None
    # The node types that would fill the slot, or the edge types that would satisfy the link. Empty for any.
    wanted: tuple[str, ...]
    # The nodes next to it, and what fills each slot of its chain.
    beside: tuple[Node, ...]
    nodes: tuple[Node | None, ...]
    # Whether closing it would make the chain whole.
    is_last: bool
    repairs: tuple[Repair, ...] = ()

    @property
    def chain(self) -> list[Node]:
        return [node for node in self.nodes if node]


class Finding(NamedTuple):
    code: str
    file: str
    line: int
    # From 0, as in a link.
    column: int
    message: str
    # What it is about, free of line numbers. Baselines store it, so its form must not change.
    about: tuple[str, ...]
    # Every place that has a part in it, where there are several.
    related: tuple[Place, ...] = ()
    gap: Gap | None = None
    # Why the profile keeps it out of the report.
    withheld: str | None = None
    severity: str = ""

    @property
    def template(self) -> str | None:
        return self.gap.template if self.gap else self.about[0] if self.code in NODE_CODES else None

    @property
    def key(self) -> tuple[str, tuple[str, ...]]:
        return self.code, self.about

    @property
    def order(self) -> tuple[object, ...]:
        gap = (self.gap.template, self.gap.slot or "", self.gap.link or ()) if self.gap else ("", "", ())
        return (self.file, self.line, self.code, *gap, self.column, self.about)


def reaches(findings: Iterable[Finding], level: str) -> bool:
    """Whether any finding is at least as severe as `level`. None reaches `never`."""
    failing = SEVERITIES[SEVERITIES.index(level) :] if level in SEVERITIES else ()
    return any(finding.severity in failing for finding in findings)
