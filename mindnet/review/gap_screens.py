"""The review's screens for a missing reason or a gap: pick a linked note, search for one, or create one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from mindnet.analysis.dependencies import Dependencies
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Slot
from mindnet.model.finding import Finding, Reliance
from mindnet.model.graph import Node
from mindnet.model.wording import capitalised, either, quoted, with_article
from mindnet.queries.review import answers
from mindnet.queries.review.agenda import AgendaItem
from mindnet.queries.review.answers import Answer
from mindnet.queries.review.offered_notes import (
    OfferedNote,
    is_untyped,
    joined_but_untyped,
    linked_offers,
    searched_offers,
)
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.review.layout import Action, Choice, Key, Screen
from mindnet.review.note_lines import name_line, offer_lines, preview_lines, question_line, screen_about
from mindnet.review.session import ReviewSession, TypeQuestion
from mindnet.rules.gap_closing_edges import Opening, openings, reason_openings

_MOST_FOUND, _STEPS_AT_ONCE = 40, 10
_USUAL_REASONS = ("insight", "source", "observation", "experience", "claim", "principle")


def gap_screen(session: ReviewSession, item: AgendaItem, finding: Finding) -> Screen:
    """Returns the screen that asks the user to supply a node's missing reason, or to close a gap in its chain."""
    graph, node = session.graph, item.node
    found = [opening for opening in openings(graph, node.file, [finding]) if opening.node == node]
    # A record's missing part is a section to write, and no note to link.
    if not found or node.is_record:
        screen = screen_about(graph, node, [question_line(finding.message)], [])
        screen.if_empty = "Press e to write it."
    else:
        screen = _LinkScreens(session, found[0], _question_lines(graph, found[0], finding)).links()
        screen.choices[:0] = () if finding.lacks_reason else _typing_choices(session, found)
    screen.keys.append(Key("i", "needs none", saves(session, answers.ignore(item, finding, session.today))))
    return screen


def other_reason_screen(session: ReviewSession, reliance: Reliance) -> Screen | None:
    """Returns the screen for choosing a new reason to replace a fallen or disputed premise."""
    opening = next(reason_openings(Dependencies(session.graph), reliance.node), None)
    question = [question_line(f"What does it rest on, in place of {quoted(reliance.premise.node.label)}?")]
    return opening and _LinkScreens(session, opening, question, reliance).links()


def _question_lines(graph: Graph, opening: Opening, finding: Finding) -> list[Line]:
    wanted, node = opening.wanted, opening.node
    if opening.is_reason:
        is_chosen = not graph.vault.dictionary.reasons.chosen_types.isdisjoint(node.types)
        return [question_line("Why was it chosen?" if is_chosen else "What speaks for it?")]
    if isinstance(wanted, Node):
        return [question_line(finding.message)]
    kind = with_article(either(wanted.node_types[:3]) or "note")
    return [
        question_line(wanted.question or f"What is its {wanted.id}?"),
        line(dim(f"{capitalised(kind)}, as {opening.what}.")),
    ]


def _typing_choices(session: ReviewSession, found: list[Opening]) -> Iterator[Choice]:
    """Yields a choice "give this note a type" for each linked note that would then close the gap."""
    graph = session.graph
    wanted = {
        node: _types_for(opening)[0]
        for opening in reversed(found)
        if _types_for(opening)
        for node in joined_but_untyped(graph, opening)
    }
    for node, kind in wanted.items():
        lines = [name_line(graph, node), line(f"The edge is there already. Give the note the type {kind}.")]
        yield Choice(lines, saves(session, answers.give_type(node, kind)), preview=partial(preview_lines, graph, node))


def reason_types(graph: Graph, node: Node) -> tuple[str, ...]:
    """Returns the types that a reason of the node could be given, the likeliest first."""
    return next(map(_types_for, reason_openings(Dependencies(graph), node)), ())


def _types_for(opening: Opening) -> tuple[str, ...]:
    """Returns the types that a note could be given to be the target of the missing edge, the likeliest first."""
    types = opening.wanted.node_types if isinstance(opening.wanted, Slot) else ()
    return tuple(dict.fromkeys([*(name for name in _USUAL_REASONS if opening.is_reason and name in types), *types]))


def saves(
    session: ReviewSession, answer: Answer | Callable[[Graph], Answer], then: TypeQuestion | None = None
) -> Action:
    def action() -> None:
        session.answer(answer, then)

    return action


