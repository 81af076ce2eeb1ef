"""Builds the change for `mindnet mark`: sets a node's status, links it with its successor, and updates index rows."""

import re
from contextlib import suppress
from datetime import date

from mindnet.analysis.validity import Validity
from mindnet.edits.change import Change, ChangeRefused, joined
from mindnet.edits.change_builder import CannotEdit, ChangeBuilder, EdgeKey, Goal
from mindnet.edits.find_statuses import StatusPlace, status_places
from mindnet.edits.index_rows import update_indexes
from mindnet.edits.index_style import NewStatus
from mindnet.edits.link import remove_edge, remove_statement, statements_of, write_edge
from mindnet.edits.status_edits import replacements
from mindnet.edits.status_style import StatusStyle
from mindnet.edits.verifier import Verifier
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted
from mindnet.records.model import IN_PART, SUPERSEDED, SUPERSEDED_BY, SUPERSEDES, phrase_of

ACCEPTED = "accepted"
_STATUS_WORDS = re.compile(r"[^\W\d_]\w{0,30}+(?:[ -]\w{1,30}+){0,3}")


def mark_change(graph: Graph, node: Node, status: str, *, by: Node | None = None, today: date) -> Change:
    """Returns the change that sets a node's status. It leaves out what is written already, so it may be empty.

    `by` is the successor. Accepting a node also marks the nodes that it supersedes.
    """
    status = checked_status(status)
    marker = _Marker(graph, today)
    marker.mark(node, status, by)
    if marker.meaning(status) == ACCEPTED:
        marker.mark_replaced_by(node)
    successor = f" by {quoted(by.label)}" if by else ""
    return marker.change(f"mark {quoted(node.label)} as {status}{successor}")


def checked_status(status: str) -> str:
    """Returns the status with single spaces. Raises ChangeRefused if it is not a few words."""
    status = " ".join(status.split())
    if not _STATUS_WORDS.fullmatch(status):
        raise ChangeRefused(f"{quoted(status)} is no status: a status is one to four words, such as accepted")
    return status


def means_fallen(graph: Graph, status: str) -> bool:
    """Returns whether a status makes a node fall: it is one of the inactive statuses, or a synonym of one."""
    setup = graph.vault.setup
    return as_name(status) in setup.settings.inactive_statuses or as_name(status) in setup.inactive_synonyms


def _has_status(graph: Graph, node: Node, style: StatusStyle) -> bool:
    status = graph.outline(node.file).own_statuses.get(node.id)
    wanted = {as_name(style.word), as_name(style.typed), style.meaning if node.is_record else None}
    return status is not None and not wanted.isdisjoint(status.names)


