"""Splits an inspection's findings into report sections: premises in doubt, the next step, remarks and the rest."""

from typing import NamedTuple

from mindnet.chains.match_edge_locations import Chain
from mindnet.model.finding import OPTIONAL_LINK, Finding
from mindnet.model.graph import Node
from mindnet.model.wording import counted
from mindnet.queries.inspect import Inspection
from mindnet.reports.wording.finding_groups import (
    by_severity,
    chain_of,
    message_of,
    step_of,
    told_together,
    why_withheld,
)
from mindnet.reports.wording.inspection import doubt_states
from mindnet.reports.wording.reasons_outside_chain import GivenReasons, given_reasons, subject_of
from mindnet.rules.registry import RULES


class OrderedFindings(NamedTuple):
    # Each node in doubt, to "fallen" or "disputed".
    doubts: dict[Node, str]
    premises: list[Finding]
    # What to fix next: a missing reason, else the gaps of the chain that is drawn.
    next_findings: list[Finding]
    why_not_asked: str | None
    # The rest, with a chain's gaps together, and likewise the places of a repeated finding.
    others: list[list[Finding]]
    remarks: list[Finding]
    reasons: GivenReasons

    @property
    def next_step(self) -> str:
        return " ".join(
            step_of(finding.gap) if finding.gap else message_of([finding]) for finding in self.next_findings
        )

    @property
    def next_codes(self) -> str:
        return ", ".join(dict.fromkeys(finding.code for finding in self.next_findings))


def order_findings(inspection: Inspection) -> OrderedFindings:
    best = inspection.best
    drawn = (best.match.template.name, best.match.nodes) if best else None
    findings = by_severity(finding for finding in inspection.findings if not _is_remark(finding, best))
    premises = sorted((found for found in findings if found.reliance), key=lambda found: not found.has_fallen_premise)
    ungrounded = [finding for finding in findings if finding.lacks_reason]
    upcoming = ungrounded[:1] or [finding for finding in findings if chain_of(finding) == drawn]
    others = [finding for finding in findings if finding not in upcoming and not finding.reliance]
    is_asked = premises or any(finding.severity != "info" for finding in others)
    reasons = given_reasons(inspection)
    return OrderedFindings(
        doubts=doubt_states(inspection),
        premises=premises,
        next_findings=upcoming,
        why_not_asked=None if is_asked else _why_not_asked(inspection, reasons),
        others=told_together(others),
        remarks=[finding for finding in inspection.findings if _is_remark(finding, best)],
        reasons=reasons,
    )


def _why_not_asked(inspection: Inspection, reasons: GivenReasons) -> str | None:
    """Returns why the best chain's gaps are not reported and which command shows them, or None if none is hidden."""
    if inspection.best is None:
        return None
    drawn = inspection.best.match
    withheld = [found for found in inspection.withheld if chain_of(found) == (drawn.template.name, drawn.nodes)]
    # The drawn chain may give way to another, which the profile then withholds.
    below = next((found for found in (*withheld, *inspection.withheld) if found.is_below_profile), None)
    if withheld and below:
        return f"{why_withheld(below, inspection.basis.profile)}. mindnet gaps lists what is left to write"
    if withheld:
        why = withheld[0].withheld
        if reasons.in_place_of_slots and inspection.is_sound:
            why = f"{subject_of(inspection, reasons, 'it')} has a reason"
        return f"{why}. --template {drawn.template.name} asks for every slot"
    return f"{OPTIONAL_LINK}. mindnet gaps lists them" if drawn.open_links() and not drawn.links_required else None


def _is_remark(finding: Finding, best: Chain | None) -> bool:
    return RULES[finding.code].group == "remark" and finding.severity == "info" and best is not None


def detail_counts(inspection: Inspection, ordered: OrderedFindings) -> list[str]:
    """Returns short phrases for the score and for the numbers of other matches, withheld gaps and remarks."""
    counts = {
        counted(len(inspection.others), "other match", "other matches"): inspection.others,
        f"{counted(len(inspection.withheld), 'gap')} withheld": inspection.withheld,
        counted(len(ordered.remarks), "remark"): ordered.remarks,
    }
    score = [f"Score {inspection.best.match.score}"] if inspection.best else []
    return [*score, *(text for text, items in counts.items() if items)]


def omitted_summary(inspection: Inspection, ordered: OrderedFindings, *, is_shown: bool) -> str:
    details = [] if is_shown else detail_counts(inspection, ordered)
    sentences = [f"{', '.join(details)}: --why shows more."] if details else []
    if inspection.silenced:
        sentences.append(f"{counted(inspection.silenced, 'finding')} silenced by ignores or settings.")
    return " ".join(sentences)
