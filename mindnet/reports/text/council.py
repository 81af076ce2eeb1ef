"""The state of questions as text."""

from mindnet.council.follow_ups import Team
from mindnet.council.saved_dossiers import Questions
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.reports.text.parts import node_span
from mindnet.reports.view import View
from mindnet.reports.wording.dossier import progress

_STYLES = {"waiting": "yellow", "ready": "bold green", "done": "dim"}


def waiting_lines(team: Team, _: View) -> list[Line]:
    still_open = [
        line(node_span(member.node), dim(f" ({member.status or 'no status'})"), lead="  • ")
        for member in team.unfinished
    ]
    return [
        line(Styled(f"{progress(team)}.", "bold"), " Still open:"),
        *still_open,
        line(dim("--force goes on without them.")),
    ]


def questions_lines(questions: Questions, _: View) -> list[Line]:
    remarks = {None: "", False: "; its dossier is up to date", True: "; its dossier is out of date"}
    lines = [
        line(
            Styled(f"{state}: ", _STYLES[state]),
            Styled(team.question.file, "bold", team.question.file),
            f" ({progress(team)}{remarks[stale]})",
        )
        for team, state, stale in questions.agendas
    ]
    return lines or [
        line("There are no questions with follow-ups. A follow-up has a status, and is part_of its question.")
    ]
