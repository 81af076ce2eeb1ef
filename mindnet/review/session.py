"""The review's logic, with no terminal code: it queues questions, saves and undoes answers, and tracks file changes."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from mindnet.edits.change import ChangeRefused
from mindnet.edits.change_builder import CannotEdit
from mindnet.engine.live_vault import LiveVault, Watcher
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError
from mindnet.model.graph import Node
from mindnet.model.names import nfc
from mindnet.model.settings import SETTINGS_FILE
from mindnet.model.wording import capitalised, either
from mindnet.queries.review.agenda import (
    PREMISE_KINDS,
    Agenda,
    AgendaItem,
    as_it_is_now,
    build_agenda,
    newly_doubted,
    reason_item,
)
from mindnet.queries.review.answers import Answer, FileEdit, file_edits
from mindnet.queries.review.offered_notes import is_untyped
from mindnet.queries.review.setting_proposals import Proposal, Setting, with_setting
from mindnet.sources.file_watcher import Batch
from mindnet.sources.source import read_or_none
from mindnet.vault.find_note import notes_under
from mindnet.vault.state import VaultState
from mindnet.writers.write_review_answer import ChangedMeanwhile, Written, take_back, write_answer


class TypeQuestion(NamedTuple):
    """A follow-up that asks for the type of a note which an answer has just linked to."""

    node: Node
    types: tuple[str, ...]


Question: TypeAlias = AgendaItem | Proposal | TypeQuestion


class ReviewProgress(NamedTuple):
    # The first is the one on the screen. The others are checked against the vault when their turn comes.
    open: tuple[Question, ...]
    skipped: tuple[Question, ...] = ()
    # How many of the agenda's items the user has passed.
    passed: int = 0


class Done(NamedTuple):
    """An entry in the undo history: an answer or a skip, the progress before it, and the edits that it wrote."""

    # Empty for a skip.
    outcome: str
    before: ReviewProgress
    written: Written = Written()
    can_undo: bool = True


class StatusMessage(NamedTuple):
    kind: Literal["done", "note", "problem"]
    text: str


class _ReadAgain(ChangedMeanwhile):
    """Raised when a note changed on disk after it was shown, so that the user must look at it again."""


class ReviewSession:
    def __init__(
        self,
        snapshot: Snapshot,
        agenda: Agenda,
        changes: deque[Batch],
        watcher: Watcher | None = None,
        dictionary: Path | None = None,
    ) -> None:
        """Starts a review of the agenda. `changes` is the queue to which `watcher` appends the changes on disk."""
        self.today, self._options, self._first = agenda.options.today, agenda.options, snapshot
        self.progress = ReviewProgress((*agenda.proposals, *agenda.items))
        self.history: list[Done] = []
        self.edited_by_user: list[str] = []
        self.message: StatusMessage | None = None
        self._batches = changes
        # A snapshot without findings, since keeping those of every note up to date would slow down each answer.
        self._live = LiveVault(Snapshot(snapshot.vault, snapshot.options, snapshot.graph), watcher, dictionary)
        # The content id of each note at the time when the first question was last brought up to date.
        self._shown = snapshot.vault.index.ids

    @property
    def snapshot(self) -> Snapshot:
        return self._live.last_snapshot

    @property
    def graph(self) -> Graph:
        return self.snapshot.graph

    @property
    def question(self) -> Question | None:
        return next(iter(self.progress.open), None)

    @property
    def answers(self) -> list[Done]:
        return [done for done in self.history if done.outcome]

    def is_asking(self, question: Question | None) -> bool:
        """Returns whether this agenda item is still the current question, though its details may have changed."""
        now = self.question
        return isinstance(now, AgendaItem) and isinstance(question, AgendaItem) and now.key == question.key

    def answer(self, given: Answer | Callable[[Graph], Answer], then: TypeQuestion | None = None) -> bool:
        """Saves an answer to the question and moves on. Returns False, with a message, if nothing was written.

        An answer that depends on the vault as it is now is given as a function of its graph.
        """
        try:
            self._refuse_changed(_files_of(self.question))
            answer = given if isinstance(given, Answer) else given(self.graph)
            self._refuse_changed([node.file for node in answer.nodes])
            before = self.graph
            self._write(answer.outcome, *file_edits(before, answer))
        except MindnetError as problem:
            self._report(problem)
            return False
        raised, question = list(newly_doubted(before, self.graph, answer.nodes)), self.question
        if isinstance(question, AgendaItem) and question.kind in PREMISE_KINDS:
            # If the answer removed the node's only premise, it now needs a reason.
            raised += filter(None, [as_it_is_now(self.snapshot, reason_item(question.node), self.today)])
        self._move_on(then, raised)
        return True

    def choose(self, setting: Setting) -> None:
        """Saves a proposed setting to the settings file, and rebuilds the open questions under the new settings."""
        try:
            edit = FileEdit(SETTINGS_FILE, *with_setting(self.snapshot.vault, setting))
            self._write(setting.outcome, [edit])
        except MindnetError as problem:
            self._report(problem)
        else:
            self.progress = _without_first(self.progress)
            self._start_over(self.progress.open)

    def go_on(self) -> None:
        """Rebuilds the agenda, to continue with the questions that the answers so far have raised."""
        self._read_again(())
        self._start_over(())
        self.message = None if self.question else StatusMessage("note", "Your answers have raised no new question.")

    def skip(self) -> None:
        progress = self.progress
        self.history.append(Done("", progress))
        self.progress = _without_first(progress)._replace(skipped=(*progress.skipped, progress.open[0]))
        self._settle()

    def undo(self) -> None:
        """Takes back the last answer or skip, unless someone has changed one of its files since."""
        number = next((at for at in reversed(range(len(self.history))) if self.history[at].can_undo), None)
        if number is None:
            self.message = StatusMessage("note", "There is nothing to undo.")
            return
        done = self.history[number]
        paths = [edit.path for edit in done.written.edits]
        try:
            take_back(self.snapshot.vault, done.written)
        except ChangedMeanwhile:
            self.history[number] = done._replace(can_undo=False)
            source = self.snapshot.vault.source
            changed = [edit.path for edit in done.written.edits if read_or_none(source, nfc(edit.path)) != edit.after]
            cause = f"{either(changed or paths, 'and')} changed since, and that edit would be lost"
            self.message = StatusMessage("problem", f"Not undone: {cause}. The next undo goes to the answer before.")
            return
        except MindnetError as problem:
            self.message = StatusMessage("problem", f"Not undone: {problem}")
            return
        del self.history[number]
        self.progress = done.before
        self.message = StatusMessage("note", f"Undone: {done.outcome}." if done.outcome else "")
        self._live.files_changed(list(map(nfc, paths)))
        self._settle()

    def after_editor(self, path: str, has_changed: bool) -> None:
        """Rescans the vault after the user's editor has exited, since it may have saved any file."""
        self.message = StatusMessage("note", f"{path} was read again.") if has_changed else None
        self.edited_by_user += [path] if has_changed and path not in self.edited_by_user else []
        self._live.rescan()
        if problem := self._live.settings_error:
            self.message = StatusMessage("problem", str(problem))
        elif path == SETTINGS_FILE and has_changed:
            self._start_over(self._whole_agenda().proposals)
        self._settle()

    def catch_up(self) -> bool:
        """Loads the changes on disk. Returns True, and sets `message`, if they touch the current question's notes."""
        try:
            self._refuse_changed(_files_of(self.question))
        except _ReadAgain as problem:
            self.message = StatusMessage("note", str(problem))
            self._settle()
            return True
        return False

    def new_items(self) -> list[AgendaItem]:
        """Returns what is on the agenda now and was not skipped."""
        skipped = {question.key for question in self.progress.skipped if isinstance(question, AgendaItem)}
        return [item for item in self._whole_agenda().items if item.key not in skipped]

    def _whole_agenda(self) -> Agenda:
        vault, given = self.snapshot.vault, self._options.paths
        paths = [path for path in given if _still_exists(vault, path)]
        if given and not paths:
            return Agenda([], [], False, self._options, ())
        return build_agenda(self._first.next_state(vault), self._options._replace(paths=paths))

    def _start_over(self, questions: Iterable[Question]) -> None:
        proposals = (question for question in questions if isinstance(question, Proposal))
        self.progress = self.progress._replace(open=(*proposals, *self.new_items()))
        self._settle()

    def _write(self, outcome: str, edits: list[FileEdit], notices: Iterable[str] = ()) -> None:
        if not edits:
            raise ChangeRefused("that is so already")
        self.history.append(Done(outcome, self.progress, write_answer(self.snapshot.vault, edits)))
        self.message = StatusMessage("done", " ".join([f"{capitalised(outcome)}.", *notices]))
        self._live.files_changed([nfc(edit.path) for edit in edits])
        self._live.snapshot()

    def _report(self, problem: MindnetError) -> None:
        if isinstance(problem, _ReadAgain):
            self.message = StatusMessage("note", f"{problem} Nothing was written.")
        elif isinstance(problem, ChangeRefused):
            advice = f" Press e and add: {problem.line}" if isinstance(problem, CannotEdit) else ""
            self.message = StatusMessage("problem", f"Nothing was written: {problem}.{advice}")
        elif isinstance(problem, ChangedMeanwhile):
            self._live.rescan()
            self.message = StatusMessage("note", "A file changed meanwhile, and was read again. Nothing was written.")
        else:
            self.message = StatusMessage("problem", str(problem))
        self._settle()

    def _read_again(self, paths: Iterable[str]) -> None:
        """Loads the changes that the watcher has reported, and checks `paths` directly, since the watcher lags."""
        vault = self._live.snapshot().vault
        while self._batches:
            # The watcher also reports the review's own writes, which have been read already.
            batch = self._batches.popleft()
            self._live.files_changed(batch and [path for path in batch if not _is_current(vault, path)])
        self._live.files_changed([path for path in paths if vault.has_note(path) and not _is_current(vault, path)])
        self._live.snapshot()

    def _refuse_changed(self, paths: list[str]) -> None:
        self._read_again(paths)
        shown, now = self._shown, self.snapshot.vault.index.ids
        changed = [path for path in dict.fromkeys(paths) if path in shown and now.get(path) != shown[path]]
        if gone := [path for path in changed if path not in now]:
            raise _ReadAgain(f"{either(gone, 'and')} was moved or deleted meanwhile.")
        if changed:
            raise _ReadAgain(f"{either(changed, 'and')} changed meanwhile, and was read again.")

    def _move_on(self, follow_up: TypeQuestion | None, raised: list[AgendaItem]) -> None:
        """Reorders the open questions after an answer.

        First comes `follow_up`, then the same question if it is still open, then the `raised` items, then the rest.
        """
        again = self.progress.open[:1] if self._is_first_open() else ()
        progress, keys = _without_first(self.progress), {item.key for item in raised}
        rest = (other for other in progress.open if not (isinstance(other, AgendaItem) and other.key in keys))
        questions = (*([follow_up] if follow_up else []), *again, *raised, *rest)
        self.progress = (self.progress if again else progress)._replace(open=questions)
        self._settle()

    def _settle(self) -> None:
        """Skips the questions that no longer need an answer, and refreshes the first one that does."""
        while self.question and not self._is_first_open():
            self.progress = _without_first(self.progress)

    def _is_first_open(self) -> bool:
        """Returns whether the first question still needs an answer. If so, it is brought up to date."""
        question, *rest = self.progress.open
        self._read_again(_files_of(question))
        if now := self._as_it_is_now(question):
            self.progress, self._shown = self.progress._replace(open=(now, *rest)), self.snapshot.vault.index.ids
        return now is not None

    def _as_it_is_now(self, question: Question) -> Question | None:
        if isinstance(question, AgendaItem):
            return as_it_is_now(self.snapshot, question, self.today)
        if isinstance(question, TypeQuestion):
            node = self.graph.find_node(question.node.id)
            return question if node and is_untyped(node) else None
        return question


def _is_current(vault: VaultState, path: str) -> bool:
    return vault.has_note(path) and vault.notes.content(path) is not None


def _still_exists(vault: VaultState, given: str) -> bool:
    """Whether a path or name that the review was started with still leads to notes."""
    with suppress(MindnetError):
        return bool(notes_under(vault, [given]))
    return False


def _without_first(progress: ReviewProgress) -> ReviewProgress:
    counts = isinstance(progress.open[0], AgendaItem)
    return progress._replace(open=progress.open[1:], passed=progress.passed + counts)


def _files_of(question: Question | None) -> list[str]:
    """Returns the notes whose text a question shows."""
    if question is None or isinstance(question, Proposal):
        return []
    finding = question.finding if isinstance(question, AgendaItem) else None
    premise = [finding.reliance.premise.node.file] if finding and finding.reliance else []
    return [question.node.file, *([finding.file] if finding else []), *premise]
