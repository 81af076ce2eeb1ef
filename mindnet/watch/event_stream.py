"""Turns file changes into events: a finding raised or cleared, a chain broken or completed, or a council ready."""

from collections.abc import Callable, Collection, Iterator
from typing import Literal

from mindnet.chains.match import Match
from mindnet.chains.match_edge_locations import with_evidence
from mindnet.council.finished_follow_ups import ReadinessTracker
from mindnet.engine.baseline import BaselineEntry
from mindnet.engine.live_vault import LiveVault
from mindnet.engine.snapshot import Snapshot
from mindnet.engine.snapshot_diff import diff_snapshots
from mindnet.model.errors import MindnetError
from mindnet.rules.registry import checks_chains
from mindnet.watch.events import (
    CHAIN_ROLE,
    COUNCIL_ROLE,
    Event,
    Registration,
    conversation_id,
    owners_and_teams,
    receivers,
)
from mindnet.watch.reported_findings import ReportedFindings


class EventStream:
    def __init__(self, live: LiveVault, vault_id: str, warn: Callable[[str], None], *, use_baseline: bool) -> None:
        """Records the vault's current findings as the starting point for events.

        Raises `MindnetError` if the baseline is broken now. Later errors go to `warn`.
        """
        self._vault_id, self._warn, self._use_baseline = vault_id, warn, use_baseline
        self._errors: dict[str, str] = {}
        self._notices: Collection[str] = ()
        self._live, snapshot = live, live.last_snapshot
        self._readiness = ReadinessTracker(snapshot.graph)
        if use_baseline and live.baseline_error:
            raise live.baseline_error
        self._reported = ReportedFindings(vault_id, snapshot.findings().reported, snapshot.vault, self._baseline)
        self._report_notices()

    @property
    def _baseline(self) -> list[BaselineEntry]:
        return self._live.baseline if self._use_baseline else []

    @property
    def snapshot(self) -> Snapshot:
        return self._live.last_snapshot

    def registration(self, state: Literal["online", "offline"]) -> Event:
        registration = Registration(state, self._reported.severities.copy())
        return Event("register", registration, conversation_id(self._vault_id, "register"))

    def replay(self) -> list[Event]:
        """Returns a `Finding/Raised` event for each current finding."""
        return self._reported.replay()

    def update(self, changed: Collection[str] | None) -> list[Event]:
        """Returns the events that a change of these paths causes. None means that any file may have changed."""
        self._live.files_changed(changed)
        before, baseline, after = self.snapshot, self._baseline, self._live.snapshot()
        self._report_error("settings and dictionary", self._live.settings_error)
        if self._use_baseline:
            self._report_error("baseline", self._live.baseline_error)
        self._report_notices()
        change, old, new = diff_snapshots(before, after), before.vault, after.vault
        recheck_all = (
            self._baseline != baseline
            or old.settings.roles != new.settings.roles
            or any(
                owners_and_teams(old, was) != owners_and_teams(new, now) for was, now in change.names.changed.items()
            )
        )
        events = self._reported.update(change, new, self._baseline, recheck_all=recheck_all)
        # Without that rule the engine matches no chains.
        if checks_chains(after.codes):
            events += self._chain_events("Chain/Broken", change.broken, before)
            events += self._chain_events("Chain/Completed", change.completed, after)
        for group in self._readiness.update(before.graph, after.graph, change.names.new_name):
            path = group.question.file
            conversation = conversation_id(self._vault_id, "council", path)
            events.append(Event("Council/Ready", group, conversation, receivers(new, [path], COUNCIL_ROLE)))
        return events

    def _chain_events(
        self, kind: Literal["Chain/Broken", "Chain/Completed"], matches: list[Match], whole_in: Snapshot
    ) -> Iterator[Event]:
        transit = whole_in.context().matching.transit
        for match in matches:
            chain = with_evidence(transit, match, whole_in.basis.profile)
            conversation = conversation_id(self._vault_id, "chain", match.identity)
            paths = (node.file for node in match.filled)
            yield Event(kind, chain, conversation, receivers(whole_in.vault, paths, CHAIN_ROLE))

    def _report_error(self, what: str, problem: MindnetError | None) -> None:
        """Warns when an error appears, changes or goes away."""
        previous = self._errors.pop(what, None)
        if problem:
            self._errors[what] = str(problem)
            if previous != str(problem):
                self._warn(f"{problem}\nWatching goes on with the last good {what}.")
        elif previous:
            self._warn(f"The {what} can be read again.")

    def _report_notices(self) -> None:
        previous, self._notices = self._notices, self.snapshot.basis.notices
        for notice in self._notices:
            if notice not in previous:
                self._warn(f"Notice: {notice}")
