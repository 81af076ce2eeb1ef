"""What of a difference in findings is news to whoever reviews the change."""

from collections.abc import Callable

from mindnet.engine.baseline import without_lesser_duplicates
from mindnet.engine.graph_diff import diff_graphs, find_node
from mindnet.engine.rename_map import RenameMap
from mindnet.engine.snapshot import Snapshot
from mindnet.engine.snapshot_diff import SnapshotDiff
from mindnet.model.finding import Finding


def new_findings(found: SnapshotDiff, before: Snapshot, after: Snapshot) -> list[Finding]:
    """The raised findings that the change is to blame for."""
    raised = RenameTies(before, after, found.names).without_those_raised(found.raised)
    if before.vault.setup.identity == after.vault.setup.identity:
        raised = _without_old_lacks(raised, found.names)
    raised = _without_shrunk_duplicates(raised, found.cleared, found.names)
    return _without_loosened_knots(raised, found.cleared, found.names)


class RenameTies:
    """Equally good matches are told apart by their nodes' names, so a rename can swap one's gaps for another's."""

    def __init__(self, before: Snapshot, after: Snapshot, names: RenameMap) -> None:
        self._names = names
        has_same_setup = before.vault.setup.identity == after.vault.setup.identity
        self._renamed = set(names.renamed.values()) if has_same_setup else set()
        self._stirred = diff_graphs(before, after, names).changed_nodes if self._renamed else set()
        self._old, self._new = before.context(), after.context()

    def without_those_raised(self, findings: list[Finding]) -> list[Finding]:
        return [finding for finding in findings if not self._is_swapped(finding, str)]

    def without_those_cleared(self, findings: list[Finding]) -> list[Finding]:
        return [finding for finding in findings if not self._is_swapped(finding, self._names.new_name)]

    def _is_swapped(self, finding: Finding, today: Callable[[str], str]) -> bool:
        """Whether a rename is all that has happened to the best matches of its chain's nodes, then and now."""
        if not self._renamed or not finding.gap:
            return False
        names, around = self._names, set[tuple[str, str]]()
        for name in (today(node.id) for node in finding.gap.chain):
            for context, there, now in ((self._old, names.old_name(name), names.new_name), (self._new, name, str)):
                if not (node := find_node(context.graph, there)):
                    return False
                nodes = [node, *(other for match in context.matching.best_matches(node) for other in match.filled)]
                around.update((now(other.id), now(other.file)) for other in nodes)
        ids, files = zip(*around, strict=True)
        return self._stirred.isdisjoint(ids) and not self._renamed.isdisjoint(files)


def _without_old_lacks(raised: list[Finding], names: RenameMap) -> list[Finding]:
    """One more good record can make a folder a collection, or consequences its habit. It spoils no other record."""
    written = {*names.added, *names.changed.values()}
    return [finding for finding in raised if finding.code != "missing_section" or finding.file in written]


def _without_shrunk_duplicates(raised: list[Finding], cleared: list[Finding], names: RenameMap) -> list[Finding]:
    """A number that three records held and two still hold is not new."""
    earlier = [(found.code, tuple(map(names.new_name, found.about))) for found in cleared]
    return without_lesser_duplicates(raised, earlier)


def _without_loosened_knots(raised: list[Finding], cleared: list[Finding], names: RenameMap) -> list[Finding]:
    """What is left of a knot of circles, after one of them was cut, is not new."""
    knots = [finding for finding in cleared if finding.code == "circular_reasoning"]
    held = {names.new_name(node): number for number, knot in enumerate(knots) for node in knot.about}

    def is_left_over(finding: Finding) -> bool:
        earlier = {held.get(node) for node in finding.about}
        return finding.code == "circular_reasoning" and len(earlier) == 1 and None not in earlier

    return [finding for finding in raised if not is_left_over(finding)]
