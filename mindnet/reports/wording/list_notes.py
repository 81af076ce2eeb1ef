"""The cells and the summary line of `list`, which the text and Markdown reports share."""

from mindnet.model.wording import counted, quoted
from mindnet.queries.list_notes import ListRow, NoteList

FALLEN, IN_DOUBT = "✗", "!"
SUCCESSORS, DOUBT = "Superseded by", "In doubt"


def summary(listing: NoteList) -> str:
    if not listing.notes:
        return "There is no note here, or only excluded ones."
    total, count = counted(listing.notes, "note"), len(listing.entries) + listing.left_out
    if listing.sections and listing.where:
        total = f"{listing.notes + listing.sections:,} notes and sections"
    elif listing.sections:
        total += f" and {counted(listing.sections, 'section')}"
    if listing.search is not None:
        total = f"{counted(count, 'match', 'matches')} in {total}"
    elif listing.where:
        total = f"{count:,} of {total} {'passes' if count == 1 else 'pass'} the filter"
    fallen = sum(entry.has_fallen for entry in listing.entries)
    in_doubt = sum(not entry.is_sound for entry in listing.entries) - fallen
    clauses = (
        total,
        fallen and f"{counted(fallen, 'has', 'have')} fallen ({FALLEN})",
        listing.left_out and f"{counted(listing.left_out, 'has fallen and is', 'have fallen and are')} left out",
        in_doubt and f"{counted(in_doubt, 'is', 'are')} in doubt ({IN_DOUBT})",
    )
    return "; ".join(clause for clause in clauses if clause) + "."


def status_of(entry: ListRow) -> str:
    if entry.has_fallen:
        return f"{FALLEN} {entry.status or 'fallen'}"
    return f"{IN_DOUBT * (not entry.is_sound)} {entry.status or ''}".strip()


def doubt_of(entry: ListRow) -> str:
    """Returns a row's "In doubt" cell: "disputed", 'rests on fallen "X"', or "" if the note is sound or has fallen."""
    if entry.doubt is None or entry.has_fallen:
        return ""
    premise = entry.doubt.node
    return "disputed" if premise.id == entry.node.id else f"rests on {entry.doubt.state} {quoted(premise.label)}"


def date_of(entry: ListRow) -> str:
    return " or ".join(entry.days)


def type_of(entry: ListRow) -> str:
    """Returns the note's first type, or "". The others are mostly synonyms of it."""
    return entry.types[0] if entry.types else ""
