"""What `mindnet review` prints when the user leaves it."""

from mindnet.model.wording import counted
from mindnet.queries.review.agenda import AgendaItem
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line
from mindnet.reports.wording.agenda import tally
from mindnet.review.session import ReviewSession


def summary_lines(session: ReviewSession) -> list[Line]:
    """Returns the closing summary: the saved answers, the files that the user edited, and the questions left."""
    answers, progress = session.answers, session.progress
    files = {edit.path for done in answers for edit in done.written.edits}
    saved = f"Saved {counted(len(answers), 'answer')} in {counted(len(files), 'file')}."
    lines = [line(Styled(saved if answers else "No answer was saved.", "bold"))]
    lines += (line(done.outcome, lead="  ✓ ") for done in answers)
    lines += (line(f"You edited {path}", lead="  • ") for path in session.edited_by_user)
    has_changes = bool(answers or session.edited_by_user)
    groups = {
        "Skipped": progress.skipped,
        "Not reached": progress.open,
        "New on the agenda": session.new_items() if has_changes and not progress.open else (),
    }
    items = {name: [each for each in group if isinstance(each, AgendaItem)] for name, group in groups.items()}
    rest = [line(f"{name}: {tally(found)}.") for name, found in items.items() if found]
    if rest or not has_changes:
        return [*lines, BLANK, *rest, line(dim("Run mindnet review again to go on."))]
    return [*lines, BLANK, line("Nothing is left to review.")]
