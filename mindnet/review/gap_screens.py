"""The review's screens for a missing reason or a gap: pick a linked note, search for one, or create one."""

from collections.abc import Callable, Iterator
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
from mindnet.review.note_lines import head_lines, name_line, offer_lines, preview_lines, question_line, quote_lines
from mindnet.review.session import ReviewSession, TypeQuestion
from mindnet.rules.gap_closing_edges import Opening, openings, reason_openings

_MOST_FOUND, _STEPS_AT_ONCE = 40, 10
_USUAL_REASONS = ("insight", "source", "observation", "experience", "claim", "principle")


def gap_screen(session: ReviewSession, item: AgendaItem, finding: Finding) -> Screen:
    """Returns the screen that asks the user to supply a node's missing reason, or to close a gap in its chain."""
    graph, node = session.graph, item.node
    found = [opening for opening in openings(graph, node.file, [finding]) if opening.node == node]

    def ignore() -> None:
        session.answer(lambda _: answers.ignore(item, finding, session.today))

    # A record's missing part is a section to write, and no note to link.
    if not found or node.is_record:
        body = [question_line(finding.message)]
        screen = Screen(head_lines(graph, node), quote_lines(graph, node), body, [], place=(node.file, node.line))
        screen.if_empty = "Press e to write it."
    else:
        screen = _LinkScreens(session, found[0], _question_lines(graph, found[0], finding)).links()
        screen.choices[:0] = () if finding.lacks_reason else _typing_choices(session, found)
    screen.keys.append(Key("i", "needs none", ignore))
    return screen


def other_reason_screen(session: ReviewSession, reliance: Reliance) -> Screen | None:
    """Returns the screen for choosing a new reason to replace a fallen or disputed premise."""
    opening = next(reason_openings(Dependencies(session.graph), reliance.node), None)
    question = [question_line(f"What does it rest on, in place of {quoted(reliance.premise.node.label)}?")]
    adapt = partial(answers.instead_of_premise, reliance=reliance)
    return opening and _LinkScreens(session, opening, question, adapt).links()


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
        yield Choice(lines, _saves(session, answers.give_type(node, kind)), preview=partial(preview_lines, graph, node))


def reason_types(graph: Graph, node: Node) -> tuple[str, ...]:
    """Returns the types that a reason of the node could be given, the likeliest first."""
    return next(map(_types_for, reason_openings(Dependencies(graph), node)), ())


def _types_for(opening: Opening) -> tuple[str, ...]:
    """Returns the types that a note could be given to be the target of the missing edge, the likeliest first."""
    types = opening.wanted.node_types if isinstance(opening.wanted, Slot) else ()
    return tuple(dict.fromkeys([*(name for name in _USUAL_REASONS if opening.is_reason and name in types), *types]))


def _saves(session: ReviewSession, answer: Answer, follow_up: TypeQuestion | None = None) -> Action:
    def action() -> None:
        session.answer(lambda _: answer, follow_up)

    return action


class _LinkScreens:
    def __init__(
        self,
        session: ReviewSession,
        opening: Opening,
        question: list[Line],
        adapt: Callable[[Answer], Answer] | None = None,
    ) -> None:
        """Prepares the screens for choosing or creating the target of `opening`, the missing edge.

        `adapt` may add steps to each answer that writes the edge.
        """
        self._session, self._opening, self._node = session, opening, opening.node
        self._adapt = adapt or (lambda answer: answer)
        head, quote = head_lines(session.graph, self._node), quote_lines(session.graph, self._node)
        self._blank = partial(Screen, head, quote, question, place=(self._node.file, self._node.line))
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
        answer = self._adapt(answers.link(self._node, opening.edge_types[0], other))
        follow_up = TypeQuestion(other, _types_for(opening)) if is_untyped(other) and _types_for(opening) else None
        lines, preview = offer_lines(graph, offer, self._node), partial(preview_lines, graph, other)
        return Choice(lines, _saves(self._session, answer, follow_up), preview=preview)

    def _linked_choice(self, offer: OfferedNote) -> Choice:
        choice = self._choice(offer)._replace(keys=self._other_relations(offer.node))
        return choice._replace(keys=(*choice.keys, Key("v", "view", partial(self._view, offer.node, choice))))

    def _view(self, other: Node, choice: Choice) -> Screen:
        """Returns a screen that quotes one candidate note, for windows that are too small to show its preview."""
        graph, place = self._session.graph, (other.file, other.line)
        question = [question_line(f"How does {quoted(self._node.label)} relate to it?")]
        head, quote, only = head_lines(graph, other), quote_lines(graph, other), choice._replace(preview=None)
        return Screen(head, quote, question, [only], verb=self._verb, place=place)

    def _other_relations(self, other: Node) -> tuple[Key, ...]:
        node, today, saves = self._node, self._session.today, partial(_saves, self._session)
        return (
            Key("r", "replaces", saves(answers.supersede(other, node, today))),
            Key("b", "replaced by", saves(answers.supersede(node, other, today))),
            Key("c", "contradicts", saves(answers.link(node, "contradicts", other))),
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

        def create(node_type: str) -> Screen | None:
            def build(graph: Graph) -> Answer:
                texts = title.text.strip(), sentence.text
                return self._adapt(answers.link_to_new_note(graph, opening, *texts, node_type, session.today))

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
