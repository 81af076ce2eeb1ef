"""Builds the review's screen for each kind of question, with the answers that the user can choose from."""

from datetime import date, timedelta
from functools import partial

from mindnet.analysis.traversal import Traversal
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding, Reliance
from mindnet.model.graph import Node
from mindnet.model.note import note_name
from mindnet.model.settings import SETTINGS_FILE
from mindnet.model.wording import capitalised, clipped, counted, quoted, some
from mindnet.queries.review import answers
from mindnet.queries.review.agenda import REVIEW_DUE, AgendaItem
from mindnet.queries.review.offered_notes import is_untyped
from mindnet.queries.review.setting_proposals import Proposal
from mindnet.queries.where_filter import day_of
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line
from mindnet.reports.wording.agenda import due_text
from mindnet.review.gap_screens import gap_screen, other_reason_screen, reason_types, saves
from mindnet.review.layout import Action, Choice, Key, Screen
from mindnet.review.note_lines import name_line, preview_lines, question_line, screen_about
from mindnet.review.session import ReviewSession, StatusMessage, TypeQuestion
from mindnet.rules import doubt_wording

_TITLES = {
    "fallen_premise": "A premise has fallen",
    "disputed_premise": "A premise is disputed",
    REVIEW_DUE: "A date has come",
    "ungrounded": "No reason",
}
_PERIODS = {"a month": 30, "three months": 91, "six months": 182, "a year": 365}
_MOST_REASONS = 4
_STILL_HOLDS = (BLANK, question_line("Does it still hold?"))


def title_of(session: ReviewSession) -> tuple[str, str]:
    """Returns the two halves of the title bar: the kind of question, and the progress, such as "3 of 12"."""
    question, progress = session.question, session.progress
    if isinstance(question, TypeQuestion):
        return "No type", ""
    if isinstance(question, AgendaItem):
        place = f"{progress.passed + 1:,} of {progress.passed + len(progress.open):,}"
        return _TITLES.get(question.kind, "A gap"), place
    return "Notes without a type" if question else "Done", ""


def screen_for(session: ReviewSession) -> Screen:
    """Returns the screen for the session's first open question, or the last screen if there is none."""
    question = session.question
    if question is None:
        return _last_screen(session)
    if isinstance(question, Proposal):
        return _proposal_screen(session, question)
    if isinstance(question, TypeQuestion):
        return _type_screen(session, question)
    if question.finding is None:
        return _date_screen(session, question)
    if reliance := question.finding.reliance:
        return _premise_screen(session, question, question.finding, reliance)
    reason = question.finding.gap and question.finding.gap.untyped_reason
    if reason and is_untyped(reason) and (types := reason_types(session.graph, question.node)):
        screen = _type_screen(session, TypeQuestion(reason, types))
        screen.body.insert(0, line(f"{quoted(question.node.label)} rests on it."))
        return screen
    return gap_screen(session, question, question.finding)


def _option(text: str, action: Action, key: str = "", remark: str = "") -> Choice:
    return Choice([line(text, dim(f"  {remark}" if remark else ""))], action, key)


def _retire_choice(session: ReviewSession, node: Node, text: str) -> Choice:
    count = Traversal(session.graph).count_dependants(node, 1)
    action = saves(session, lambda graph: answers.retire(graph, node, session.today))
    return _option(text, action, "x", "and go on to what rests on it" if count else "")


def _premise_screen(session: ReviewSession, item: AgendaItem, finding: Finding, reliance: Reliance) -> Screen:
    graph, today, node, doubt = session.graph, session.today, item.node, reliance.premise
    premise, choices = doubt.node, list[Choice]()

    # The premise's own text helps with every choice that is not about another note.
    def offer(choice: Choice, previewed: Node = premise) -> None:
        choices.append(choice._replace(preview=partial(preview_lines, graph, previewed)))

    for successor in (other for other in doubt.successors if not other.inactive and other != node):
        move = partial(answers.move_to_successor, finding=finding, reliance=reliance, successor=successor, today=today)
        offer(_option(f"Yes, on the successor {quoted(successor.label)}", saves(session, move)), successor)
    opponents = [] if doubt.has_fallen else [cause.by for cause in doubt.causes if cause.by]
    for wrong in [*opponents, premise] if opponents else ():
        refute = saves(session, partial(answers.retire, node=wrong, today=today, as_wrong=True))
        offer(_option(f"Settle the dispute: {quoted(wrong.label)} is wrong", refute), wrong)
    offer(_option("Yes, for another reason…", partial(other_reason_screen, session, reliance), "a"))
    if reliance.valid_premises and not reliance.via:
        drop = saves(session, answers.drop_premise(reliance))
        offer(_option("Yes, without this premise", drop, "d", "removes the edge"))
    if not reliance.via:
        keep = saves(session, answers.drop_premise(reliance, as_history=True))
        offer(_option("Yes, and keep this premise as history", keep, "h", "the edge becomes related_to"))
    ignore = saves(session, answers.ignore(item, finding, today))
    offer(_option("Leave it as it is, and ask no more", ignore, "i", "adds an ignore comment"))
    offer(_retire_choice(session, node, "No, retire it too" if doubt.has_fallen else "No, retire it"))
    return screen_about(graph, node, [*_reliance_lines(reliance), *_STILL_HOLDS], choices, finding.line)


