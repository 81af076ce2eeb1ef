"""The outline and sentences of a dossier, which the text and Markdown reports share."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from mindnet.chains.gap_wording import what_it_lacks
from mindnet.council.build_dossier import Dossier, Thesis
from mindnet.council.compare_follow_ups import DossierPoint
from mindnet.council.fallen_premises import FallenSupport
from mindnet.council.follow_up_summaries import Contribution
from mindnet.council.follow_ups import CitedRelation, FollowUpGroup
from mindnet.model.finding import Finding, Place
from mindnet.model.graph import Node
from mindnet.model.wording import clipped, counted
from mindnet.rules import doubt_wording

CAVEAT = "This checks the recorded reasoning, not its truth."
MODEL_WRITTEN = "Model-written, and not checked by mindnet"
_POINTS = {
    "contradiction": "Contradicted by another follow-up: ",
    "opposite_sides": "Opposite sides on ",
    "against_thesis": "Against the thesis: ",
    "unblocks": "One was blocked by what another solves: ",
    "shared_cause": "A shared cause: ",
    "agreement": "Several support ",
    "confirmed": "Confirmed: ",
    "refuted": "Refuted: ",
    "contested": "Both confirmed and refuted: ",
    "withdrawn": "No longer proposed: ",
    "single_case": "No draft, since it is known from a single case: ",
    "untested": "Neither confirmed nor refuted: ",
}


class Embed(NamedTuple):
    file: str
    heading: str
    text: str


OutlinePart: TypeAlias = str | Node | Place | Embed


class OutlineItem(NamedTuple):
    depth: int
    parts: tuple[OutlinePart, ...]


def progress(group: FollowUpGroup) -> str:
    return f"{len(group.follow_ups) - len(group.unfinished)}/{len(group.follow_ups)} follow-ups finished"


def thesis_verdict(thesis: Thesis) -> str:
    if thesis.chain is None:
        return f"FAIL: the question is in no chain. {thesis.why_no_match}"
    match = thesis.chain.match
    state = "is whole" if match.is_whole else f"lacks {what_it_lacks(match)}"
    if thesis.passes:
        verdict = f"PASS: {match.template.name} {state}, and no conflict touches it."
    elif thesis.conflicts:
        conflicts = counted(len(thesis.conflicts), "conflict touches", "conflicts touch")
        verdict = f"FAIL: {match.template.name} {state}, {'but' if match.is_whole else 'and'} {conflicts} it."
    else:
        verdict = f"FAIL: {match.template.name} {state}."
    if fallen := list(dict.fromkeys(found.premise.node for found in thesis.undermined)):
        names, has = doubt_wording.list_labels(fallen, len(fallen)), "has" if len(fallen) == 1 else "have"
        verdict += f" {'But it' if thesis.passes else 'It'} rests on {names}, which {has} fallen."
    return verdict


def subtitle(dossier: Dossier) -> str:
    partial = "PARTIAL: only " if dossier.group.unfinished else ""
    return f"{partial}{progress(dossier.group)}. Domain: {dossier.domain}. {CAVEAT}"


def _cite(citation: CitedRelation) -> OutlineItem:
    relation = citation.relation.replace("_", " ")
    return OutlineItem(1, (citation.subject, f" {relation} ", citation.object, " (", citation.place, ")"))


def _point(point: DossierPoint) -> OutlineItem:
    return OutlineItem(0, (_POINTS[point.kind], point.about))


def _points(points: list[DossierPoint]) -> Iterator[OutlineItem]:
    for point in points:
        yield _point(point)
        yield from map(_cite, point.citations)


def _fallen_support(found: FallenSupport) -> OutlineItem:
    rests = (" rests on ", found.premise.node, " (", found.place, "), which") if found.place else ()
    return OutlineItem(0, (found.finding, *rests, f" has fallen: {doubt_wording.explanation(found.premise)}."))


def _gaps(depth: int, findings: list[Finding], shown_gaps: set[object]) -> Iterator[OutlineItem]:
    """Yields the gaps that are not in `shown_gaps` yet and adds them, since follow-ups can share a gap."""
    for finding in findings:
        gap = finding.gap
        places = {(gap.template, gap.slot, node) for node in gap.beside} if gap and gap.slot else {finding.key}
        if shown_gaps.isdisjoint(places):
            yield OutlineItem(depth, (f"Gap: {finding.message} (", Place(finding.file, finding.line), ")"))
        shown_gaps.update(places)


def _contribution(found: Contribution, shown_gaps: set[object]) -> Iterator[OutlineItem]:
    follow_up, summary = found.follow_up, found.summary
    remark = "" if follow_up.is_finished else " (not finished)"
    yield OutlineItem(0, (follow_up.node, f": {follow_up.status or 'no status'}{remark}"))
    if summary:
        text = clipped(summary.text, 600)
        yield OutlineItem(1, (Embed(follow_up.node.file, summary.heading, text) if summary.heading else text,))
    for citation in found.evidence:
        yield OutlineItem(1, ("Evidence: ", citation.object, " (", citation.place, ")"))
    yield from _gaps(1, found.gaps, shown_gaps)


def _proposals(dossier: Dossier) -> Iterator[OutlineItem]:
    for proposal in dossier.proposals:
        draft = Node(proposal.path, proposal.path, 0, 1, None, ("principle",), None)
        yield OutlineItem(0, (draft, f", confidence {proposal.confidence:.2f}"))
        yield from map(_cite, proposal.citations)


def outline(dossier: Dossier) -> dict[str, list[OutlineItem]]:
    thesis, shown_gaps = dossier.thesis, set[object]()
    of_thesis = [*_gaps(0, thesis.gaps, shown_gaps), *map(_point, thesis.conflicts)]
    sections = {
        **({"Fallen premises": list(map(_fallen_support, dossier.undermined))} if dossier.undermined else {}),
        "Follow-ups": [item for found in dossier.contributions for item in _contribution(found, shown_gaps)],
        "Conflicts": list(_points(dossier.conflicts)),
        "Connections": list(_points(dossier.connections)),
        "Agreement": list(_points(dossier.agreements)),
        "Standing principles": list(_points(dossier.principles)),
        "Thesis": of_thesis,
        "Draft principles": [*_proposals(dossier), *_points(dossier.withdrawn), *map(_point, dossier.single_cases)],
    }
    # The thesis has its chain to show.
    drawn = "Thesis" if thesis.chain else None
    return {
        title: items if items or title == drawn else [OutlineItem(0, ("None.",))] for title, items in sections.items()
    }
