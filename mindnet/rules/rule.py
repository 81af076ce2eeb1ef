"""What a rule is."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from mindnet.chains.affected_notes import notes_to_match_again
from mindnet.graph.footprints import GraphChange
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.rules.subject import Subject

# What a rule may read, and so which changes make the engine ask it again about a note:
# note   the note, the files that its links name, and the notes that share one of its other names
# node   also the edges of its nodes, and the notes at their other ends
# vault  anything. Its `reach` says how far a change goes; without one, every change goes everywhere.
Scope: TypeAlias = Literal["note", "node", "vault"]


class ChangeContext(NamedTuple):
    """A change, for a rule that works out how far it reaches."""

    graph: Graph
    change: GraphChange
    # The notes that had a finding with this code before the change, each with that finding.
    raised: Callable[[str], Iterator[tuple[str, Finding]]]


class Rule(NamedTuple):
    code: str
    severity: Literal["error", "warning", "info"]
    scope: Scope
    # Rules that are found in one pass share this, and it runs once.
    find: Callable[[Subject], Iterable[Finding]]
    summary: str
    details: str
    # Small vaults, as path to text. The tests run both; `passing` holds only the files that differ.
    failing: dict[str, str]
    passing: dict[str, str]
    command: str = "check"
    # Whose concern it is, for programs that route findings.
    role: Literal["Author", "Reviewer", "Editor"] = "Editor"
    only_in: Literal["check", "inspect-chains"] | None = None
    # The notes, beyond its scope's, where a change may have altered what it finds.
    reach: Callable[[ChangeContext], Iterable[str]] | None = None


def along_chains(aftermath: ChangeContext) -> Iterator[str]:
    """The reach of a rule that reads matches."""
    return notes_to_match_again(aftermath.graph, aftermath.change)