class _LinkScreens:
    """The screens for choosing or creating the target of a missing edge, which may replace the premise in `old`."""

    def __init__(self, session: ReviewSession, opening: Opening, body: list[Line], old: Reliance | None = None) -> None:
        self._session, self._opening, self._node, self._old = session, opening, opening.node, old
        about = screen_about(session.graph, self._node, body, [])
        self._blank = partial(Screen, about.head, about.quote, body, place=about.place)
        self._verb = f"take it ({opening.edge_types[0]})"

    def links(self) -> Screen:
        opening = self._opening
        offers = linked_offers(self._session.graph, opening)
        if isinstance(opening.wanted, Node):
            return self._blank([self._choice(next(iter(offers), OfferedNote(opening.wanted)))], verb=self._verb)
        choices = list(map(self._linked_choice, offers))
        keys = [Key("/", "search", self._search), Key("n", "new note", self._new_note)]
        if_empty = "It links to no note that fits. Press / to search, or n to write the note."
        return self._blank(choices, keys, verb=self._verb, if_empty=if_empty)

    def _choice(self, offer: OfferedNote) -> Choice:
        graph, opening, other = self._session.graph, self._opening, offer.node
        answer = answers.instead_of_premise(answers.link(self._node, opening.edge_types[0], other), self._old)
        follow_up = TypeQuestion(other, _types_for(opening)) if is_untyped(other) and _types_for(opening) else None
        lines, preview = offer_lines(graph, offer, self._node), partial(preview_lines, graph, other)
        return Choice(lines, saves(self._session, answer, follow_up), preview=preview)

    def _linked_choice(self, offer: OfferedNote) -> Choice:
        choice = self._choice(offer)._replace(keys=self._other_relations(offer.node))
        return choice._replace(keys=(*choice.keys, Key("v", "view", partial(self._view, offer.node, choice))))

    def _view(self, other: Node, choice: Choice) -> Screen:
        """Returns a screen that quotes one candidate note, for windows that are too small to show its preview."""
        question = [question_line(f"How does {quoted(self._node.label)} relate to it?")]
        screen = screen_about(self._session.graph, other, question, [choice._replace(preview=None)])
        return replace(screen, verb=self._verb)

    def _other_relations(self, other: Node) -> tuple[Key, ...]:
        session, node, today = self._session, self._node, self._session.today
        return (
            Key("r", "replaces", saves(session, answers.supersede(other, node, today))),
            Key("b", "replaced by", saves(session, answers.supersede(node, other, today))),
            Key("c", "contradicts", saves(session, answers.link(node, "contradicts", other))),
        )

    def _search(self) -> Screen:
        screen = self._blank([], verb=self._verb, prompt="Search:")

        def add_choices(query: str) -> Iterator[None]:
            for offer in searched_offers(self._session.graph, self._opening, query):
                screen.choices += [self._choice(offer)] if offer else []
                if len(screen.choices) == _MOST_FOUND:
                    return
                yield None

        def search(query: str) -> None:
            screen.choices, screen.cursor, screen.first_shown, screen.work = [], 0, 0, add_choices(query)
            screen.if_empty = "No note that fits has these words." if query.strip() else "Type a few words."
            # So that the list does not flicker in a small vault.
            list(islice(screen.work, _STEPS_AT_ONCE))

        screen.on_typed = search
        search("")
        return screen

    def _new_note(self) -> Screen:
        session, opening = self._session, self._opening
        title = self._blank([], verb="go on", prompt="Title:", if_empty="Say it in a few words, as a statement.")
        sentence = self._blank([], verb="create it with this type", prompt="In a sentence:")

        def create(kind: str) -> Screen | None:
            def build(graph: Graph) -> Answer:
                new = answers.link_to_new_note(graph, opening, title.text.strip(), sentence.text, kind, session.today)
                return answers.instead_of_premise(new, self._old)

            asked = session.question
            # A refusal must not cost the user what they typed.
            return sentence if not session.answer(build) and session.is_asking(asked) else None

        def go_on() -> Screen:
            sentence.body = [*title.body, line("New note: ", Styled(title.text.strip(), "bold"))]
            return sentence if title.text.strip() else title

        kinds = _types_for(opening) or ("concept",)
        sentence.choices = [Choice([line(kind)], partial(create, kind)) for kind in kinds]
        title.submit = go_on
        return title
