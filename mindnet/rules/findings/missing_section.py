"""Reports decision records that are empty, or lack their status, decision or consequences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Finding
from mindnet.records.model import CONSEQUENCES, DECISION, STATUS
from mindnet.rules.rule import Rule, is_record_or_log
from mindnet.rules.rule_input import Subject

if TYPE_CHECKING:
    from mindnet.vault.records.record_collection import Record


def _find(subject: Subject) -> Iterator[Finding]:
    record = subject.vault.record(subject.path)
    is_readable = all(fault.code != "unreadable_note" for fault in subject.note.faults)
    if record and is_readable and (lack := _missing_part(record)):
        what, line, message = lack
        if not subject.context.shared(Traversal).has_fallen(subject.graph.node(subject.path)):
            yield Finding("missing_section", subject.path, line, 0, message, (subject.path, what))


def _missing_part(record: Record) -> tuple[str, int, str] | None:
    """Returns the most serious thing that the record lacks, as its name, its line and a message."""
    parsed, collection = record.parsed, record.collection
    if not collection.has_own_text(parsed.lines):
        return "text", 1, "This record says nothing yet. Write down the context, the decision and what follows from it."
    if parsed.status and parsed.status.is_placeholder:
        return (
            STATUS,
            parsed.status.line,
            "The status is still a placeholder. Was this proposed, accepted or rejected?",
        )
    # A proposal may leave its decision open.
    if parsed.status and parsed.status.meaning == "accepted" and (undecided := record.empty_decision):
        message = "This record is accepted, but its decision is empty or only a placeholder. What was decided?"
        return DECISION, undecided.line, message
    if record.is_companion or record.part(CONSEQUENCES) or not collection.expects_consequences:
        return None
    question = "What becomes easier or harder with this decision?"
    if empty := next((part for part in parsed.parts if part.kind == CONSEQUENCES), None):
        return CONSEQUENCES, empty.line, f"The consequences are empty or only a placeholder. {question}"
    return CONSEQUENCES, 1, f"This record has no consequences, unlike most others here. {question}"


RULES = (
    Rule(
        code="missing_section",
        scope="node",
        find=_find,
        only_if=is_record_or_log,
        role="Author",
        # Adding a good record can change what is usual in a collection, but must not be blamed for the others.
        new_only_if_edited=True,
        summary="A decision record is empty, or lacks its status, its decision or its consequences.",
        details=(
            "A status is missing if it is still a placeholder, and a decision if the record is accepted and that "
            "section is empty. Consequences are expected once 80% of the other "
            "records in the collection have them. TBD and the template's own text count as empty. Other sections are "
            "not required, and records that have fallen are exempt."
        ),
        failing={
            "ADR-1.md": "# Air the cellar\nStatus: Accepted\n\nOpen the hatch daily.",
            "ADR-2.md": "# Seal the wall",
        },
        passing={"ADR-2.md": "# Seal the wall\nStatus: Accepted\n\nUse tar."},
    ),
)
