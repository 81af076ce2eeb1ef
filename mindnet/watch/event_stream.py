"""Follows a vault with the engine, and gives each difference as events."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal

from mindnet.chains.match import Match
from mindnet.chains.match_evidence import with_evidence
from mindnet.council.readiness import ReadinessTracker
from mindnet.engine.baseline import BASELINE_FILE, BaselineEntry, read_baseline
from mindnet.engine.engine import Engine
from mindnet.engine.snapshot import Snapshot
from mindnet.engine.snapshot_diff import diff_snapshots
from mindnet.model.errors import MindnetError
from mindnet.watch.events import Event, Registration, conversation_id
from mindnet.watch.reported_findings import ReportedFindings
from mindnet.watch.routing import CHAIN_ROLE, COUNCIL_ROLE, in_charge, receivers


class EventStream:
    def __init__(self, snapshot: Snapshot, vault_id: str, warn: Callable[[str], None], *, use_baseline: bool) -> None:
        """Raises `MindnetError` for what is broken at the start. What breaks later goes to `warn`."""
        self._vault_id, self._warn, self._use_baseline = vault_id, warn, use_baseline
        self._baseline: list[BaselineEntry] = read_baseline(snapshot.vault.source) if use_baseline else []
        self._problems: dict[str, str] = {}
        self._notices: Collection[str] = ()
        self._ledger = ReportedFindings(vault_id, snapshot.findings().reported, snapshot.vault, self._baseline)
        self._readiness = ReadinessTracker(snapshot.graph)
        self._engine = Engine(snapshot)
        self._tell_notices()

    @property
    def snapshot(self) -> Snapshot:
        return self._engine.snapshot

    def registration(self, state: Literal["online", "offline"]) -> Event:
        registration = Registration(state, self._ledger.severities.copy())
        return Event("register", registration, conversation_id(self._vault_id, "register"))

    def standing(self) -> list[Event]:
        return self._ledger.standing()

    def update(self, changed: Collection[str] | None) -> list[Event]:
        before, after, baseline = self.snapshot, self._engine.update(changed), self._baseline
        self._tell_problem("settings and dictionary", self._engine.problem)
        if self._use_baseline and (changed is None or BASELINE_FILE in changed):
            self._read_baseline()
        self._tell_notices()
        change, old, new = diff_snapshots(before, after), before.vault, after.vault
        anew = (
            self._baseline != baseline
            or old.settings.roles != new.settings.roles
            or any(in_charge(old, was) != in_charge(new, now) for was, now in change.names.changed.items())
        )
        events = self._ledger.update(change, new, self._baseline, anew=anew)
        # Without that rule the engine matches no chains.
        if "missing_slot" in after.codes:
            events += self._chains("Chain/Broken", change.broken, before)
            events += self._chains("Chain/Completed", change.completed, after)
        for team in self._readiness.update(before.graph, after.graph, change.names.new_name):
            path = team.question.file
            conversation = conversation_id(self._vault_id, "council", path)
            events.append(Event("Council/Ready", team, conversation, receivers(new, [path], COUNCIL_ROLE)))
        return events

    def _chains(
        self, kind: Literal["Chain/Broken", "Chain/Completed"], matches: list[Match], whole_in: Snapshot
    ) -> Iterator[Event]:
        transit = whole_in.context().matching.transit
        for match in matches:
            chain = with_evidence(transit, match, whole_in.basis.profile)
            conversation = conversation_id(self._vault_id, "chain", match.identity)
            paths = (node.file for node in match.filled)
            yield Event(kind, chain, conversation, receivers(whole_in.vault, paths, CHAIN_ROLE))

    def _read_baseline(self) -> None:
        try:
            self._baseline = read_baseline(self.snapshot.vault.source)
        except MindnetError as problem:
            self._tell_problem("baseline", problem)
        else:
            self._tell_problem("baseline", None)

    def _tell_problem(self, what: str, problem: MindnetError | None) -> None:
        """Each once, and its end too."""
        told = self._problems.pop(what, None)
        if problem:
            self._problems[what] = str(problem)
            if told != str(problem):
                self._warn(f"{problem}\nWatching goes on with the last good {what}.")
        elif told:
            self._warn(f"The {what} can be read again.")

    def _tell_notices(self) -> None:
        told, self._notices = self._notices, self.snapshot.basis.notices
        for notice in self._notices:
            if notice not in told:
                self._warn(f"Notice: {notice}")
