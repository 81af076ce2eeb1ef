"""Groups, counts and words findings for human readers. All gaps of one chain are merged into one item."""

from collections import Counter
from collections.abc import Iterable

from mindnet.dictionary.profile_selection import Profile
from mindnet.model.finding import SEVERITIES, Finding, Gap, Repair
from mindnet.model.grouping import grouped
from mindnet.model.wording import counted, either, quoted, some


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
    """Returns the phrase that says where to paste a repair, such as ", above line 7, between blank lines".

    Without the blank lines, a pasted callout would merge with its neighbours.
    """
    return f", {f'above line {repair.edge.above}' if repair.edge.above else 'at the end'}, between blank lines"


def chain_of(finding: Finding) -> object:
    """Returns a key that the gaps of one chain share. Any other finding gets a key of its own."""
    gap = finding.gap
    return (gap.template, gap.nodes) if gap and not finding.parts else id(finding)


def told_together(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Groups findings to be shown as one item: the gaps of one chain, or the same finding in several places.

    The order is kept.
    """
    return list(grouped(((_what_it_says(finding), finding.severity), finding) for finding in findings).values())


def is_repeated(group: list[Finding]) -> bool:
    """Whether the group is one finding in several places, and not the gaps of a chain."""
    return len(group) > 1 and group[0].gap is None


def _what_it_says(finding: Finding) -> object:
    if finding.gap or finding.reliance or finding.lacks_reason:
        # These are about one node, and two nodes may have the same name.
        return chain_of(finding)
    return finding.code, finding.about[-1] if finding.code == "cites_fallen" else finding.message


def other_places(group: list[Finding], most: int | None = 4) -> str:
    """Returns the other line numbers at which a finding repeats in its first file, such as ", 7, 9", or ""."""
    first, places = group[0], group if is_repeated(group) else ()
    lines = list(dict.fromkeys(str(found.line) for found in places if found.file == first.file))[1:]
    return f", {some(lines, most or len(lines))}" if lines else ""


def codes_of(group: list[Finding]) -> str:
    codes = ", ".join(dict.fromkeys(finding.code for finding in group))
    return f"{codes} ({len(group)} gaps)" if len(group) > 1 and not is_repeated(group) else codes


def message_of(group: list[Finding]) -> str:
    """Returns one message for a group of findings. Several gaps of a chain are merged into one sentence.

    If a finding has a repair, the example line at the end of its message is dropped, since the repair replaces it.
    """
    gaps = [finding.gap for finding in group if finding.gap]
    if len(gaps) < 2:
        return group[0].message.removesuffix(group[0].sample if group[0].repairs else "")
    if typing := [finding for finding in group if finding.gap and finding.gap.untyped_reason]:
        others = [finding for finding in group if finding not in typing]
        return " ".join([typing[0].message, *([message_of(others)] if others else [])])
    places = grouped((_where(gap), _missing_part(gap)) for gap in gaps)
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
    """Returns the best repair of each of these findings, without repeats."""
    return list(dict.fromkeys(finding.repairs[0] for finding in group if finding.repairs))[:most]


def why_withheld(finding: Finding, profile: Profile) -> str:
    """Returns why a gap is not reported. A reason that quotes the profile's thresholds is put in plain words."""
    if finding.is_below_profile:
        return f"the profile {profile.name} asks only about chains that are closer to whole"
    return finding.withheld or ""
