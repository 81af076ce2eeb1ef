"""The agenda of `review` as text, for a pipe or a file."""

from mindnet.model.settings import SETTINGS_FILE
from mindnet.model.wording import capitalised
from mindnet.queries.review.agenda import Agenda
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line, place, verbatim
from mindnet.reports.text.shared_lines import notice_lines
from mindnet.reports.wording.agenda import agenda_summary, message_of


def agenda_lines(agenda: Agenda, _: RenderOptions) -> list[Line]:
    lines = [line(Styled(agenda_summary(agenda), "bold"))]
    for proposal in agenda.proposals:
        lines += [BLANK, line(proposal.observation)]
        for setting in proposal.settings:
            lines.append(line(f"{capitalised(setting.title)}. {setting.effect} In {SETTINGS_FILE}:", lead="• "))
            lines += (verbatim(row, "green") for row in setting.lines)
    lines += [BLANK] if agenda.items else []
    for rank, item in enumerate(agenda.items, 1):
        where = place(item.node.file, item.node.line)
        message = message_of(item, agenda.options.today)
        lines.append(line(where, " ", Styled(item.kind, "yellow"), f": {message}", lead=f"{rank}. "))
    if agenda.items or agenda.proposals:
        lines += [BLANK, line(dim("Nothing was written. In a terminal, mindnet review asks for each answer."))]
    return [*lines, *notice_lines(agenda.notices)]
