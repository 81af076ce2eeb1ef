"""From what was found at each note to the findings of several notes, each of them once."""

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
    """Each gap of each chain, silenced ones too. It stands at a node next to it, if one of these notes has one."""
    chosen: dict[tuple[object, ...], Finding] = {}
    for note in examined:
        for finding in note.findings:
            if gap := finding.gap:
                key = (finding.code, finding.about, gap.nodes)
                first = chosen.setdefault(key, finding)
                if first is not finding and _standing(finding) > _standing(first):
                    chosen[key] = finding
    return list(chosen.values())


def gather(examined: dict[str, NoteResult], codes: Container[str], *, is_whole_vault: bool) -> Findings:
    gaps = [finding for finding in chain_gaps(examined.values()) if finding.withheld != OPTIONAL_LINK]
    found = [finding for finding in (*gaps, *_others(examined, is_whole_vault)) if finding.code in codes]
    silenced = {finding.key for finding in found if finding.severity == OFF and not finding.withheld}
    selected = _each_gap_once(sorted((f for f in found if f.severity != OFF), key=lambda finding: finding.order))
    reported = [finding for finding in selected if not finding.withheld]
    return Findings(reported, len(selected) - len(reported), len(silenced))


def _standing(finding: Finding) -> tuple[bool, bool]:
    """One chain can be asked about at one node and withheld at another."""
    return finding.withheld is None, _is_beside(finding)


def _is_beside(finding: Finding) -> bool:
    beside = finding.gap.beside if finding.gap else ()
    return any(node.file == finding.file and node.line == finding.line for node in beside)


def _others(examined: dict[str, NoteResult], is_whole_vault: bool) -> Iterable[Finding]:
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


def _each_gap_once(findings: list[Finding]) -> list[Finding]:
    """Of the chains that share a gap, one that the profile reports speaks for it, at a node next to it if any."""

    def rank(finding: Finding) -> tuple[bool, bool]:
        beside = finding.gap.beside if finding.gap else ()
        return finding.withheld is not None, all(node.file != finding.file for node in beside)

    chosen: dict[tuple[str, tuple[str, ...]], Finding] = {}
    for finding in findings:
        if finding.gap:
            first = chosen.setdefault(finding.key, finding)
            if first is not finding and rank(finding) < rank(first):
                chosen[finding.key] = finding
    return [finding for finding in findings if finding.gap is None or chosen[finding.key] is finding]
