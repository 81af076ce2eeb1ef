"""Picks the findings that a change introduced, leaving out those that only look new."""

from collections.abc import Callable

from mindnet.engine.baseline import without_subgroups
from mindnet.engine.graph_diff import diff_graphs
from mindnet.engine.rename_map import RenameMap
from mindnet.engine.snapshot import Snapshot
from mindnet.engine.snapshot_diff import SnapshotDiff
from mindnet.model.finding import Finding
from mindnet.rules.registry import RULES


def new_findings(diff: SnapshotDiff, before: Snapshot, after: Snapshot) -> list[Finding]:
    """Returns the findings that `check --since` reports: those of `diff.raised` that the change itself caused."""
    names = diff.names
    raised = RenameTies(before, after, names).without_those_raised(diff.raised)
    if before.vault.setup.identity == after.vault.setup.identity:
        written = {*names.added, *names.changed.values()}
        raised = [found for found in raised if found.file in written or not RULES[found.code].new_only_if_edited]
    cleared = [(found.code, tuple(map(names.new_name, found.about))) for found in diff.cleared]
    return without_subgroups(raised, cleared, "since")


class RenameTies:
    """Filters out the gaps that appear or vanish only because of a rename.

    Equally good matches are ranked by their nodes' names, so a rename can swap one match for another.
    """

    def __init__(self, before: Snapshot, after: Snapshot, names: RenameMap) -> None:
        self._names = names
        has_same_setup = before.vault.setup.identity == after.vault.setup.identity
        self._renamed = set(names.renamed.values()) if has_same_setup else set()
        self._changed_nodes = diff_graphs(before, after, names).changed_nodes if self._renamed else set()
        self._old, self._new = before.context(), after.context()

    def without_those_raised(self, findings: list[Finding]) -> list[Finding]:
        return [finding for finding in findings if not self._is_swapped(finding, str)]

    def without_those_cleared(self, findings: list[Finding]) -> list[Finding]:
        return [finding for finding in findings if not self._is_swapped(finding, self._names.new_name)]

    def _is_swapped(self, finding: Finding, new_name: Callable[[str], str]) -> bool:
        """Whether only a rename can explain this gap: its nodes' matches hold a renamed note and no changed node."""
        if not self._renamed or not finding.gap:
            return False
        names, around = self._names, set[tuple[str, str]]()
        for name in (new_name(node.id) for node in finding.gap.chain):
            for context, id_there, rename in (
                (self._old, names.old_name(name), names.new_name),
                (self._new, name, str),
            ):
                if not (node := context.graph.find_node(id_there)):
                    return False
                nodes = [node, *(other for match in context.matching.best_matches(node) for other in match.filled)]
                around.update((rename(other.id), rename(other.file)) for other in nodes)
        ids, files = zip(*around, strict=True)
        return self._changed_nodes.isdisjoint(ids) and not self._renamed.isdisjoint(files)
