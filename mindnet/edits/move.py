"""Builds the change that moves a note and rewrites the links to it and from it."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from mindnet.edits.change import Change, ChangeRefused, Fact, Move, NoteEdit
from mindnet.edits.index_rows import RowMove, generated_indexes, generated_notice, renumber_rows, row_moves
from mindnet.edits.links_after_move import Relinker, Replacement
from mindnet.edits.new_notes import FolderSpellings, check_new_path
from mindnet.edits.note_in_memory import CANVAS, Draft
from mindnet.edits.renumber import RecordReferenceRewriter
from mindnet.edits.verifier import Verifier, vault_after
from mindnet.model.names import fold, nfc, path_key
from mindnet.model.note import is_note, note_name, without_suffix
from mindnet.sources.source import is_taken
from mindnet.text.decoding import Unreadable
from mindnet.text.edits import Edit
from mindnet.vault.notes import text_or_empty
from mindnet.vault.state import VaultState

_LISTS_OF_NOTES = (CANVAS, ".base", ".yml", ".yaml", ".toml")
_HAS_ADDRESS = re.compile(r"\]:|href=|src=")
_SAVED_REPORT = '"mindnet-checksum-'


def moved_path(vault: VaultState, old: str, wanted: str) -> str:
    """Returns the wanted path with the note's suffix if it has none, and with its folders as the disk spells them."""
    path = wanted if is_note(wanted) else wanted + old.removeprefix(without_suffix(old))
    return FolderSpellings(vault.source).as_on_disk(posixpath.normpath(path))


def move_change(vault: VaultState, old: str, new: str) -> Change:
    """Returns the change that gives the note `old` the path `new`. Raises ChangeRefused.

    If an interrupted run has already put the note at `new`, the change finishes that move.
    """
    check_new_path(vault, new)
    _check_place(vault, old, nfc(new))
    mover = _Mover(vault, old, nfc(new))
    edits, notices = mover.edits_and_notices()
    is_copied = is_taken(vault.source, new)
    if is_copied and not mover.has_copied():
        if path_key(old) == path_key(new) and not vault.has_note(nfc(new)):
            raise ChangeRefused("this disk takes the two names for one. Move it to a third name first")
        raise ChangeRefused(f"{new} exists already")
    return Change(f"move {old} to {new}", edits, moves=(Move(old, new, is_copied, mover.generated),), notices=notices)


def _check_place(vault: VaultState, old: str, new: str) -> None:
    if vault.file_of(old).is_symlink():
        raise ChangeRefused(f"{old} is a symbolic link")
    if not vault.setup.is_github and (marks := set("#^[]").intersection(new).difference(old)):
        raise ChangeRefused(f"a wikilink cannot hold the {min(marks)} in {new}")
    for other in vault.resolver.files_named(new):
        if path_key(other) == path_key(new) and other not in (old, new):
            raise ChangeRefused(f"{other} exists already, and some systems cannot tell the two names apart")


