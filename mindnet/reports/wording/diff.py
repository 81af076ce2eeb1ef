"""The title and sections of a diff, most urgent first, which the text and Markdown reports share."""

import re
from typing import NamedTuple

from mindnet.chains.match_edges import Chain
from mindnet.model.finding import Finding, Place
from mindnet.model.graph import Node
from mindnet.model.note import note_name
from mindnet.model.wording import clipped, counted, quoted
from mindnet.queries.diff import Diff, EdgeWithEnds, FallenNode
from mindnet.queries.reworded_premises import RewordedPremise
from mindnet.reports.wording.findings import by_severity
from mindnet.rules import doubt_wording

NOTHING = "No chain, finding, premise or edge between notes has changed."
_FULL_HASH = re.compile(r"\b([0-9a-f]{10})[0-9a-f]{30,54}\b")
_SENTENCE = re.compile(r'(?:"[^"]*+"|[^"])*?\.(?= [A-Z])')


class DiffRow(NamedTuple):
    text: str
    # Its place in the later state, if it still exists.
    place: Place | None = None


class DiffSection(NamedTuple):
    title: str
    is_good: bool | None
    rows: list[DiffRow]


def title_of(diff: Diff) -> str:
    notes = diff.notes
    counts = {"added": notes.added, "edited": notes.edited, "renamed": notes.renamed, "removed": notes.removed}
    nonzero = [(len(paths), word) for word, paths in counts.items() if paths]
    what = ", ".join(
        f"{f'{count:,}' if at else counted(count, 'note')} {word}" for at, (count, word) in enumerate(nonzero)
    )
    refs = _FULL_HASH.sub(r"\1", f"{diff.before.ref} → {diff.after.ref if diff.after else 'work tree'}")
    return f"{refs}: {what or 'no note differs'}"


def diff_sections(diff: Diff) -> list[DiffSection]:
    parts = [
        DiffSection("Fell", False, list(map(_fall, diff.fell))),
        DiffSection(
            "Findings raised", False, [DiffRow(_finding(f), Place(f.file, f.line)) for f in by_severity(diff.raised)]
        ),
        DiffSection("Premises to reread", None, list(map(_reworded, diff.reworded))),
        DiffSection("Chains broken", False, _chains(diff.broken, diff)),
        DiffSection("Chains completed", True, _chains(diff.completed, diff)),
        DiffSection("Findings cleared", True, [DiffRow(_cleared(found)) for found in by_severity(diff.cleared)]),
        DiffSection("In force again", None, [DiffRow(quoted(fall.doubt.node.label)) for fall in diff.restored]),
        DiffSection("Edges added", None, _edges(diff.added)),
        DiffSection("Edges removed", None, _edges(diff.removed)),
    ]
    return [part for part in parts if part.rows]


def _fall(fall: FallenNode) -> DiffRow:
    resting = f" {_dependants_clause(fall.dependants)}." if fall.dependants else ""
    doubt = fall.doubt
    if doubt.node.inactive == "superseded" and (successions := tuple(cause for cause in doubt.causes if cause.by)):
        doubt = doubt._replace(causes=successions)
    return DiffRow(f"{quoted(doubt.node.label)}: {doubt_wording.explanation(doubt)}.{resting}")


def _reworded(found: RewordedPremise) -> DiffRow:
    direct = [branch.node for branch in found.dependants if branch.depth == 1]
    further = len(found.dependants) - len(direct)
    more = f", and {'over ' * found.has_more}{further:,} more through {'it' if len(direct) == 1 else 'them'}"
    text = f"{quoted(found.premise.label)} has changed. {_dependants_clause(direct)}{more if further else ''}."
    return DiffRow(text, Place(found.premise.file, found.line))


def _dependants_clause(nodes: list[Node]) -> str:
    return f"{doubt_wording.list_labels(nodes, len(nodes))} {'rests' if len(nodes) == 1 else 'rest'} on it"


def _finding(finding: Finding) -> str:
    return f"{finding.severity} {finding.code}: {finding.message}"


def _cleared(finding: Finding) -> str:
    """Returns a cleared finding with only the first sentence of its message, since the advice no longer applies."""
    first = _SENTENCE.match(finding.message)
    return f"{finding.code} in {finding.file}: {first.group() if first else finding.message}"


def _chains(chains: list[Chain], diff: Diff) -> list[DiffRow]:
    """Returns a row for each chain, except those that only changed because their own notes fell or were restored."""
    already_fallen = {match.identity for match in diff.already_fallen}
    return [_chain(chain) for chain in chains if chain.match.identity not in already_fallen]


def _chain(chain: Chain) -> DiffRow:
    """Returns a row that names the template and its nodes. If all are in one note, that note is named once."""
    name, nodes = chain.match.template.name, chain.match.filled
    if len(nodes) > 1 and len({node.file for node in nodes}) == 1:
        headings = ", ".join(clipped(node.heading) for node in nodes if node.heading is not None)
        return DiffRow(f"{name}: {quoted(note_name(nodes[0].file))} ({headings})")
    return DiffRow(f"{name}: {', '.join(quoted(node.label) for node in nodes)}")


def _edges(edges: list[EdgeWithEnds]) -> list[DiffRow]:
    """Returns a row for each edge, with `related_to` last, since it says least and the list may be cut."""
    shown = [joined for joined in edges if not joined.is_structure]
    return [_edge(joined) for joined in sorted(shown, key=lambda joined: joined.edge.type == "related_to")]


def _edge(joined: EdgeWithEnds) -> DiffRow:
    """Returns a row for the edge, in the direction in which the note states it."""
    first = joined.edge.statements[0]
    ends = (joined.source, joined.target) if first.source == joined.source.id else (joined.target, joined.source)
    return DiffRow(f"{quoted(ends[0].label)} {first.type} {quoted(ends[1].label)}")
