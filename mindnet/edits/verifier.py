"""Applies changes in memory and reads the result again, to prove that each does what it states and nothing else."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from mindnet.edits.change import Change, ChangeRefused, Fact, NewFile, NoteEdit
from mindnet.edits.new_notes import check_new_path
from mindnet.edits.note_in_memory import CANVAS, Draft, parsed_as
from mindnet.model.grouping import grouped
from mindnet.model.names import fold, nfc
from mindnet.notes.reader import read_note
from mindnet.sources.source import content_id, is_taken
from mindnet.sources.unsaved_buffers import Overlay
from mindnet.text.decoding import Unreadable, decode
from mindnet.vault.state import VaultState


class Verifier:
    """Applies changes to in-memory drafts, and refuses any that adds or removes other facts than it declares.

    It also refuses a new parse error, a new path that is taken, and a move that would break a link.
    """

    def __init__(self, vault: VaultState) -> None:
        self.vault = vault
        # Every note that was opened so far, as the applied changes leave it.
        self.drafts: dict[str, Draft] = {}

    def draft(self, path: str) -> Draft:
        """Returns the note as the applied changes leave it. Raises ChangeRefused if it cannot be edited."""
        if path not in self.drafts:
            is_note = self.vault.has_note(path)
            if not (is_note or path.endswith(CANVAS)):
                raise ChangeRefused(f"{path} is no note of the vault")
            try:
                data = self.vault.source.read(path)
                decode(data)
            except Unreadable as problem:
                raise ChangeRefused(str(problem)) from problem
            if is_note and content_id(data) != self.vault.index.ids.get(path):
                raise ChangeRefused("it changed after it was read")
            note = self.vault.note(path) if is_note else parsed_as(self.vault, path, data)
            self.drafts[path] = Draft(self.vault, path, data, data, note)
        return self.drafts[path]

    def verify(self, *changes: Change) -> list[Draft]:
        """Returns the files as these changes would leave them, without applying them. Raises ChangeRefused."""
        new_files = [(file, change.title) for change in changes for file in change.new_files]
        moves = [move for change in changes for move in change.moves]
        new_paths = [file.path for file, _ in new_files] + [move.new_path for move in moves if not move.is_copied]
        if new_paths:
            self._check_new_paths(new_paths)
        drafts = {nfc(file.path): self._created(file, title) for file, title in new_files}
        edits = grouped((edit.path, edit) for change in changes for edit in change.edits)
        titles = grouped((path, change.title) for change in changes for path in {edit.path for edit in change.edits})
        drafts |= {path: self._edited(self.draft(path), edits[path], titles[path]) for path in edits}
        for old, new, is_copied, _ in moves:
            drafts[old] = replace(drafts.get(old) or self.draft(old), moves_to=new, is_copied=is_copied)
        if moves:
            self._check_links_follow_moves(self.drafts | drafts, {path for move in moves for path in move.left_behind})
        return list(drafts.values())

    def accepts(self, change: Change) -> bool:
        try:
            self.verify(change)
        except ChangeRefused:
            return False
        return True

    def apply(self, changes: Iterable[Change]) -> list[Change]:
        """Applies the changes that pass verification to `self.drafts`, and returns the refused ones.

        They are tried all at once and then in halves, so that a note with many fixes is parsed only a few times.
        """
        ordered = sorted(dict.fromkeys(changes), key=lambda change: [found.edit.start for found in change.edits])
        try:
            self.drafts |= {nfc(draft.path): draft for draft in self.verify(*ordered)}
        except ChangeRefused:
            if not (middle := len(ordered) // 2):
                return ordered
            # The later half goes first, so that the positions of the earlier half stay right.
            later = self.apply(ordered[middle:])
            return self.apply(ordered[:middle]) + later
        return []

    def _created(self, file: NewFile, title: str) -> Draft:
        data = file.text.encode()
        draft = Draft(self.vault, file.path, None, data, self.vault.notes.in_style(read_note(data)), (title,))
        _refuse_any(Counter(file.adds) - draft.facts, f"{file.path} would lack")
        return draft

    def _edited(self, old: Draft, edits: list[NoteEdit], titles: list[str]) -> Draft:
        new = replace(old.edited(found.edit for found in edits), titles=(*old.titles, *titles))
        if faults := Counter(fault.code for fault in new.note.faults) - Counter(f.code for f in old.note.faults):
            raise ChangeRefused(f"{old.path} would get the finding {next(iter(faults))}")
        expected = old.facts + Counter(fact for found in edits for fact in found.adds)
        actual = new.facts + Counter(fact for found in edits for fact in found.removes)
        _refuse_any(expected - actual, f"{old.path} would lack")
        _refuse_any(actual - expected, f"{old.path} would wrongly have")
        return new

    def _check_new_paths(self, paths: list[str]) -> None:
        planned = {
            fold(draft.moves_to or path)
            for path, draft in self.drafts.items()
            if draft.moves_to or draft.original is None
        }
        for path in paths:
            check_new_path(self.vault, path)
            if is_taken(self.vault.source, path) or fold(path) in planned:
                raise ChangeRefused(f"{path} exists already")
            planned.add(fold(path))

    def _check_links_follow_moves(self, drafts: dict[str, Draft], left_behind: set[str]) -> None:
        """Refuses if a link to or from a moved note, or to a note of its new name, would lose its target."""
        before = self.vault
        moved = {path: nfc(draft.moves_to) for path, draft in drafts.items() if draft.moves_to}
        after = vault_after(before, drafts.values())
        linking = set(moved).union(*map(before.notes.may_link_to, [*moved, *moved.values()]))
        for path in sorted(linking - left_behind - set(moved.values())):
            targets = (link.target or link.unlisted for link in before.links.outgoing(path))
            lost = Counter(moved.get(target, target) for target in targets if target)
            lost -= Counter(link.target or link.unlisted or "" for link in after.links.outgoing(moved.get(path, path)))
            if lost:
                raise ChangeRefused(f"a link in {path} would no longer lead to {next(iter(lost))}")


def vault_after(vault: VaultState, drafts: Iterable[Draft]) -> VaultState:
    """Returns the vault as it would be with these drafts written. Nothing is written."""
    changed = [draft for draft in drafts if draft.is_changed]
    buffers = {nfc(draft.moves_to or draft.path): draft.data for draft in changed}
    moved = {draft.path for draft in changed if draft.moves_to}
    return vault.next_state(Overlay(vault.source, buffers, hidden=moved), vault.setup, [*buffers, *moved])


def _refuse_any(facts: Counter[Fact], problem: str) -> None:
    if fact := next(iter(facts), None):
        raise ChangeRefused(" ".join(filter(None, [problem, "the", fact.kind, fact.name, fact.value])))