class _Marker:
    """Sets the statuses and successor edges of one or more nodes, and collects the edits into one change."""

    def __init__(self, graph: Graph, today: date) -> None:
        self._first, self._builder, self._today = graph, ChangeBuilder(graph), today
        self._words = graph.vault.setup.records.words()
        self._rows: dict[str, NewStatus] = {}
        self._marked: list[str] = []

    def meaning(self, status: str) -> str | None:
        return self._words.statuses.whole.get(phrase_of(status))

    def change(self, title: str) -> Change:
        index = update_indexes(Verifier(self._first.vault), statuses=self._rows)
        return joined(title, [self._builder.change(title), index])._replace(marked=tuple(self._marked))

    def mark(self, node: Node, status: str, by: Node | None) -> None:
        builder, falls = self._builder, means_fallen(self._first, status)
        successors = self._successors(node)
        was_superseded = self._says_superseded(node)
        is_restored = was_superseded and not falls and self.meaning(status) in (ACCEPTED, "proposed", "draft")
        # The successors' notes are written first. If the process is killed, the old status then shows that work is
        # left.
        for successor in successors if is_restored else ():
            remove_edge(builder, self._now(node), SUPERSEDED_BY, successor, only_in=successor.file)
        named = [other for other in successors if self._states_successor(node, other)]
        word = self._set_status(node, status, by)
        for successor in successors if is_restored else ():
            remove_edge(builder, self._now(node), SUPERSEDED_BY, successor)
        for successor in () if is_restored else named:
            write_edge(builder, self._now(node), SUPERSEDED_BY, self._now(successor))
        if by:
            write_edge(builder, self._now(node), SUPERSEDED_BY, self._now(by))
            write_edge(builder, self._now(by), SUPERSEDES, self._now(node))
        self._check_result(self._now(node), status, by)
        self._marked.append(node.id)
        if node.is_record and not node.section:
            self._rows[node.file] = NewStatus(word, by.file if by else None)

    def mark_replaced_by(self, node: Node) -> None:
        """Marks the nodes that `node` supersedes as superseded, unless they have fallen for another reason."""
        validity = Validity(self._builder.graph)
        replaced = validity.neighbours(self._now(node), validity.lists.superseding_edges, outgoing=True)
        for old in map(validity.graph.node, sorted({other for other, _ in replaced})):
            is_whole = any(cause.by and cause.by.id == node.id for cause in validity.superseded_by(old))
            if is_whole and (not old.inactive or self._says_superseded(old)):
                self.mark(old, SUPERSEDED, node)

    def _now(self, node: Node) -> Node:
        """Looks the node up again after the edits so far, which may have changed its line and section number."""
        return self._builder.graph.node(node.id)

    def _says_superseded(self, node: Node) -> bool:
        status = self._builder.graph.outline(node.file).own_statuses.get(node.id)
        return status is not None and SUPERSEDED in map(self.meaning, status.names)

    def _successors(self, node: Node) -> list[Node]:
        validity = Validity(self._builder.graph)
        stated = validity.neighbours(self._now(node), validity.lists.superseding_edges, outgoing=False)
        whole = (
            other for other, found in stated if found.source == node.id or found.target_section in (0, node.section)
        )
        return list(map(validity.graph.node, sorted(set(whole))))

    def _states_successor(self, node: Node, successor: Node) -> bool:
        return any(
            found.source == node.id for found in statements_of(self._builder.graph, node, SUPERSEDED_BY, successor)
        )

    def _set_status(self, node: Node, status: str, by: Node | None) -> str:
        """Replaces each different status that the node states, or adds one if it has none. Returns the word used."""
        builder, path = self._builder, node.file
        style = StatusStyle(builder, self._now(node), status)
        if style.meaning not in (SUPERSEDED, "deprecated"):
            self._drop_successors_from_status(node)
        # The edges that may come or go: a successor named in the old status may vanish with it, and a partial
        # supersession may become a full one.
        loose: set[EdgeKey] = {(node.id, SUPERSEDED_BY, other.id) for other in self._successors(node)}
        loose = loose if style.meaning != SUPERSEDED else set()
        loose |= {(node.id, kind, by.id) for kind in (SUPERSEDED_BY, IN_PART[SUPERSEDED_BY])} if by else set()
        while stale := self._stale(builder.graph, node, style):

            def is_reached(after: Graph, count: int = len(stale)) -> bool:
                # An edit that makes a status unparsable also lowers the count of stale places, so check that none was
                # lost.
                is_read = len(self._places(after, node)) >= len(self._places(builder.graph, node))
                return (is_read or not node.is_record) and len(self._stale(after, node, style)) < count

            attempts = replacements(builder.draft(path), stale[-1], style, self._today, is_record=node.is_record)
            if not builder.attempt(path, attempts, Goal(is_reached, loose, loose, node.id)):
                raise self._refusal(node, style)
        goal = Goal(lambda after: _has_status(after, node, style), marks=node.id)
        additions = () if self._is_stated(node) else style.additions()
        if not (goal.is_reached(builder.graph) or builder.attempt(path, additions, goal)):
            raise self._refusal(node, style)
        return style.word

    def _is_stated(self, node: Node) -> bool:
        """Returns whether the node has a status of its own in any other form than a banner."""
        status = self._builder.graph.outline(node.file).own_statuses.get(node.id)
        # A record's field may hold only a remark, such as "extended by ADR-7".
        is_remark = node.is_record and not self._places(self._builder.graph, node)
        return status is not None and status.form != "banner" and not is_remark

    def _drop_successors_from_status(self, node: Node) -> None:
        """Turns "Superseded by ADR-5" into "Superseded", where that leaves no broken sentence."""
        lines = {place.word.line for place in self._places(self._builder.graph, node)}
        stated = (found for found in self._builder.graph.written_in(node.file) if found.type == SUPERSEDED_BY)
        in_status = (found for found in stated if found.source == node.id and found.line in lines)
        for statement in sorted(in_status, reverse=True):
            with suppress(ChangeRefused):
                remove_statement(self._builder, statement)

    def _places(self, graph: Graph, node: Node) -> list[StatusPlace]:
        return status_places(graph, Verifier(graph.vault).draft(node.file), graph.node(node.id))

    def _stale(self, graph: Graph, node: Node, style: StatusStyle) -> list[StatusPlace]:
        """Returns the places where the node states a status other than the new one.

        If a property lists several values, only those that the new status should replace are returned.
        """

        def says_it(place: StatusPlace) -> bool:
            is_same_word = phrase_of(place.word.text) in map(phrase_of, (style.word_at(place), style.typed))
            # A synonym can stay only for these two: "approved" means just accepted, but "deferred" says more than
            # proposed.
            is_synonym = node.is_record and place.meaning == phrase_of(style.typed) in (ACCEPTED, SUPERSEDED)
            return not place.is_placeholder and (is_same_word or is_synonym)

        places = self._places(graph, node)
        stale = [place for place in places if not says_it(place)]
        values = [place for place in places if place.is_property]
        if node.is_record or len(values) < 2:
            return stale
        fallen = [place for place in values if place in stale and means_fallen(graph, place.word.text)]
        chosen = fallen or ([] if any(map(says_it, values)) else [next((p for p in values if p.meaning), values[0])])
        return [place for place in stale if not place.is_property or place in chosen]

    def _refusal(self, node: Node, style: StatusStyle) -> CannotEdit:
        field = "status::" if node.section else "status:"
        line = f"Status: {style.word.capitalize()}" if node.is_record else f"{field} {style.word}"
        return CannotEdit(node.file, "sets the status", line)

    def _check_result(self, node: Node, status: str, by: Node | None) -> None:
        """Raises ChangeRefused if other text still overrides the new status, and adds notices about surprises.

        These are a node that stays fallen or does not fall, a status that looks misspelt, and an unaccepted successor.
        """
        graph, notices = self._builder.graph, self._builder.notices
        own, falls = graph.outline(node.file).own_statuses.get(node.id), means_fallen(graph, status)
        if own and not falls and any(means_fallen(graph, name) for name in own.names):
            # The line must be one of the note as it was, without what the steps so far have added.
            was, fields = self._first.outline(node.file), self._first.vault.note(node.file).fields
            banners = (one for one in fields if one.form == "banner" and was.owners[one.section].id == node.id)
            line = next(banners, was.own_statuses.get(node.id, own)).line
            raise ChangeRefused(f"{node.file}:{line} would still say that it is {own.text}. Reword that line first")
        doubt = Validity(graph).doubt(node)
        if doubt and doubt.has_fallen and not falls:
            place = doubt.causes[0].place
            notices.append(f"{quoted(node.label)} has still fallen, by what {place.file}:{place.line} says.")
        if falls and not node.inactive:
            notices.append(f"{quoted(status)} makes no note of its type fall. {quoted('deprecated')} does.")
        settings = graph.vault.settings
        known = {*self._words.statuses.whole, *settings.inactive_statuses, *settings.final_statuses}
        is_new = phrase_of(status) not in known and not self._first.vault.notes.mentioning("status", as_name(status))
        if is_new and not falls and (guess := did_you_mean(status, sorted(known))):
            notices.append(f"mindnet does not know the status {quoted(status)}, and takes it to be in force.{guess}")
        if by and not graph.vault.dictionary.reasons.open_statuses.isdisjoint(self._now(by).statuses):
            notices.append(f"The successor {quoted(by.label)} is not accepted yet.")
