"""Findings. What each code means stands with its rule."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mindnet.model.graph import Node
from mindnet.model.wording import quoted

SEVERITIES = ("info", "warning", "error")
# The severity of a finding that an ignore or a setting has silenced.
OFF = "off"
# Why a link is withheld that only `gaps` lists.
OPTIONAL_LINK = "links are not required"
GAP_CODES = ("missing_slot", "missing_link")
# About a template and a node, in that order.
NODE_CODES = ("incomplete_chain", "search_limit")
PREMISE_CODES = ("fallen_premise", "disputed_premise")
# About what a node rests on, the most pressing first.
REASON_CODES = (*PREMISE_CODES, "ungrounded")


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


class Cause(NamedTuple):
    """Why a node has fallen or is disputed, and the line that says so."""

    kind: Literal["status", "superseded", "contradicted"]
    place: Place
    # None for a status.
    by: Node | None = None


class Doubt(NamedTuple):
    """A node that has fallen or, failing that, is disputed."""

    node: Node
    has_fallen: bool
    # The first few, and how many others there are.
    causes: tuple[Cause, ...]
    more_causes: int = 0
    # The first few of the last nodes along `superseded_by`.
    successors: tuple[Node, ...] = ()

    @property
    def state(self) -> str:
        return "fallen" if self.has_fallen else "disputed"

    @property
    def pointers(self) -> list[tuple[Place, str]]:
        """The lines that say so, and the successors, each with what is there."""
        found = [(cause.place, _what_it_says(self.node, cause)) for cause in self.causes]
        return found + [
            (Place(node.file, node.line), f"The successor {quoted(node.label)}") for node in self.successors
        ]


class Reliance(NamedTuple):
    """A node that rests directly on a premise in doubt."""

    node: Node
    premise: Doubt
    # Where the edge is written, hop by hop from the premise, and the transit nodes that it passes.
    hops: tuple[Place, ...]
    via: tuple[Node, ...]
    # The first few of its other premises that stand.
    valid_premises: tuple[Node, ...]
    # How many nodes rest on it at any depth, and whether counting stopped there.
    dependants: int
    has_more_dependants: bool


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
    # The gaps that it speaks for, where a node stands alone or is ungrounded.
    parts: tuple["Finding", ...] = ()
    reliance: Reliance | None = None
    # The template whose chain it is about.
    template: str | None = None
    # Whether it reports a node that rests on nothing. The node's id is `about[0]`.
    lacks_reason: bool = False
    # For an ignore that may silence nothing, the code that the ignore names.
    ignored_code: str | None = None

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column)

    @property
    def has_fallen_premise(self) -> bool:
        return self.reliance is not None and self.reliance.premise.has_fallen

    @property
    def repairs(self) -> tuple[Repair, ...]:
        """Its gap's, or those of the gaps that it takes the place of."""
        return self.gap.repairs if self.gap else tuple(repair for part in self.parts for repair in part.repairs)

    @property
    def pointers(self) -> list[tuple[Place, str]]:
        """Other places to look at, each with what is there. Unlike at `related`, an ignore there does nothing."""
        if not self.reliance:
            return []
        hops = (hop for hop in self.reliance.hops if hop[:2] != (self.file, self.line))
        return self.reliance.premise.pointers + [(hop, "The edge is written here") for hop in hops]

    @property
    def key(self) -> tuple[str, tuple[str, ...]]:
        return self.code, self.about

    @property
    def order(self) -> tuple[object, ...]:
        gap = (self.gap.template, self.gap.slot or "", self.gap.link or ()) if self.gap else ("", "", ())
        return (self.file, self.line, self.code, *gap, self.column, self.about)


def _what_it_says(node: Node, cause: Cause) -> str:
    what = f"{cause.kind} by {quoted(cause.by.label)}" if cause.by else node.inactive_as_written
    return f"{quoted(node.label)} is {what}"


def reaches(findings: Iterable[Finding], level: str) -> bool:
    """Whether any finding is at least as severe as `level`. None reaches `never`."""
    failing = SEVERITIES[SEVERITIES.index(level) :] if level in SEVERITIES else ()
    return any(finding.severity in failing for finding in findings)
