"""The fixes of `mindnet fix`, one at a time or all the safe ones together."""

from collections.abc import Iterable, Iterator
from copy import copy
from datetime import date
from functools import cached_property

from mindnet.engine.snapshot import Snapshot
from mindnet.model.finding import Finding, Place
from mindnet.rules.findings.missing_targets import MissingTargets
from mindnet.rules.registry import RULES
from mindnet.rules.spans import Spans
from mindnet.rules.suppression import Suppressor
from mindnet.text.decoding import decode
from mindnet.text.edits import Edit
from mindnet.writers.code_actions.offer import Offer, draft_of, sentence
from mindnet.writers.fixing.draft import Draft, Dropped, Fix
from mindnet.writers.fixing.plan import FixOptions, plan_fixes
from mindnet.writers.fixing.retarget import Retargeter
from mindnet.writers.fixing.retype import retype_fixes
from mindnet.writers.fixing.structure import fault_fixes, may_be_data, promotion_fixes, zones_to_promote


class Fixes:
    def __init__(self, spans: Spans, path: str) -> None:
        self._spans, self._vault, self._path = spans, spans.vault, path
        self._rules, self._judge = MissingTargets(spans.graph), Suppressor(spans.graph)

    def offers(self, finding: Finding) -> Iterator[Offer]:
        if not (draft := self._draft):
            return
        span = RULES[finding.code].span(self._spans, finding)

        def here(fixes: Iterable[Fix | Dropped]) -> list[Fix]:
            found = (fix for fix in fixes if isinstance(fix, Fix))
            return [fix for fix in found if span.touches(Place(self._path, *fix.edit[:2]))]

        if finding.code in ("unquoted_link", "malformed_callout"):
            faults = [fault for fault in draft.note.faults if fault[:4] == (finding.code, *finding[2:5])]
            edits = {Edit(fault.line, *fault.remedy) for fault in faults if fault.remedy}
            is_safe = not any(may_be_data(self._vault, self._path, edit.old) for edit in edits)
            fixes = [fix for fix in fault_fixes(draft, finding.code) if fix.edit in edits]
            yield from self._proved(fixes, is_safe=is_safe)
        elif finding.code == "unknown_edge_type":
            yield from self._proved(
                here(retype_fixes(self._vault, self._rules.guesses, self._judge, draft)), retypes=True
            )
        elif self._spans.link_at(Place(*span[:3])) and not finding.gap:
            safe, any_fix = map(here, self._retargets)
            yield from self._proved(safe or any_fix, is_safe=bool(safe))

    def promotions(self, line: int) -> Iterator[Offer]:
        """For the candidates around this line."""
        zones = zones_to_promote(self._vault, self._path, self._vault.note(self._path))
        if zones and (draft := self._draft):
            sections = (draft.note.sections[number] for number in zones)
            pairs = zip(sections, promotion_fixes(self._vault, draft), strict=True)
            yield from self._proved([fix for section, fix in pairs if section.line <= line <= section.last_line])

    @cached_property
    def _draft(self) -> Draft | None:
        return draft_of(self._vault, self._path)

    @cached_property
    def _retargets(self) -> list[list[Fix | Dropped]]:
        """The safe ones, and all."""
        safe, unsafe = (Retargeter(self._vault, self._rules, self._judge, unsafe=flag) for flag in (False, True))
        # So that git is asked once.
        unsafe.moves = safe.moves
        return [list(retargeter.fixes(self._draft)) if self._draft else [] for retargeter in (safe, unsafe)]

    def _proved(self, fixes: list[Fix], *, is_safe: bool = False, retypes: bool = False) -> Iterator[Offer]:
        for fix in fixes:
            if self._draft and not copy(self._draft).apply([fix], retypes=retypes):
                yield Offer(sentence(fix.description), self._path, (fix.edit,), is_safe=is_safe)


def all_safe_fixes(snapshot: Snapshot, path: str, today: date) -> Offer | None:
    """What `mindnet fix --write` would do to the note."""
    for draft in plan_fixes(snapshot, FixOptions([str(snapshot.vault.file_of(path))]), today).drafts:
        if draft.path == path and draft.original is not None:
            edit = _difference(decode(draft.original).text, draft.text)
            return Offer("Apply all safe fixes of mindnet", path, (edit,), is_safe=True)
    return None


def _difference(old: str, new: str) -> Edit:
    """One edit, from the first character that differs to the last."""
    start = _shared_start(old, new)
    kept = _shared_start(old[start:][::-1], new[start:][::-1])
    line, column = old.count("\n", 0, start) + 1, start - old.rfind("\n", 0, start) - 1
    return Edit(line, column, old[start : len(old) - kept], new[start : len(new) - kept])


def _shared_start(first: str, second: str) -> int:
    differing = (index for index, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))