def _reliance_lines(reliance: Reliance) -> list[Line]:
    doubt, others = reliance.premise, reliance.valid_premises
    way = f", by way of {doubt_wording.list_labels(reliance.via, None)}" if reliance.via else ""
    premise, state = Styled(clipped(doubt.node.label), "bold"), Styled(doubt_wording.state(doubt), "bold red")
    stands = f"It still rests on {doubt_wording.list_labels(others, None)}." if others else "No other reason stands."
    count = "Over " * reliance.has_more_dependants + counted(reliance.dependants, "node rests", "nodes rest")
    return [
        line("It rests on ", premise, f"{way}, which ", state, f": {doubt_wording.explanation(doubt)}."),
        line(stands, f" {count} on it." if reliance.dependants else ""),
    ]


def _date_screen(session: ReviewSession, item: AgendaItem) -> Screen:
    graph, today, node = session.graph, session.today, item.node

    def until(day: date) -> Action:
        return saves(session, answers.postpone(item, day))

    due = line("Due: ", Styled(", ".join(due_text(each, today) for each in item.dates), "bold"))
    days = {period: today + timedelta(min(days, (date.max - today).days)) for period, days in _PERIODS.items()}
    choices = [_option(f"Yes, for {period}", until(day), remark=f"until {day}") for period, day in days.items()]
    screen = screen_about(graph, node, [due, *_reason_lines(graph, node), *_STILL_HOLDS], choices)
    typed = Screen(screen.head, screen.quote, [question_line("Until when does it hold?")], [], prompt="YYYY-MM-DD:")

    def submit() -> Screen | None:
        if (day := day_of(typed.text.strip())) and day > today:
            return until(day)()
        session.message = StatusMessage("problem", f"Type a date after {today}, such as {days['a year']}.")
        return typed

    typed.submit, typed.verb = submit, "save"
    choices += [_option("Yes, until a date…", lambda: typed, "d"), _retire_choice(session, node, "No, retire it")]
    return screen


def _reason_lines(graph: Graph, node: Node) -> list[Line]:
    """Returns a line for each of the node's first few premises, with "✗" before those in doubt."""
    traversal, lines = Traversal(graph), []
    premises = [support.premise for support in traversal.premises(node)]
    for premise in premises[:_MOST_REASONS]:
        doubt = traversal.doubt(premise)
        remark = doubt_wording.state(doubt) if doubt else ""
        lines.append(name_line(graph, premise, remark, lead=f"{'✗' if doubt else '✓'} Rests on "))
    if rest := len(premises[_MOST_REASONS:]):
        lines.append(line(dim(f"… and on {rest:,} more.")))
    return lines or [line(dim("It rests on no other note."))]


def _type_screen(session: ReviewSession, question: TypeQuestion) -> Screen:
    node = question.node
    body = [question_line("What kind of note is this?"), line(dim("A chain passes only through notes with a type."))]
    choices = [_option(name, saves(session, answers.give_type(node, name))) for name in question.types]
    return screen_about(session.graph, node, body, choices)


def _last_screen(session: ReviewSession) -> Screen:
    """Returns the closing screen, which says how many answers were saved and still lets the user undo them."""
    count = len(session.answers)
    saved = f"{counted(count, 'answer is', 'answers are')} saved." if count else "No answer was saved."
    keys = [Key("g", "go on to any new questions", session.go_on)] if count else []
    return Screen([line(Styled("That was the last question.", "bold")), line(saved)], [], [], [], keys)


def _proposal_screen(session: ReviewSession, proposal: Proposal) -> Screen:
    names = some([note_name(path) for path in proposal.notes], 4)
    body = [question_line("What are they?"), line(dim(f"Your choice goes into {SETTINGS_FILE}. No note is changed."))]
    choices = [
        Choice(
            [
                line(capitalised(setting.title)),
                line(dim(setting.effect)),
                *(line(Styled(row.lstrip(), "green"), lead="  " * row.startswith(" ")) for row in setting.lines),
            ],
            partial(session.choose, setting),
        )
        for setting in proposal.settings
    ]
    head = [line(Styled(proposal.observation, "bold"))]
    return Screen(head, [line(dim(names))], body, choices, place=(SETTINGS_FILE, 1))