class _Mover:
    def __init__(self, vault: VaultState, old: str, new: str) -> None:
        self._vault, self._verifier, self._old, self._new = vault, Verifier(vault), old, new
        record = vault.record(old)
        self._record_move = RecordReferenceRewriter(vault, record, new) if record else None
        self._moved = replace(self._verifier.draft(old), moves_to=new)
        self._edited: dict[str, Draft] = {}
        # The indexes that link to the note and say that a program writes them.
        self.generated = generated_indexes(self._verifier, old)

    def edits_and_notices(self) -> tuple[tuple[NoteEdit, ...], tuple[str, ...]]:
        vault, old = self._vault, self._old
        after = vault_after(vault, [self._moved])
        if not after.has_note(self._new):
            raise ChangeRefused(f"{self._new} would be no note of the vault")
        # A number that two records share would make its mentions ambiguous.
        record = after.record(self._new) if self._record_move and self._record_move.digits else None
        if record and record.namesakes:
            raise ChangeRefused(f"{record.namesakes[0]} has that number already")
        paths = {old, *vault.notes.may_link_to(old), *vault.notes.may_link_to(self._new), *self._unindexed()}
        paths |= self._record_move.notes_that_may_name_it if self._record_move else set()
        replaced = self._replace_in(paths, after)
        # A new number or link in a heading changes the links to that heading.
        original = self._verifier.draft
        if reworded := [path for path, draft in self._edited.items() if _headings(draft) != _headings(original(path))]:
            paths = paths.union(*map(vault.notes.may_link_to, reworded))
            replaced = self._replace_in(paths, vault_after(vault, (self._edited | {old: self._result()}).values()))
        edits = (edit for path in self._edited for edit in self._note_edits(path, replaced[path]))
        notices = (
            self._record_move.notices(replaced, self._drafts(paths)) if self._record_move else self._leftovers(after)
        )
        return tuple(edits), (*map(generated_notice, self.generated), *notices)

    def has_copied(self) -> bool:
        """Whether an interrupted run of this move has already written the file at the new path.

        A plain copy of the note, which the user may have made, does not count.
        """
        vault, result = self._vault, self._result()
        if not vault.has_note(self._new) or vault.notes.content(self._new) != result.data:
            return False
        old, new = vault.file_of(self._old), vault.file_of(self._new)
        return not new.is_symlink() and (result.data != result.original or old.samefile(new))

    def _result(self) -> Draft:
        return replace(self._edited.get(self._old, self._moved), moves_to=self._new)

    def _drafts(self, paths: Iterable[str]) -> list[Draft]:
        """Returns drafts of these notes, except for generated indexes and notes that cannot be read.

        If an unreadable note links to the moved one, the verifier refuses the move later.
        """
        drafts = []
        for path in sorted(set(paths) - {self._new, *self.generated}):
            with suppress(ChangeRefused):
                drafts.append(self._verifier.draft(path))
        return drafts

    def _leftovers(self, after: VaultState) -> Iterable[str]:
        """Yields a notice that lists where the old name remains outside links, as in a query or a site's menu."""
        name, file = re.escape(note_name(self._old)), posixpath.basename(self._old)
        is_name_gone = not after.resolver.files_named(file)
        in_notes = rf"""(?:\[\[|\blink\(["'])(?:[^\[\]|\n]*/)?{name}(?:\.md)?[\]|#\\"']""" if is_name_gone else r"(?!)"
        # A menu has its paths from the folder of the site, so a name that no other note has is enough.
        in_others = rf"{in_notes}|(?<![\w/-]){re.escape(self._old)}" + rf"|(?<![\w-]){re.escape(file)}" * is_name_gone
        places = []
        for path, text in sorted(self._naming.items()):
            text = nfc(self._edited[path].text) if path in self._edited else text
            pattern = re.compile(in_notes if is_note(path) else in_others, re.IGNORECASE)
            lines = (number for number, line in enumerate(text.split("\n"), 1) if pattern.search(line))
            places += [f"{self._new if path == self._old else path}:{number}" for number in lines]
        if places:
            yield f"These places are not links, and still name {self._old}: {', '.join(places)}"

    @cached_property
    def _naming(self) -> dict[str, str]:
        """Maps each note, canvas, base, YAML or TOML file that contains the moved note's name to its text.

        A percent-encoded name counts too.
        """
        vault, name, texts = self._vault, fold(note_name(self._old)), {}
        for path in (*vault.notes.paths, *(path for path in vault.attachments if path.endswith(_LISTS_OF_NOTES))):
            with suppress(Unreadable):
                text = text_or_empty(vault.source.read(path))
                if name in fold(text) or ("%" in text and name in fold(unquote(text))):
                    texts[path] = nfc(text)
        return texts

    def _unindexed(self) -> Iterable[str]:
        """Yields the files that may have links unknown to the cache: HTML links, link definitions and canvases."""
        vault = self._vault
        yield from (path for path, text in self._naming.items() if is_note(path) and _HAS_ADDRESS.search(text))
        for path in (path for path in vault.attachments if path.endswith(CANVAS)):
            # A canvas that mindnet has saved can be saved again only as long as it is unedited.
            if _SAVED_REPORT not in self._naming.get(path, ""):
                yield path

    def _replace_in(self, paths: set[str], after: VaultState) -> dict[str, list[Replacement]]:
        """Returns the text replacements for each of these notes, and stores the edited drafts in `_edited`."""
        relinker, replaced = Relinker(self._vault, after, {self._old: self._new}), {}
        self._edited = {}
        digits = self._record_move.digits if self._record_move else ""
        rows = renumber_rows(self._verifier, self._old, digits) if digits else ()
        moves = {move.path: move for move in row_moves(self._verifier, self._old, int(digits))} if digits else {}
        for draft in self._drafts(paths):
            named = self._record_move.replacements(draft) if self._record_move else ()
            in_rows = (_as_replacement(draft, row.edit) for row in rows if row.path == draft.path)
            if found := _without_overlaps(draft, [*relinker.replacements(draft), *named, *in_rows]):
                found = _with_row_moved(draft, found, moves[draft.path]) if draft.path in moves else found
                replaced[draft.path] = found
                self._edited[draft.path] = draft.edited(_as_edit(draft, one) for one in found)
        return replaced

    def _note_edits(self, path: str, replacements: list[Replacement]) -> list[NoteEdit]:
        """Turns a note's replacements into `NoteEdit`s.

        Raises ChangeRefused if they add or remove a fact instead of only renaming it, or break a canvas's JSON.
        """
        old, new = self._verifier.draft(path), self._edited[path]
        edits = old.note_edits((_as_edit(old, one) for one in replacements), new)
        if Counter(map(_unnamed, edits[0].adds)) != Counter(map(_unnamed, edits[0].removes)):
            raise ChangeRefused(f"with the new name in it, {path} would be read differently")
        if path.endswith(CANVAS):
            try:
                json.loads(new.text)
            except ValueError as problem:
                raise ChangeRefused(f"with the new name in it, {path} would be no valid canvas") from problem
        return edits


