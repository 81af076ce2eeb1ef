"""Formats the watcher's events as lines for a terminal."""

from mindnet.chains.match_edge_locations import Chain
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.model.finding import Finding
from mindnet.model.wording import counted, some
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.reports.text.shared_lines import code_span, node_span
from mindnet.reports.wording.finding_groups import counts_sentence
from mindnet.watch.events import Event, Receiver, Registration


def event_lines(events: list[Event], vault_id: str, time: str) -> list[Line]:
    """Returns a line for each event. Findings that were only moved or reworded are counted in one line."""
    rows = [_spans(event, vault_id) + _receivers(event.receivers) for event in events if not event.paired_with]
    if restated := sum(1 for event in events if event.paired_with and event.type == "Finding/Raised"):
        rows.append([dim(f"· {counted(restated, 'finding')} moved, reworded or reassigned")])
    return [line(*row, lead=f"{time} ") for row in rows]


def _spans(event: Event, vault_id: str) -> list[Styled | str]:
    match event.subject:
        case Registration(state, severities):
            lead = f"Watching {vault_id}: " if state == "online" else "Stopped: "
            return [Styled(lead, "bold"), counts_sentence(severities) or "no findings", "."]
        case Finding() as finding:
            place = Styled(f"{finding.file}:{finding.line}", "bold", finding.file)
            if event.type == "Finding/Raised":
                return [Styled("✗ ", "red"), place, " ", code_span([finding]), f": {finding.message}"]
            cleared = Styled(f" cleared {finding.code}", "green")
            return [Styled("✓ ", "green"), place, cleared, dim(f": {finding.message}")]
        case Chain(match):
            mark, word, colour = ("✓", "whole", "green") if event.type == "Chain/Completed" else ("✗", "broken", "red")
            nodes = [part for node in match.filled for part in (", ", node_span(node))][1:]
            return [Styled(f"{mark} {match.template.name} is {word}: ", colour), *nodes]
        case FollowUpGroup(question, members):
            finished = f" ({counted(len(members), 'follow-up')} finished)"
            return [Styled("★ Ready for the council: ", "cyan"), node_span(question, "bold"), finished]


def _receivers(receivers: tuple[Receiver, ...]) -> list[Styled | str]:
    names = [each.owner or (f"{each.team} {each.role}" if each.team else each.role) for each in receivers]
    return [dim(f" [{some([name for name in names if name])}]")] if any(names) else []
