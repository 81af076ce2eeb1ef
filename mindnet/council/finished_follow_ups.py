"""Detects, while a vault is being watched, that the last follow-up of a question has finished."""

from collections.abc import Callable

from mindnet.council.follow_ups import FollowUpGroup, follow_up_groups, membership_fingerprint
from mindnet.graph.graph import Graph


class ReadinessTracker:
    def __init__(self, graph: Graph) -> None:
        self._groups = follow_up_groups(graph)

    def update(self, before: Graph, after: Graph, new_name: Callable[[str], str]) -> list[FollowUpGroup]:
        """Returns the questions whose follow-ups are all finished in `after`, and were not at the previous update.

        `new_name` maps a path in `before` to its path in `after`.
        """
        old, new = before.vault, after.vault
        edited = new.changed_since(old.fingerprint)
        # Grouping follow-ups reads every note, so skip it when no edit can have changed a group.
        if old.compute_identity() == new.compute_identity() and all(
            membership_fingerprint(before, path) == membership_fingerprint(after, path) for path in edited
        ):
            return []
        earlier = {new_name(path): group for path, group in self._groups.items()}
        self._groups = follow_up_groups(after)

        def was_waiting(path: str) -> bool:
            if path in earlier:
                return bool(earlier[path].unfinished)
            # A new question, as after a git pull, may already have been summed up on another machine.
            return "done" not in new.note(path).names("council_status")

        return [group for path, group in self._groups.items() if not group.unfinished and was_waiting(path)]
