"""`check --since` and `check --staged`: picks the state to check, and finds what is new since a git ref."""

from mindnet.engine import git_snapshots
from mindnet.engine.baseline import with_keys
from mindnet.engine.new_findings import new_findings
from mindnet.engine.snapshot import Snapshot
from mindnet.engine.snapshot_diff import diff_snapshots
from mindnet.model.finding import Finding
from mindnet.sources.git.revisions import GitHistory


class RefComparison:
    def __init__(self, work_tree: Snapshot, since: str | None, *, staged: bool) -> None:
        history = GitHistory(work_tree.vault.root)
        self.commit = None if since is None else history.commit(since)
        self.after = git_snapshots.staged(work_tree, history) if staged else work_tree
        self.notices: list[str] = []
        self._raised: list[Finding] = []
        self.before: Snapshot | None = None
        if self.commit:
            before, self.notices = git_snapshots.committed(self.after, history, self.commit, beside_disk=not staged)
            self.before = before
            self._raised = new_findings(diff_snapshots(before, self.after), before, self.after)

    def raised_among(self, findings: list[Finding]) -> list[Finding]:
        """Returns those of `findings` that are new since the git ref.

        A finding that spans several notes is matched by its key, whichever of them it is reported in.
        """
        raised = set(self._raised)
        shared = [finding.key for finding in raised if finding.gap or finding.related]
        raised.update(with_keys([finding for finding in findings if finding.gap or finding.related], shared))
        return [finding for finding in findings if finding in raised]