def _unnamed(fact: Fact) -> Fact:
    """Returns a fact with its name or value blanked, so that it compares equal before and after a note is renamed."""
    if fact.kind == "property":
        return fact._replace(value=None)
    return fact._replace(name="") if fact.kind in ("link", "relation", "heading") else fact


def _headings(draft: Draft) -> list[str]:
    return [section.heading for section in draft.note.sections]


def _without_overlaps(draft: Draft, replacements: list[Replacement]) -> list[Replacement]:
    """Returns the replacements that change something, in order. Of two that overlap, the earlier one stays."""
    kept: list[Replacement] = []
    for one in sorted(replacements, key=lambda one: one.start):
        if draft.text[one.start : one.end] != one.text and (not kept or kept[-1].end <= one.start):
            kept.append(one)
    return kept


def _with_row_moved(draft: Draft, replacements: list[Replacement], move: RowMove) -> list[Replacement]:
    """Returns the replacements with an index row moved: it is deleted, and inserted with its own edits applied."""
    start, end = draft.offset(move.lines.start, 0), draft.offset(*draft.end_of(move.lines[-1]))
    inside, row = [one for one in replacements if start <= one.start < end], draft.text[start:end]
    for one in reversed(inside):
        row = row[: one.start - start] + one.text + row[one.end - start :]
    if move.above < move.lines.start:
        at = draft.offset(move.above, 0)
        moved = [Replacement(at, at, f"{row}\n"), Replacement(start - 1, end, "")]
    else:
        at = draft.offset(*draft.end_of(move.above - 1))
        moved = [Replacement(start, end + 1, ""), Replacement(at, at, f"\n{row}")]
    return sorted([*(one for one in replacements if not start <= one.start < end), *moved])


def _as_replacement(draft: Draft, edit: Edit) -> Replacement:
    return Replacement(draft.offset(*edit.start), draft.offset(*edit.end), edit.new)


def _as_edit(draft: Draft, replacement: Replacement) -> Edit:
    old = draft.text[replacement.start : replacement.end]
    kept = len(posixpath.commonprefix([old, replacement.text]))
    edit = Edit.between(old[kept:], replacement.text[kept:])
    return Edit.replace(edit.old, edit.new, at=draft.position(replacement.start + kept))
