"""The `Finding` type and the details that a finding can carry. Each code is explained by its rule."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mindnet.model.graph import Node
from mindnet.model.wording import quoted

SEVERITIES = ("info", "warning", "error")
# The severity of a finding that an ignore or a setting has silenced.
OFF = "off"
# The `withheld` reason of a missing link that the profile does not require. Only `gaps` lists these.
OPTIONAL_LINK = "links are not required"


class Place(NamedTuple):
    file: str
    line: int
    column: int = 0


class EdgeLine(NamedTuple):
    """A suggested edge, with the Markdown that would state it. `gaps` prints that text, and an editor inserts it."""

    source: Node
    type: str
    # None for a link that is left empty for the user to fill in.
    target: Node | None
    text: str
    # The line to put it above, usually the heading that ends the source's own text. None for the end of the note.
    above: int | None


class Repair(NamedTuple):
    """An edge that would close a gap, and what in the vault suggests it."""

    kind: str
    reason: str
    evidence: Place
    edge: EdgeLine


class Gap(NamedTuple):
    """What a chain lacks: a node for an empty slot, or an edge for a template link between two filled slots."""

    template: str
    slot: str | None
    link: tuple[str, str] | None
    question: str | None
    # The node types that would fill the slot, or the edge types that would satisfy the link. Empty for any.
    wanted: tuple[str, ...]
    # The nodes next to the gap, and the node (or None) in each slot of its chain.
    beside: tuple[Node, ...]
    nodes: tuple[Node | None, ...]
    # Whether closing it would make the chain whole.
    is_last: bool
    repairs: tuple[Repair, ...] = ()
    # A note that is written as the reason of the chain's only node, and fills no slot because it has no type.
    untyped_reason: Node | None = None

    @property
    def chain(self) -> list[Node]:
        return [node for node in self.nodes if node]


class Cause(NamedTuple):
    """One reason why a node has fallen or is disputed, with the place that states it."""

    kind: Literal["status", "superseded", "contradicted"]
    place: Place
    # The node that supersedes or contradicts it. None for a status.
    by: Node | None = None


class Doubt(NamedTuple):
    """A node that has fallen or is disputed, with the causes."""

    node: Node
    has_fallen: bool
    # The first few causes, and the number of further ones.
    causes: tuple[Cause, ...]
    more_causes: int = 0
    # The first few nodes at the ends of its `superseded_by` edges, followed as far as they go.
    successors: tuple[Node, ...] = ()

    @property
    def state(self) -> str:
        return "fallen" if self.has_fallen else "disputed"

    @property
    def pointers(self) -> list[tuple[Place, str]]:
        """The places of the causes and the successors, each with a label."""
        found = [(cause.place, _cause_label(self.node, cause)) for cause in self.causes]
        return found + [
            (Place(node.file, node.line), f"The successor {quoted(node.label)}") for node in self.successors
        ]


class Reliance(NamedTuple):
    """A node's direct dependency on a fallen or disputed premise, with the details that its finding reports."""

    node: Node
    premise: Doubt
    # Where the edge is written, hop by hop from the premise, and the transit nodes that it passes.
    hops: tuple[Place, ...]
    via: tuple[Node, ...]
    # The first few of its other premises that are not in doubt.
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
    # Identifies its subject without line numbers. Baselines store it, so its form must not change.
    about: tuple[str, ...]
    # All its places, if it spans several. An ignore at any of them silences it.
    related: tuple[Place, ...] = ()
    gap: Gap | None = None
    # Why the profile keeps it out of the report.
    withheld: str | None = None
    severity: str = ""
    # The gap findings that were merged into this one, for a node that stands alone or is ungrounded.
    parts: tuple["Finding", ...] = ()
    reliance: Reliance | None = None
    # The template whose chain it is about.
    template: str | None = None
    # Whether it reports a node that rests on nothing. The node's id is `about[0]`.
    lacks_reason: bool = False
    # For an `unused_ignore` finding, the code that the ignore names.
    ignored_code: str | None = None
    # The last part of the message, if it gives an example of a line to add.
    sample: str = ""
    # Whether it is withheld only because its chain is below the profile's minimums.
    is_below_profile: bool = False

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column)

    @property
    def has_fallen_premise(self) -> bool:
        return self.reliance is not None and self.reliance.premise.has_fallen

    @property
    def repairs(self) -> tuple[Repair, ...]:
        """The suggested repairs for this finding's gap, or for the gap findings that were merged into this one."""
        return self.gap.repairs if self.gap else tuple(repair for part in self.parts for repair in part.repairs)

    @property
    def pointers(self) -> list[tuple[Place, str]]:
        """Labelled places that explain a fallen or disputed premise: its causes, its successors and the edge to it.

        Unlike with `related`, an ignore comment at one of these places does not silence the finding.
        """
        if not self.reliance:
            return []
        hops = (hop for hop in self.reliance.hops if (hop.file, hop.line) != (self.file, self.line))
        return self.reliance.premise.pointers + [(hop, "The edge is written here") for hop in hops]

    @property
    def key(self) -> tuple[str, tuple[str, ...]]:
        return self.code, self.about

    @property
    def order(self) -> tuple[object, ...]:
        gap = (self.gap.template, self.gap.slot or "", self.gap.link or ()) if self.gap else ("", "", ())
        return (self.file, self.line, self.code, *gap, self.column, self.about)


def _cause_label(node: Node, cause: Cause) -> str:
    what = f"{cause.kind} by {quoted(cause.by.label)}" if cause.by else node.inactive_as_written
    return f"{quoted(node.label)} is {what}"


def reaches(findings: Iterable[Finding], level: str) -> bool:
    """Whether any finding is at least as severe as `level`. It is always false for the level "never"."""
    failing = SEVERITIES[SEVERITIES.index(level) :] if level in SEVERITIES else ()
    return any(finding.severity in failing for finding in findings)
