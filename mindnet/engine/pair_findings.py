"""Which finding of one state of a vault is which of another, whatever has become of its place and its wording."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple

from mindnet.engine.rename_map import RenameMap
from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import fold, name_key
from mindnet.rules.registry import RULES
from mindnet.vault.renames.detection import content_in, text_in
from mindnet.vault.vault import Vault


class Paired(NamedTuple):
    only_old: list[Finding]
    only_new: list[Finding]
    same: list[tuple[Finding, Finding]]


def pair_findings(before: Vault, old: list[Finding], after: Vault, new: list[Finding], names: RenameMap) -> Paired:
    """Each key is looser than the last, and is tried on what that has left."""
    first, second = _Keys(before, names.new_name), _Keys(after, str)
    counts = Counter(map(first.exact, old)) | Counter(map(second.exact, new))
    first.repeated = second.repeated = {key for key, count in counts.items() if count > 1}
    same: list[tuple[Finding, Finding]] = []
    for key in (_Keys.with_line, _Keys.with_message, _Keys.exact, _Keys.reworded, _Keys.same_question):
        if not old or not new:
            break
        waiting: dict[Hashable, deque[Finding]] = defaultdict(deque)
        for finding in old:
            waiting[key(first, finding)].append(finding)
        waiting.pop(None, None)
        pairs = [(queue.popleft(), finding) for finding in new if (queue := waiting.get(key(second, finding)))]
        taken_old, taken_new = ({id(pair[side]) for pair in pairs} for side in (0, 1))
        old, new = [f for f in old if id(f) not in taken_old], [f for f in new if id(f) not in taken_new]
        same += pairs
    return Paired(old, new, same)


class _Keys:
    """What the findings of one state are known by, in the later state's names. None is no key."""

    def __init__(self, vault: Vault, today: Callable[[str], str]) -> None:
        self._today = today
        self.repeated: set[Hashable] = set()
        self._lines = cache(lambda path: text_in(content_in(vault, path)).split("\n"))
        self._links: Callable[[str], dict[tuple[int, int], ResolvedLink]] = cache(
            lambda path: {found.link[:2]: found for found in vault.links(path)} if vault.has_note(path) else {}
        )

    def exact(self, finding: Finding) -> Hashable:
        return finding.code, tuple(map(self._today, finding.about))

    def with_line(self, finding: Finding) -> Hashable:
        """Of several of a kind in one note, the new one is that on a new line."""
        if (key := self.exact(finding)) not in self.repeated:
            return None
        return key, *self._lines(finding.file)[finding.line - 1 : finding.line]

    def with_message(self, finding: Finding) -> Hashable:
        """For when the earlier text is gone, as it is after a save."""
        return (key, finding.message) if (key := self.exact(finding)) in self.repeated else None

    def reworded(self, finding: Finding) -> Hashable:
        """A rename alters what links say and how names sort, and a line may move to another section."""
        if length := RULES[finding.code].stable_about:
            return finding.code, finding.about[:length]
        if finding.related:
            return finding.code, tuple(sorted(map(self._today, finding.about))), self._today(finding.file)
        if found := self._links(finding.file).get((finding.line, finding.column)):
            link, name = found.link.in_obsidian, finding.about[-1]
            if name in (fold(link.path), fold(link.written)):
                target = self._today(found.target) if found.target else name_key(link.path)
                name = f"{target}{name.removeprefix(fold(link.path))}"
            return None if finding.gap else (finding.code, self._today(finding.file), name)
        return None

    def same_question(self, finding: Finding) -> Hashable:
        """A note is asked for the same thing, though the notes around the gap are others."""
        if not (gap := finding.gap) or finding.parts:
            return None
        node = next((node for node in gap.chain if (node.file, node.line) == (finding.file, finding.line)), None)
        return node and gap.slot and (finding.code, gap.template, gap.slot, self._today(node.id))
