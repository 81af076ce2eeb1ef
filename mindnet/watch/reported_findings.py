"""Which findings have been told, to whom and in which conversation, and so which events bring listeners up to date."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple

from mindnet.engine.baseline import BaselineEntry, Key, not_accepted
from mindnet.engine.snapshot_diff import SnapshotDiff
from mindnet.model.finding import Finding
from mindnet.reports.json.serializers import finding_json
from mindnet.vault.vault import Vault
from mindnet.watch.events import Event, Receiver, conversation_id
from mindnet.watch.routing import receivers_of_finding

_POSITION_FIELDS = ("line", "column", "aboveLine")
_POSITION_IN_TEXT = re.compile(r"(?:(?<=\.md:)|(?<=\.mdx:)|(?<=\.markdown:))\d+|(?<=\bline )\d+", re.IGNORECASE)


class _Told(NamedTuple):
    finding: Finding
    receivers: tuple[Receiver, ...]


class _Conversation(NamedTuple):
    told: _Told
    # All that a listener holds of the finding, but for its lines and columns.
    gist: str


class ReportedFindings:
    def __init__(self, vault_id: str, findings: list[Finding], vault: Vault, baseline: list[BaselineEntry]) -> None:
        self._vault_id = vault_id
        # Those that the baseline accepts too, since one more of a kind can bring them out.
        self._reported: dict[Key, list[Finding]] = {}
        self._told: dict[Key, list[_Told]] = {}
        self.severities: Counter[str] = Counter()
        self._enter(findings, vault, baseline)

    def standing(self) -> list[Event]:
        told = self._conversations((told for same in self._told.values() for told in same), ())
        return [Event("Finding/Raised", finding, id_, receivers) for id_, ((finding, receivers), _) in told.items()]

    def update(self, change: SnapshotDiff, vault: Vault, baseline: list[BaselineEntry], *, anew: bool) -> list[Event]:
        """`anew` also goes through the findings that are as they were, for when the baseline or a receiver is not."""
        restated, cleared = dict(change.restated), set(change.cleared)
        leaving = Counter([*change.cleared, *(old for old, _ in change.restated)])
        coming = [*change.raised, *(new for _, new in change.restated)]
        keys = {finding.key for finding in (*leaving, *coming)}.union(self._reported if anew else ())
        staying = Counter(finding for key in keys for finding in self._reported.pop(key, ())) - leaving
        old = [told for key in keys for told in self._told.pop(key, ())]
        self.severities -= Counter(finding.severity for finding, _ in old)
        new = self._enter([*staying.elements(), *coming], vault, baseline)

        today = {finding: restated.get(finding, finding) for finding, _ in old if finding not in cleared}
        still_told = {finding for finding, _ in new}
        later = {was: now for was, now in today.items() if now in still_told}
        earlier = {now: was for was, now in later.items()}
        before, after = self._conversations(old, later), self._conversations(new, earlier)
        return [
            *_events("Finding/Cleared", before, after, later),
            *_events("Finding/Raised", after, before, earlier),
        ]

    def _enter(self, findings: list[Finding], vault: Vault, baseline: list[BaselineEntry]) -> list[_Told]:
        findings = sorted(findings, key=lambda finding: finding.order)
        for finding in findings:
            self._reported.setdefault(finding.key, []).append(finding)
        entered = [_Told(finding, receivers_of_finding(vault, finding)) for finding in not_accepted(findings, baseline)]
        for told in entered:
            self._told.setdefault(told.finding.key, []).append(told)
        self.severities.update(finding.severity for finding, _ in entered)
        return entered

    def _conversations(self, told: Iterable[_Told], lasting: Container[Finding]) -> dict[str, _Conversation]:
        """By id, in the report's order. The ids follow from the findings alone, so they outlast a restart.

        Findings with one key are numbered. Among equal ones those that last come first, and so keep their numbers.
        """
        found = [_Conversation(item, repr(_without_positions(finding_json(item.finding)))) for item in told]
        found.sort(key=lambda item: (item.gist, item.told.finding not in lasting, item.told.finding.order))
        numbers: Counter[Key] = Counter()
        by_id = {}
        for item in found:
            key = item.told.finding.key
            by_id[conversation_id(self._vault_id, *key, numbers[key])] = item
            numbers[key] += 1
        return dict(sorted(by_id.items(), key=lambda pair: pair[1].told.finding.order))


def _events(
    kind: Literal["Finding/Cleared", "Finding/Raised"],
    these: dict[str, _Conversation],
    others: dict[str, _Conversation],
    counterparts: dict[Finding, Finding],
) -> Iterator[Event]:
    """One for each of these conversations that the others lack, or hold with another gist or other receivers."""
    other_ids = {other.told.finding: id_ for id_, other in others.items()}
    for id_, ((finding, receivers), gist) in these.items():
        other = others.get(id_)
        if other is None or (other.gist, other.told.receivers) != (gist, receivers):
            twin = other_ids[counterparts[finding]] if finding in counterparts else None
            yield Event(kind, finding, id_, receivers, twin)


def _without_positions(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_positions(item) for key, item in value.items() if key not in _POSITION_FIELDS}
    if isinstance(value, list):
        return list(map(_without_positions, value))
    return _POSITION_IN_TEXT.sub("", value) if isinstance(value, str) else value
