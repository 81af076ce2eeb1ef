"""Tracks the findings that listeners were sent, to work out which to raise or clear after a change."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple

from mindnet.engine.baseline import BaselineEntry, FindingKey, not_accepted
from mindnet.engine.snapshot_diff import SnapshotDiff
from mindnet.model.finding import Finding
from mindnet.reports.json.serializers import finding_json
from mindnet.vault.state import VaultState
from mindnet.watch.events import Event, Receiver, conversation_id, receivers_of_finding

_POSITION_FIELDS = ("line", "column", "aboveLine")
_POSITION_IN_TEXT = re.compile(r"(?:(?<=\.md:)|(?<=\.mdx:)|(?<=\.markdown:))\d+|(?<=\bline )\d+", re.IGNORECASE)


class _Sent(NamedTuple):
    finding: Finding
    receivers: tuple[Receiver, ...]


class _Conversation(NamedTuple):
    sent: _Sent
    # The finding's JSON without lines and columns, since a finding that only moves causes no event.
    content: str


class ReportedFindings:
    def __init__(
        self, vault_id: str, findings: list[Finding], vault: VaultState, baseline: list[BaselineEntry]
    ) -> None:
        self._vault_id = vault_id
        # Includes findings that the baseline accepts, since one more with the same key can make them reportable.
        self._reported: dict[FindingKey, list[Finding]] = {}
        self._sent: dict[FindingKey, list[_Sent]] = {}
        self.severities: Counter[str] = Counter()
        self._add(findings, vault, baseline)

    def replay(self) -> list[Event]:
        """Returns a `Finding/Raised` event for each current finding."""
        sent = self._conversations((sent for same in self._sent.values() for sent in same), ())
        return [Event("Finding/Raised", finding, id_, receivers) for id_, ((finding, receivers), _) in sent.items()]

    def update(
        self, change: SnapshotDiff, vault: VaultState, baseline: list[BaselineEntry], *, recheck_all: bool
    ) -> list[Event]:
        """Updates the tracked findings from a diff, and returns the `Finding/Cleared` and `Finding/Raised` events.

        Set `recheck_all` if the baseline or a note's receivers changed, since that affects findings outside the diff.
        """
        restated, cleared = dict(change.restated), set(change.cleared)
        leaving = Counter([*change.cleared, *(old for old, _ in change.restated)])
        coming = [*change.raised, *(new for _, new in change.restated)]
        keys = {finding.key for finding in (*leaving, *coming)}.union(self._reported if recheck_all else ())
        staying = Counter(finding for key in keys for finding in self._reported.pop(key, ())) - leaving
        old = [sent for key in keys for sent in self._sent.pop(key, ())]
        self.severities -= Counter(finding.severity for finding, _ in old)
        new = self._add([*staying.elements(), *coming], vault, baseline)

        current = {finding: restated.get(finding, finding) for finding, _ in old if finding not in cleared}
        still_sent = {finding for finding, _ in new}
        later = {was: now for was, now in current.items() if now in still_sent}
        earlier = {now: was for was, now in later.items()}
        before, after = self._conversations(old, later), self._conversations(new, earlier)
        return [
            *_events("Finding/Cleared", before, after, later),
            *_events("Finding/Raised", after, before, earlier),
        ]

    def _add(self, findings: list[Finding], vault: VaultState, baseline: list[BaselineEntry]) -> list[_Sent]:
        findings = sorted(findings, key=lambda finding: finding.order)
        for finding in findings:
            self._reported.setdefault(finding.key, []).append(finding)
        added = [_Sent(finding, receivers_of_finding(vault, finding)) for finding in not_accepted(findings, baseline)]
        for sent in added:
            self._sent.setdefault(sent.finding.key, []).append(sent)
        self.severities.update(finding.severity for finding, _ in added)
        return added

    def _conversations(self, sent: Iterable[_Sent], kept: Container[Finding]) -> dict[str, _Conversation]:
        """Gives each finding its conversation id, and returns them by id, in the report's order.

        The ids depend only on the findings, so they survive a restart. Findings with the same key are told apart by a
        number. Among identical ones, those in `kept` are numbered first, so that their ids do not change.
        """
        found = [_Conversation(item, repr(_without_positions(finding_json(item.finding)))) for item in sent]
        found.sort(key=lambda item: (item.content, item.sent.finding not in kept, item.sent.finding.order))
        numbers: Counter[FindingKey] = Counter()
        by_id = {}
        for item in found:
            key = item.sent.finding.key
            by_id[conversation_id(self._vault_id, *key, numbers[key])] = item
            numbers[key] += 1
        return dict(sorted(by_id.items(), key=lambda pair: pair[1].sent.finding.order))


def _events(
    kind: Literal["Finding/Cleared", "Finding/Raised"],
    these: dict[str, _Conversation],
    others: dict[str, _Conversation],
    counterparts: dict[Finding, Finding],
) -> Iterator[Event]:
    """Yields a `kind` event for each finding in `these` that is missing from `others`, or differs there.

    `counterparts` maps a finding to its version in `others`, so that the two events can refer to each other.
    """
    other_ids = {other.sent.finding: id_ for id_, other in others.items()}
    for id_, ((finding, receivers), content) in these.items():
        other = others.get(id_)
        if other is None or (other.content, other.sent.receivers) != (content, receivers):
            paired_with = other_ids[counterparts[finding]] if finding in counterparts else None
            yield Event(kind, finding, id_, receivers, paired_with)


def _without_positions(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_positions(item) for key, item in value.items() if key not in _POSITION_FIELDS}
    if isinstance(value, list):
        return list(map(_without_positions, value))
    return _POSITION_IN_TEXT.sub("", value) if isinstance(value, str) else value
