"""Sorts, counts and words findings for people, who read one item per chain where programs get one per gap."""

from collections import Counter
from collections.abc import Iterable

from mindnet.model.finding import SEVERITIES, Finding, Gap, Repair
from mindnet.model.wording import counted, either, quoted


def by_severity(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))


def severity_counts(findings: Iterable[Finding]) -> str:
    return counts_sentence(Counter(finding.severity for finding in findings))


def counts_sentence(counts: Counter[str]) -> str:
    return ", ".join(
        counted(counts[level], level, "info" if level == "info" else None)
        for level in SEVERITIES[::-1]
        if counts[level]
    )


def above_line(repair: Repair) -> str:
    """Returns the words that say where to paste. A callout needs blank lines, or it merges with its neighbours."""
    return f", {f'above line {repair.edge.above}' if repair.edge.above else 'at the end'}, between blank lines"


def chain_of(finding: Finding) -> object:
    """Returns a key that the gaps of one chain share. Any other finding gets a key of its own."""
    gap = finding.gap
    return (gap.template, gap.nodes) if gap and not finding.parts else id(finding)


def by_chain(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Groups the findings that have the same chain and severity, keeping their order."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        groups.setdefault((chain_of(finding), finding.severity), []).append(finding)
    return list(groups.values())


def codes_of(group: list[Finding]) -> str:
    codes = ", ".join(dict.fromkeys(finding.code for finding in group))
    return f"{codes} ({len(group)} gaps)" if len(group) > 1 else codes


def message_of(group: list[Finding]) -> str:
    gaps = [finding.gap for finding in group if finding.gap]
    if len(gaps) < 2:
        return group[0].message
    places: dict[str, list[str]] = {}
    for gap in gaps:
        places.setdefault(_where(gap), []).append(_missing_part(gap))
    lacks = ", and ".join(f"{either(found, 'and')} {where}" for where, found in places.items())
    return " ".join([f"{gaps[0].template} lacks {lacks}.", *(gap.question for gap in gaps if gap.question)])


def _missing_part(gap: Gap) -> str:
    if gap.link:
        return f"an edge ({either(gap.wanted) or 'of any type'})"
    return f"its {gap.slot} ({either(gap.wanted) or 'any note'})"


def _where(gap: Gap) -> str:
    labels = [quoted(node.label) for node in gap.beside]
    return f"from {labels[0]} to {labels[1]}" if gap.link else f"next to {either(labels, 'and')}"


def step_of(gap: Gap) -> str:
    """Returns the sentence that tells the user how to close one gap."""
    return gap.question if gap.question and not gap.link else f"Add {_missing_part(gap)} {_where(gap)}."


def repairs_of(group: list[Finding], most: int | None = None) -> list[Repair]:
    """Returns the repairs of these findings without repeats: each finding's best, then each one's second best."""
    lists = [finding.repairs for finding in group]
    ranked = sorted(((rank, repair) for found in lists for rank, repair in enumerate(found)), key=lambda pair: pair[0])
    return list(dict.fromkeys(repair for _, repair in ranked))[:most]
