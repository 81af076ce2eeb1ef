"""Compares the findings and the whole chains of two snapshots."""

from collections.abc import Callable
from typing import NamedTuple

from mindnet.chains.match import Match
from mindnet.engine.merge_findings import merge_findings
from mindnet.engine.pair_findings import pair_findings
from mindnet.engine.rename_map import RenameMap
from mindnet.engine.run_rules import NoteResult
from mindnet.engine.snapshot import Snapshot
from mindnet.model.finding import Finding


class SnapshotDiff(NamedTuple):
    """The findings that appeared, vanished or changed, and the chains that were completed or broken."""

    raised: list[Finding]
    cleared: list[Finding]
    # Old and new form of each finding whose place, wording, severity or (after a rename) key changed.
    restated: list[tuple[Finding, Finding]]
    completed: list[Match]
    broken: list[Match]
    names: RenameMap


def diff_snapshots(before: Snapshot, after: Snapshot) -> SnapshotDiff:
    """Returns what changed between two snapshots. Results that the later one reused are not compared."""
    old, new = before.examined(), after.examined()
    changed = {path for path, note in new.items() if old.get(path) is not note} | (old.keys() - new.keys())
    was, now = ([notes[path] for path in sorted(changed) if path in notes] for notes in (old, new))
    touched = _touched([*was, *now], old, new)
    names = RenameMap(before, after)
    found_before, found_after = _reported(before, old, touched), _reported(after, new, touched)
    cleared, raised, same = pair_findings(before.vault, found_before, after.vault, found_after, names)
    was_whole, is_whole = _whole_matches(was, names.new_name), _whole_matches(now, str)
    restated = sorted((pair for pair in same if pair[0] != pair[1]), key=lambda pair: pair[1].order)
    return SnapshotDiff(raised, cleared, restated, _only_in(is_whole, was_whole), _only_in(was_whole, is_whole), names)


def _touched(changed: list[NoteResult], *states: dict[str, NoteResult]) -> set[tuple[str, ...]]:
    """Returns the `about` keys of the findings that may differ between the two snapshots.

    Those are the findings of the changed notes, and of the notes whose ignore comments the changed notes use.
    """
    ignoring = {file for note in changed for file, _, _ in note.used_ignores}
    notes = [*changed, *(state[file] for state in states for file in ignoring if file in state)]
    return {finding.about for note in notes for finding in note.findings}


def _reported(snapshot: Snapshot, examined: dict[str, NoteResult], touched: set[tuple[str, ...]]) -> list[Finding]:
    """Returns the reported findings whose `about` is in `touched`. Only the notes that can affect them are merged."""
    if not touched:
        return []
    holders = {path for path, note in examined.items() for finding in note.findings if finding.about in touched}
    shared = {id(finding): finding for path in holders for finding in examined[path].findings if finding.related}
    holders.update(place.file for finding in shared.values() for place in finding.related)
    notes = {path: note for path, note in examined.items() if note.used_ignores or path in holders}
    reported = merge_findings(notes, snapshot.codes, is_whole_vault=True).reported
    return [found for found in reported if found.about in touched]


def _whole_matches(notes: list[NoteResult], new_name: Callable[[str], str]) -> dict[tuple[str, str], Match]:
    return {(match.template.name, new_name(node)): match for note in notes for node, match in note.whole}


def _only_in(whole: dict[tuple[str, str], Match], other: dict[tuple[str, str], Match]) -> list[Match]:
    """Returns the matches in `whole` whose key (template and node id) is not in `other`, each once and sorted."""
    found = {match.identity: match for key, match in whole.items() if key not in other}
    return [found[identity] for identity in sorted(found)]
