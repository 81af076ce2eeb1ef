"""The sentences about the agenda of `review`, which its reports and its screens share."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from mindnet.model.wording import counted, either, quoted
from mindnet.queries.review.agenda import REVIEW_DUE, Agenda, AgendaItem
from mindnet.queries.review.due_dates import DueDate

_GAP = ("gap", "gaps")
_NOUNS = {
    "fallen_premise": ("fallen premise", "fallen premises"),
    "disputed_premise": ("disputed premise", "disputed premises"),
    REVIEW_DUE: ("date that has come", "dates that have come"),
    "ungrounded": ("missing reason", "missing reasons"),
}


def agenda_summary(agenda: Agenda) -> str:
    if agenda.items:
        return f"To review: {tally(agenda.items)}."
    if agenda.proposals:
        return "Some notes need a type first."
    if not agenda.has_types:
        return "Nothing was reviewed: no note has a type that a template asks about. mindnet doctor says how to begin."
    return "Nothing to review: no fallen premise, due date or missing reason. mindnet check reports other faults."


def tally(items: Iterable[AgendaItem]) -> str:
    """Returns how many items there are of each kind, as in "1 fallen premise and 3 gaps"."""
    counts = Counter(_NOUNS.get(item.kind, _GAP) for item in items)
    return either((counted(count, *nouns) for nouns, count in counts.items()), "and")


def message_of(item: AgendaItem, today: date) -> str:
    if item.finding:
        return item.finding.message
    return f"{quoted(item.node.label)} is due: {either((due_text(due, today) for due in item.dates), 'and')}."


def due_text(due: DueDate, today: date) -> str:
    days = (today - due.day).days
    return f"{due.field} {due.day} ({counted(days, 'day') + ' ago' if days else 'today'})"
