"""Tells when a question's last follow-up has finished, as a vault changes."""

from collections.abc import Callable

from mindnet.council.follow_ups import Team, membership, teams
from mindnet.graph.graph import Graph


class Readiness:
    def __init__(self, graph: Graph) -> None:
        self._teams = teams(graph)

    def update(self, before: Graph, after: Graph, today: Callable[[str], str]) -> list[Team]:
        """The questions that are ready now and were not. `today` gives an earlier path's name after any rename."""
        old, new = before.vault, after.vault
        edited = new.differing(old.contents)
        # Finding the teams reads every note, and most edits bear on none.
        if old.identity == new.identity and all(membership(before, path) == membership(after, path) for path in edited):
            return []
        earlier = {today(path): team for path, team in self._teams.items()}
        self._teams = teams(after)

        def was_waiting(path: str) -> bool:
            if path in earlier:
                return bool(earlier[path].unfinished)
            # It came with its follow-ups, as in a pull, and a council may have sat on it elsewhere.
            return "done" not in new.note(path).names("council_status")

        return [team for path, team in self._teams.items() if not team.unfinished and was_waiting(path)]
