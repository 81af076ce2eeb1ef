"""Collects each follow-up's summary, evidence and gaps for the dossier."""

import re
from typing import NamedTuple

from mindnet.council.follow_ups import CitedRelation, FollowUp, evidence_of
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import select
from mindnet.model.finding import Finding
from mindnet.model.names import heading_name
from mindnet.model.note import Note
from mindnet.notes.reader import body_blocks
from mindnet.queries.inspect import InspectOptions, inspect_selection
from mindnet.sources.source import read_or_none
from mindnet.vault.notes import text_or_empty

_SUMMARY_HEADINGS = (
    "summary",
    "result",
    "results",
    "conclusion",
    "conclusions",
    "zusammenfassung",
    "ergebnis",
    "fazit",
)
# Comments, and lines that hold only a field, tags or an embed.
_NOT_PROSE = re.compile(r"%%(?s:.*?)%%|^(?:[^\s:]+ ){0,2}[^\s:]+::.*$|^(?:#[^\s#]+[ \t]*)+$|^!\[.*[\])]$", re.MULTILINE)


class FollowUpSummary(NamedTuple):
    # None if the note has no summary section, and its first paragraph is used.
    heading: str | None
    line: int
    text: str


class Contribution(NamedTuple):
    """What one follow-up adds to the dossier: its summary, its evidence and its gaps."""

    follow_up: FollowUp
    text: str
    summary: FollowUpSummary | None
    evidence: list[CitedRelation]
    gaps: list[Finding]


def contribution_of(snapshot: Snapshot, graph: Graph, follow_up: FollowUp) -> Contribution:
    path = follow_up.node.file
    text = text_or_empty(read_or_none(graph.vault.source, path))
    inspection = inspect_selection(snapshot, graph, select(graph, path, 0), InspectOptions(most_steps=0))
    gaps = [finding for finding in inspection.findings if finding.code == "dangling_target"]
    if inspection.best:
        # List only the best chain's gaps, including those that the profile would withhold.
        best = inspection.best.match
        by_profile = inspection.basis.profile.withholds(len(best.filled), best.score)
        gaps += [
            finding
            for finding in (*inspection.findings, *inspection.withheld)
            if finding.gap and (finding.gap.template, finding.gap.nodes) == (best.template.name, best.nodes)
            if finding.withheld in (None, by_profile)
        ]
    summary = _summary(graph.vault.note(path), text)
    return Contribution(follow_up, text, summary, evidence_of(graph, follow_up.node), gaps)


def _summary(note: Note, text: str) -> FollowUpSummary | None:
    lines = text.split("\n")
    paragraphs = [
        (run.start + 1, prose)
        for run in body_blocks(text)
        if run.kind == "paragraph"
        and (prose := " ".join(_NOT_PROSE.sub("", "\n".join(lines[run.start : run.end])).split()))
    ]
    named = [section for section in note.sections if heading_name(section.heading) in _SUMMARY_HEADINGS]
    named = [section for section in named if any(map(str.strip, lines[section.line : section.last_line]))]
    if not named:
        return FollowUpSummary(None, *paragraphs[0]) if paragraphs else None
    section = min(named, key=lambda section: _SUMMARY_HEADINGS.index(heading_name(section.heading)))
    prose = " ".join(prose for line, prose in paragraphs if section.line < line <= section.last_line)
    return FollowUpSummary(
        section.heading, section.line, prose or " ".join(" ".join(lines[section.line : section.last_line]).split())
    )
