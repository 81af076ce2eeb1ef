"""The terminal walk of `mindnet review`.

`session` holds the open questions and saves answers, `screens` says what each question shows and offers, `layout`
fits a screen to the window, and `terminal` reads the keys.
"""

from pathlib import Path

from mindnet.engine.snapshot import Snapshot
from mindnet.queries.review.agenda import Agenda
from mindnet.reports.text.lines import Line
from mindnet.review.session import Session
from mindnet.review.summary import summary_lines
from mindnet.review.terminal import Terminal


def walk(snapshot: Snapshot, agenda: Agenda, dictionary: Path | None) -> list[Line]:
    """Asks about each item until none is left or the user quits, and returns a summary of what was done."""
    with Session(snapshot, agenda, dictionary) as session:
        Terminal(session).run()
        return summary_lines(session)
