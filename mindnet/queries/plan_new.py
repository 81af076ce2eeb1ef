"""`mindnet new`: chooses between a record, a log's entry and a typed note, and builds the whole change."""

import shlex
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from mindnet.edits.change import Change
from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.index_rows import update_indexes
from mindnet.edits.link import link_change
from mindnet.edits.mark import checked_status, mark_change
from mindnet.edits.new_entry import entry_titled, new_entry, states_statuses
from mindnet.edits.new_record import PROPOSED, RecordCreator
from mindnet.edits.new_typed_note import TitleTaken, new_typed_note
from mindnet.edits.next_record_name import unread_branches
from mindnet.edits.title_to_file_name import clean_title
from mindnet.edits.verifier import Verifier
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.names import nfc
from mindnet.model.wording import quoted
from mindnet.queries.link_and_mark import node_named, refusals_as_sentences, refuse_harm
from mindnet.queries.new_note_location import NewPlace, NotePlace, RecordPlace, choose_place
from mindnet.records.model import DEPENDS_ON, SUPERSEDED, SUPERSEDES
from mindnet.vault.records.logs import Log

_BASED_ON = "based_on"


class NewRequest(NamedTuple):
    """The arguments of `mindnet new`."""

    title: str
    place: str | None = None
    type: str | None = None
    status: str | None = None
    supersedes: Sequence[str] = ()
    based_on: Sequence[str] = ()


def plan_new(graph: Graph, request: NewRequest, today: date) -> Change:
    """Returns the change that creates the node with its edges and its row in the index. Raises MindnetError.

    If an interrupted run has created the node already, the change does what is left.
    """
    title = clean_title(request.title)
    edges = [(SUPERSEDES, node_named(graph, name)) for name in request.supersedes]
    edges += [(_BASED_ON, node_named(graph, name)) for name in request.based_on]
    place = choose_place(graph, request.place, request.type, edges)
    with refusals_as_sentences():
        status = None if request.status is None else checked_status(request.status)
        return _Planner(graph, title, status, edges, today).plan(place)


class _Planner:
    def __init__(
        self, graph: Graph, title: str, status: str | None, edges: list[tuple[str, Node]], today: date
    ) -> None:
        self._vault, self._title, self._status, self._edges, self._today = graph.vault, title, status, edges, today
        self._steps = ChangeBuilder(graph)

    def plan(self, place: NewPlace) -> Change:
        if not isinstance(place, NotePlace):
            self._steps.notices += unread_branches(self._vault)
        if isinstance(place, RecordPlace):
            return self._record(place)
        return self._entry(place) if isinstance(place, Log) else self._note(place)

    def _record(self, place: RecordPlace) -> Change:
        creator = RecordCreator(self._vault, place.collection, place.folder, self._today)
        if record := creator.record_titled(self._title):
            return self._finish(record.path, is_unwritten=creator.is_unwritten(record))
        change = creator.create(self._title, self._status)
        return self._create(change, nfc(change.new_files[0].path), creator.status_for(self._status))

    def _entry(self, log: Log) -> Change:
        steps = self._steps
        if entry := entry_titled(log, self._title):
            return self._finish(steps.graph.outline(log.path).owners[entry.section].id)
        # "Depends on" is how entries name their reasons.
        self._edges = [(SUPERSEDES if name == SUPERSEDES else DEPENDS_ON, target) for name, target in self._edges]
        # In a log without statuses, an entry is in force once it is written.
        status = self._status or (PROPOSED if states_statuses(steps.draft(log.path)) else None)
        return self._create(*new_entry(steps.graph, log.path, self._title, status, self._today), status)

    def _note(self, place: NotePlace) -> Change:
        try:
            change = new_typed_note(self._vault, self._title, place.type, self._today, folder=place.folder)
        except TitleTaken as taken:
            return self._finish(taken.path)
        return self._create(change, nfc(change.new_files[0].path), self._status)

    def _create(self, change: Change, node_id: str, status: str | None) -> Change:
        """Returns the whole change for a new node: `change`, which creates it, then its status, edges and index row."""
        steps = self._steps
        steps.add(change)
        if status:
            steps.add(mark_change(steps.graph, steps.graph.node(node_id), status, today=self._today))
        for asked, target in self._edges:
            source, now = steps.graph.node(node_id), steps.graph.node(target.id)
            # Records have their own words for that, such as "Depends on".
            edge_type = DEPENDS_ON if asked == _BASED_ON and source.is_record and now.is_record else asked
            refuse_harm(steps.graph, source, edge_type, now)
            steps.add(link_change(steps.graph, source, edge_type, now))
        self._supersede(node_id)
        self._add_row(node_id)
        return steps.change(change.title)

    def _supersede(self, node_id: str) -> None:
        steps, lists = self._steps, self._vault.dictionary.reasons
        for old in (target for edge_type, target in self._edges if edge_type == SUPERSEDES):
            new, now = steps.graph.node(node_id), steps.graph.node(old.id)
            if not lists.open_statuses.isdisjoint(new.statuses):
                command = f"mindnet mark {shlex.quote(steps.graph.vault.logs.unique_id(new) or new.id)} accepted"
                steps.notices.append(
                    f"A proposal supersedes nothing yet. Accepting it marks the old one too: {command}"
                )
            elif now.is_entry and now.file == new.file and not (now.statuses or new.statuses):
                steps.notices.append(
                    f"The latest entries mostly lack a status, so {quoted(now.label)} was left as it is."
                )
            elif lists.void_statuses.isdisjoint(new.statuses) and now.inactive in (None, SUPERSEDED):
                steps.add(mark_change(steps.graph, now, SUPERSEDED, by=new, today=self._today))

    def _add_row(self, node_id: str) -> None:
        self._steps.add(update_indexes(Verifier(self._steps.graph.vault), add=[node_id]))

    def _finish(self, node_id: str, *, is_unwritten: bool = False) -> Change:
        """Returns the change that completes an existing node which an interrupted run of this command has created.

        Raises TitleTaken if the node only happens to have the same title.
        """
        graph, steps = self._steps.graph, self._steps
        node = graph.node(node_id)
        stated = {(found.type, found.target) for found in graph.written_in(node.file) if found.source == node_id}
        if not all(any(to == target.id for _, to in stated) for _, target in self._edges):
            raise TitleTaken(node_id)
        self._supersede(node_id)
        if is_unwritten or steps.change("").edits:
            self._add_row(node_id)
        change = steps.change(f"finish creating {quoted(self._title)}")
        if not change.edits or any(edit.path == node.file for edit in change.edits):
            raise TitleTaken(node_id)
        return change
