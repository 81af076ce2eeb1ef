"""Matches the findings of two snapshots with each other, even if their place or wording has changed."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache, partial

from mindnet.engine.rename_map import RenameMap
from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.grouping import pair_by_key
from mindnet.model.names import fold, name_key
from mindnet.rules.registry import RULES
from mindnet.vault.state import VaultState


def pair_findings(
    before: VaultState, old: list[Finding], after: VaultState, new: list[Finding], names: RenameMap
) -> tuple[list[Finding], list[Finding], list[tuple[Finding, Finding]]]:
    """Pairs each old finding with the new one that is the same finding, trying ever looser keys.

    Returns the unpaired old findings, the unpaired new ones, and the pairs.
    """
    first, second = _Keys(before, names.new_name), _Keys(after, str)
    counts = Counter(map(first.exact, old)) | Counter(map(second.exact, new))
    first.repeated = second.repeated = {key for key, count in counts.items() if count > 1}
    same: list[tuple[Finding, Finding]] = []
    for key in (_Keys.with_line, _Keys.with_message, _Keys.exact, _Keys.reworded, _Keys.same_slot):
        old, new, pairs = pair_by_key(old, new, partial(key, first), partial(key, second))
        same += pairs
    return old, new, same


class _Keys:
    """Computes the keys that findings are paired by, using the later state's names. A key of None pairs nothing."""

    def __init__(self, vault: VaultState, new_name: Callable[[str], str]) -> None:
        self._new_name, self._has_note = new_name, vault.has_note
        self.repeated: set[Hashable] = set()
        self._lines = cache(lambda path: vault.notes.text(path).split("\n"))
        self._links: Callable[[str], dict[tuple[int, int], ResolvedLink]] = cache(
            lambda path: {(found.link.line, found.link.column): found for found in vault.links.outgoing(path)}
        )

    def exact(self, finding: Finding) -> Hashable:
        return finding.code, tuple(map(self._new_name, finding.about))

    def with_line(self, finding: Finding) -> Hashable:
        """Tells repeated findings in one note apart by the text of their line."""
        if (key := self.exact(finding)) not in self.repeated:
            return None
        return key, *self._lines(finding.file)[finding.line - 1 : finding.line]

    def with_message(self, finding: Finding) -> Hashable:
        """Tells repeated findings apart by their message, for when the earlier state's lines can no longer be read."""
        return (key, finding.message) if (key := self.exact(finding)) in self.repeated else None

    def reworded(self, finding: Finding) -> Hashable:
        """Identifies a finding across a rename, or across the move of its line to another section."""
        if length := RULES[finding.code].stable_about:
            return finding.code, finding.about[:length]
        if finding.related:
            return finding.code, tuple(sorted(map(self._new_name, finding.about))), self._new_name(finding.file)
        links = self._links(finding.file) if self._has_note(finding.file) else {}
        if found := links.get((finding.line, finding.column)):
            link, name = found.link.in_obsidian, finding.about[-1]
            if name in (fold(link.path), fold(link.written)):
                target = self._new_name(found.target) if found.target else name_key(link.path)
                name = f"{target}{name.removeprefix(fold(link.path))}"
            return None if finding.gap else (finding.code, self._new_name(finding.file), name)
        return None

    def same_slot(self, finding: Finding) -> Hashable:
        """Identifies a missing slot by its template, slot and node, whichever nodes are next to it."""
        if not (gap := finding.gap) or finding.parts:
            return None
        node = next((node for node in gap.chain if (node.file, node.line) == (finding.file, finding.line)), None)
        return node and gap.slot and (finding.code, gap.template, gap.slot, self._new_name(node.id))
