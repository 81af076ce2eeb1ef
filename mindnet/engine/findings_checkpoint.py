"""Converts findings to JSON data, and later tells which findings are new since then, without needing the old files."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple, TypedDict
from zlib import crc32

from mindnet.engine.baseline import without_subgroups
from mindnet.engine.snapshot import Snapshot
from mindnet.model.finding import Finding
from mindnet.model.grouping import pair_by_key
from mindnet.rules.registry import RULES
from mindnet.sources.source import read_or_none


class SavedFindings(TypedDict):
    """A vault's findings at one moment, in a form that can be stored as JSON."""

    # The content id of each note.
    notes: dict[str, str]
    # Each as the fields of an `_SavedFinding`.
    findings: list[tuple[str, tuple[str, ...], int]]


class _SavedFinding(NamedTuple):
    code: str
    about: tuple[str, ...]
    # A checksum of the finding's line, which tells several findings with one key apart.
    line: int


def findings_to_save(snapshot: Snapshot, findings: list[Finding]) -> SavedFindings:
    notes = {path: content.hex() for path, content in snapshot.vault.index.ids.items()}
    return {"notes": notes, "findings": list(_entries(snapshot, findings))}


def new_since(saved: SavedFindings, snapshot: Snapshot, findings: list[Finding]) -> list[Finding]:
    """Returns the findings that were not saved. One whose file was moved or whose heading was reworded is not new."""
    vault, old_notes = snapshot.vault, saved["notes"]
    old = [_SavedFinding(code, tuple(about), line) for code, about, line in saved["findings"]]
    new = list(zip(_entries(snapshot, findings), findings, strict=True))
    moved = old_notes.keys() ^ vault.index.ids.keys()

    def pair(key: Callable[[_SavedFinding], Hashable], may_pair: Callable[[_SavedFinding], bool] = bool) -> None:
        """Pairs old and new findings by `key`, and removes the pairs from both lists."""
        nonlocal old, new
        old, new, _ = pair_by_key(old, new, lambda was: key(was) if may_pair(was) else None, lambda now: key(now[0]))

    def unless_moved(part: str) -> str:
        return "" if _file_of(part) in moved else part

    def has_lost_a_node(entry: _SavedFinding) -> bool:
        return any(vault.has_note(_file_of(part)) and not snapshot.graph.find_node(part) for part in entry.about)

    def has_lost_its_file(entry: _SavedFinding) -> bool:
        return entry.code == "cites_fallen" and not vault.source.is_file(_file_of(entry.about[0]))

    pair(lambda entry: entry)
    pair(lambda entry: entry[:2])
    pair(lambda entry: (entry.code, *sorted(map(unless_moved, entry.about))))
    pair(lambda entry: (entry.code, *map(_file_of, entry.about)), has_lost_a_node)
    pair(lambda entry: (entry.code, unless_moved(entry.about[-1]), entry.line), has_lost_its_file)
    raised = [
        finding
        for _, finding in new
        if not RULES[finding.code].new_only_if_edited
        or old_notes.get(finding.file) != vault.index.ids[finding.file].hex()
    ]
    return without_subgroups(raised, [(entry.code, entry.about) for entry in old], "since")


def _file_of(name: str) -> str:
    """Returns the file of a node's id. Any other text is returned as it is."""
    return name.partition(".md#")[0] + ".md" if ".md#" in name else name


def _entries(snapshot: Snapshot, findings: list[Finding]) -> list[_SavedFinding]:
    @cache
    def lines(path: str) -> list[bytes]:
        return (read_or_none(snapshot.vault.source, path) or b"").splitlines()

    def checksum(finding: Finding) -> int:
        # Only citations are often repeated in a file, and reading the files of all findings would be slow.
        own = lines(finding.file)[finding.line - 1 : finding.line] if finding.code == "cites_fallen" else []
        return crc32(b"".join(own).strip())

    return [_SavedFinding(finding.code, finding.about, checksum(finding)) for finding in findings]
