"""The text report of `agent install` and `uninstall`: the diff of each file."""

from mindnet.reports.text.change import styled_diff
from mindnet.reports.text.lines import BLANK, Line, Styled, line
from mindnet.reports.wording.change import unified_rows
from mindnet.text.decoding import decode
from mindnet.writers.agent_setup import AgentSetup


def setup_lines(setup: AgentSetup) -> list[Line]:
    title = f"Changes in {setup.project}:" if setup.changes else f"Nothing to change in {setup.project}."
    lines = [line(Styled(title, "bold"))]
    for path, old, new in setup.changes:
        names = "/dev/null" if old is None else f"a/{path}", "/dev/null" if new is None else f"b/{path}"
        lines += [BLANK, *styled_diff(unified_rows(decode(old or b"").text, decode(new or b"").text, *names))]
    return [*lines, BLANK, *map(line, setup.notices)] if setup.notices else lines
