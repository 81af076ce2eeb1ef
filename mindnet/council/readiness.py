"""Tells when a question's last follow-up has finished, as a vault changes."""

from collections.abc import Callable

from mindnet.council.follow_ups import FollowUpGroup, follow_up_groups, membership
from mindnet.graph.graph import Graph


class ReadinessTracker:
    def __init__(self, graph: Graph) -> None:
        self._groups = follow_up_groups(graph)

    def update(self, before: Graph, after: Graph, today: Callable[[str], str]) -> list[FollowUpGroup]:
        """The questions that are ready now and were not. `today` gives an earlier path's name after any rename."""
        old, new = before.vault, after.vault
        edited = new.differing(old.contents)
        # Finding the teams reads every note, and most edits bear on none.
        if old.identity == new.identity and all(membership(before, path) == membership(after, path) for path in edited):
            return []
        earlier = {today(path): group for path, group in self._groups.items()}
        self._groups = follow_up_groups(after)

        def was_waiting(path: str) -> bool:
            if path in earlier:
                return bool(earlier[path].unfinished)
            # It came with its follow-ups, as in a pull, and a council may have sat on it elsewhere.
            return "done" not in new.note(path).names("council_status")

        return [group for path, group in self._groups.items() if not group.unfinished and was_waiting(path)]
