"""The helpers that all fixes share for one state of a vault, and the entry point that builds a finding's fixes."""

from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import NamedTuple

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.new_notes import NoteCreator
from mindnet.edits.verifier import Verifier
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.rules.findings.missing_targets import MissingTargets
from mindnet.rules.fixes.moved_files import MovedFiles
from mindnet.rules.gap_repairs import Repairs
from mindnet.rules.registry import RULES
from mindnet.rules.spans import Spans
from mindnet.rules.suppression import Suppressor


class Skipped(NamedTuple):
    """A fix that a note needs but that will not be made, and the reason."""

    line: int
    title: str
    reason: str


class FixContext:
    def __init__(self, graph: Graph, today: date) -> None:
        self.graph, self.vault, self.today = graph, graph.vault, today
        self.verifier, self.spans, self.repairs = Verifier(graph.vault), Spans(graph), Repairs(graph)
        self.targets, self.moved_files = MissingTargets(graph), MovedFiles(graph.vault)
        self.suppressor = Suppressor(graph)

    @cached_property
    def creator(self) -> NoteCreator:
        return NoteCreator(self.vault, self.today)

    def changes_for(self, finding: Finding) -> list[Change]:
        """Returns the verified changes that the finding's rule proposes, the likeliest first."""
        found = []
        if build := RULES[finding.code].changes:
            with suppress(ChangeRefused):
                for change in build(finding, self):
                    if isinstance(change, Change) and self.verifier.accepts(change):
                        found.append(change)
        return found
