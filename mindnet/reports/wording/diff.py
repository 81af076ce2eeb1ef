"""The title and sections of a diff, most urgent first, which the text and Markdown reports share."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mindnet.chains.match_edge_locations import Chain
from mindnet.model.finding import Finding, Place
from mindnet.model.graph import Node
from mindnet.model.note import note_name
from mindnet.model.wording import clipped, counted, quoted
from mindnet.queries.decision_changes import ChangedDecision, Decision
from mindnet.queries.diff import Diff, EdgeWithEnds, FallenNode, RewordedPremise
from mindnet.reports.wording.citations import extent
from mindnet.reports.wording.finding_groups import by_severity, is_repeated, told_together
from mindnet.rules import doubt_wording

NOTHING = "No decision, chain, finding, premise or edge between notes has changed."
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
    """Returns the non-empty sections of a diff report, most urgent first.

    If a decision's row already says that it fell, was restored or was reworded, later sections do not repeat that.
    """
    decisions = diff.decisions
    falls = {fall.doubt.node: fall for fall in diff.fell}
    premises = {found.premise: found for found in diff.reworded}
    changed = [_status_change(found, falls.pop(found.after.node, None)) for found in decisions.status_changed]
    rewritten = [_rewritten(found, premises.pop(found.after.node, None)) for found in decisions.rewritten]
    told = {found.before.node for found in decisions.status_changed}
    restored = [fall.doubt.node for fall in diff.restored if fall.doubt.node not in told]
    parts = [
        DiffSection("Decisions added", None, [_added(found) for found in decisions.added]),
        DiffSection("Decisions with a new status", None, changed),
        DiffSection("Decisions rewritten while in force", False, rewritten),
        DiffSection("Decisions removed", False, [_removed(found) for found in decisions.removed]),
        DiffSection("Fell", False, list(map(_fall, falls.values()))),
        DiffSection("Findings raised", False, _finding_rows(diff.raised, _raised)),
        DiffSection("Premises to reread", None, list(map(_reworded, premises.values()))),
        DiffSection("Chains broken", False, _chains(diff.broken, diff)),
        DiffSection("Chains completed", True, _chains(diff.completed, diff)),
        DiffSection("Findings cleared", True, _finding_rows(diff.cleared, _cleared)),
        DiffSection("In force again", None, [DiffRow(quoted(node.label)) for node in restored]),
        DiffSection("Edges added", None, _edges(diff.added)),
        DiffSection("Edges removed", None, _edges(diff.removed)),
    ]
    return [part for part in parts if part.rows]


def _named(decision: Decision) -> str:
    return f"{decision.node.entry_id} {quoted(decision.title)}".lstrip()


def _with_status(decision: Decision) -> str:
    return _named(decision) + (f" ({clipped(decision.status)})" if decision.status else "")


def _added(decision: Decision) -> DiffRow:
    return DiffRow(_with_status(decision), Place(decision.node.file, decision.node.line))


def _removed(decision: Decision) -> DiffRow:
    return DiffRow(f"{_with_status(decision)}, from {decision.node.file}")


def _status_change(changed: ChangedDecision, fall: FallenNode | None) -> DiffRow:
    was, now = (clipped(found.status or "no status") for found in (changed.before, changed.after))
    text = f"{_named(changed.after)}: {was} → {now}."
    if fall and (successors := [cause.by for cause in fall.doubt.causes if cause.by]):
        text += f" Its place is taken by {doubt_wording.list_labels(successors, len(successors))}."
    if fall and fall.dependants:
        text += f" {_dependants_clause(fall.dependants)}."
    return DiffRow(text, Place(changed.after.node.file, changed.line))


def _rewritten(changed: ChangedDecision, premise: RewordedPremise | None) -> DiffRow:
    text = _with_status(changed.after)
    if changed.before.title != changed.after.title:
        text += f", which was {quoted(changed.before.title)}"
    return DiffRow(f"{text}. {_resting_on(premise)}" if premise else text, Place(changed.after.node.file, changed.line))


def _fall(fall: FallenNode) -> DiffRow:
    resting = f" {_dependants_clause(fall.dependants)}." if fall.dependants else ""
    doubt = fall.doubt
    if doubt.node.inactive == "superseded" and (successions := tuple(cause for cause in doubt.causes if cause.by)):
        doubt = doubt._replace(causes=successions)
    return DiffRow(f"{quoted(doubt.node.label)}: {doubt_wording.explanation(doubt)}.{resting}")


def _reworded(found: RewordedPremise) -> DiffRow:
    text = f"{quoted(found.premise.label)} has changed. {_resting_on(found)}"
    return DiffRow(text, Place(found.premise.file, found.line))


def _resting_on(found: RewordedPremise) -> str:
    direct = [branch.node for branch in found.dependants if branch.depth == 1]
    further = len(found.dependants) - len(direct)
    more = f", and {'over ' * found.has_more}{further:,} more through {'it' if len(direct) == 1 else 'them'}"
    return f"{_dependants_clause(direct)}{more if further else ''}."


def _dependants_clause(nodes: list[Node]) -> str:
    return f"{doubt_wording.list_labels(nodes, len(nodes))} {'rests' if len(nodes) == 1 else 'rest'} on it"


def _finding_rows(findings: list[Finding], row: Callable[[Finding], DiffRow]) -> list[DiffRow]:
    """Returns a row for each finding. One that is repeated has a single row, at its first place."""
    rows = []
    for group in told_together(by_severity(findings)):
        if is_repeated(group):
            first = row(group[0])
            rows.append(first._replace(text=f"{first.text} ({extent(group)})"))
        else:
            rows += map(row, group)
    return rows


def _raised(finding: Finding) -> DiffRow:
    return DiffRow(f"{finding.severity} {finding.code}: {finding.message}", Place(finding.file, finding.line))


def _cleared(finding: Finding) -> DiffRow:
    """Returns a cleared finding with only the first sentence of its message, since the advice no longer applies."""
    first = _SENTENCE.match(finding.message)
    return DiffRow(f"{finding.code} in {finding.file}: {first.group() if first else finding.message}")


def _chains(chains: list[Chain], diff: Diff) -> list[DiffRow]:
    """Returns a row for each broken or completed chain that is worth reporting.

    It skips chains that changed only because their own notes fell or were restored. It also skips the chain of a
    record's own sections, since the `missing_section` finding reports a lost one.
    """
    already_fallen = {match.identity for match in diff.already_fallen}
    between_notes = (chain for chain in chains if not chain.match.template.for_records)
    return [_chain(chain) for chain in between_notes if chain.match.identity not in already_fallen]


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
