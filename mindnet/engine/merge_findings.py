"""Merges the results of single notes into one sorted list of findings without duplicates."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from mindnet.engine.run_rules import NoteResult
from mindnet.model.finding import OFF, OPTIONAL_LINK, Finding
from mindnet.rules.registry import codes_in


class Findings(NamedTuple):
    reported: list[Finding]
    withheld: int
    silenced: int


def chain_gaps(examined: Iterable[NoteResult]) -> list[Finding]:
    """Returns one finding for each gap of each chain, silenced or not, at a node next to the gap if possible."""
    gaps = (finding for note in examined for finding in note.findings if finding.gap)
    return list(_best_gaps(gaps, per_chain=True).values())


def merge_findings(examined: dict[str, NoteResult], codes: Container[str], *, is_whole_vault: bool) -> Findings:
    """Merges the notes' findings with these codes into a sorted list, and counts the withheld and silenced ones."""
    gaps = [finding for finding in chain_gaps(examined.values()) if finding.withheld != OPTIONAL_LINK]
    found = [finding for finding in (*gaps, *_other_findings(examined, is_whole_vault)) if finding.code in codes]
    silenced = {finding.key for finding in found if finding.severity == OFF and not finding.withheld}
    ordered = sorted((f for f in found if f.severity != OFF), key=lambda finding: finding.order)
    best = _best_gaps(ordered, per_chain=False)
    selected = [finding for finding in ordered if finding.gap is None or best[finding.key] is finding]
    reported = [finding for finding in selected if not finding.withheld]
    return Findings(reported, len(selected) - len(reported), len(silenced))


def _other_findings(examined: dict[str, NoteResult], is_whole_vault: bool) -> Iterable[Finding]:
    """Yields each finding other than a gap, once. It drops `unused_ignore` findings whose ignore some note used."""
    used = {key for note in examined.values() for key in note.used_ignores}
    used_lines = {(*key[:2], line) for note in examined.values() for line, key in note.ignores if key in used}
    # An ignore of a gap may be used by a chain that is only found from a note that was not checked.
    undecided = () if is_whole_vault else codes_in("gap")
    shared: dict[int, Finding] = {}
    for note in examined.values():
        for finding in note.findings:
            if finding.related:
                shared[id(finding)] = finding
            elif (code := finding.ignored_code) is not None:
                if (finding.file, code, finding.line) not in used_lines and code not in undecided:
                    yield finding
            elif not finding.gap:
                yield finding
    for finding in {finding.key: finding for finding in shared.values()}.values():
        place = next((place for place in finding.related if place.file in examined), finding.related[0])
        yield finding._replace(file=place.file, line=place.line, column=place.column)


def _best_gaps(findings: Iterable[Finding], *, per_chain: bool) -> dict[object, Finding]:
    """Deduplicates gap findings: keeps one for each gap, or with `per_chain` one for each gap in each chain.

    It prefers a finding that is not withheld, then one that is placed at a node next to the gap.
    """

    def rank(finding: Finding) -> tuple[bool, bool]:
        nodes = (node for node in (finding.gap.beside if finding.gap else ()) if node.file == finding.file)
        return finding.withheld is None, any(node.line == finding.line or not per_chain for node in nodes)

    best: dict[object, Finding] = {}
    for finding in findings:
        if finding.gap:
            key = (finding.key, finding.gap.nodes) if per_chain else finding.key
            first = best.setdefault(key, finding)
            if first is not finding and rank(finding) > rank(first):
                best[key] = finding
    return best
