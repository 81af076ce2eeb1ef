"""Works out what a change would do to a vault: the files that it touches, and the findings that come and go."""

from typing import NamedTuple

from mindnet.edits.change import Change
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.verifier import Verifier, vault_after
from mindnet.engine.new_findings import RenameTies, new_findings
from mindnet.engine.snapshot import Snapshot
from mindnet.engine.snapshot_diff import diff_snapshots
from mindnet.graph.select_nodes import select
from mindnet.model.finding import Finding
from mindnet.queries.impact import Impact, impact_of


class ChangeResult(NamedTuple):
    """The result of `new`, `link`, `mark` or `mv`: the changed files, and the findings raised and cleared."""

    change: Change
    # Empty if there was nothing to do.
    drafts: list[Draft]
    raised: list[Finding]
    cleared: list[Finding]
    # The vault with the change made.
    after: Snapshot
    is_dry_run: bool = True
    # What rests on each marked node and what cites it, once `with_impacts` has looked.
    impacts: tuple[Impact, ...] = ()


def preview_change(snapshot: Snapshot, change: Change) -> ChangeResult:
    """Returns the effects of a change without writing it. Raises ChangeRefused if it cannot be verified."""
    drafts = [draft for draft in Verifier(snapshot.vault).verify(change) if draft.is_changed]
    if not drafts:
        return ChangeResult(change, [], [], [], snapshot)
    # The findings come first, so that the next snapshot can reuse them.
    snapshot.examined()
    after = snapshot.next_state(vault_after(snapshot.vault, drafts))
    diff = diff_snapshots(snapshot, after)
    raised = new_findings(diff, snapshot, after)
    # Of three records with one number, two may be left. Such a finding is not new, and has not gone either.
    left = [(found.code, set(found.about)) for found in set(diff.raised).difference(raised)]
    cleared = [
        found
        for found in RenameTies(snapshot, after, diff.names).without_those_cleared(diff.cleared)
        if not any(code == found.code and about <= set(map(diff.names.new_name, found.about)) for code, about in left)
    ]
    return ChangeResult(change, drafts, raised, cleared, after)


def with_impacts(result: ChangeResult) -> ChangeResult:
    """Adds to the result what depends on or cites each node whose status was set. Searches the repository's code."""
    graph = result.after.graph
    selections = (select(graph, node.file, node.section) for node in map(graph.node, result.change.marked))
    return result._replace(impacts=tuple(impact_of(graph, selection) for selection in selections))
