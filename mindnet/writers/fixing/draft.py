"""A note as the fixes so far would leave it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mindnet.model.note import Note
from mindnet.notes.reader import read_note
from mindnet.text.decoding import Unreadable, decode
from mindnet.text.edits import Edit, apply_edits


class Fix(NamedTuple):
    edit: Edit
    description: str
    # Whether a note shows the intended effect.
    worked: Callable[[Note], bool] = lambda _: True


class Dropped(NamedTuple):
    """A fix that is called for and will not be made."""

    line: int
    description: str
    reason: str


class Draft:
    def __init__(
        self, path: str, file: Path, original: bytes | None, data: bytes, in_style: Callable[[Note], Note]
    ) -> None:
        self.path, self.file, self._in_style = path, file, in_style
        self.original = original
        self.descriptions: list[str] = []
        self._hold(data, in_style(read_note(data)))

    def _hold(self, data: bytes, note: Note) -> None:
        self.data, self.note = data, note
        self.text = decode(data).text
        self.lines = self.text.split("\n")

    def apply(self, fixes: list[Fix], *, retypes: bool = False) -> list[Fix]:
        """Applies those fixes that work and disturb nothing else. Returns the others."""
        fixes = sorted({fix.edit: fix for fix in fixes}.values(), key=lambda fix: fix.edit[:2])
        if not fixes or self._try(fixes, retypes):
            return []
        middle = len(fixes) // 2
        if not middle:
            return fixes
        # The later half first, so that the places of the earlier one stay right.
        later = self.apply(fixes[middle:], retypes=retypes)
        return self.apply(fixes[:middle], retypes=retypes) + later

    def _try(self, fixes: list[Fix], retypes: bool) -> bool:
        try:
            data = apply_edits(self.data, [fix.edit for fix in fixes])
        except Unreadable:
            return False
        note = self._in_style(read_note(data))
        if not _is_undisturbed(self.note, note, retypes) or not all(fix.worked(note) for fix in fixes):
            return False
        self._hold(data, note)
        self.descriptions += [fix.description for fix in fixes]
        return True


def _is_undisturbed(old: Note, new: Note, retypes: bool) -> bool:
    """No link, property or section type is gained or lost, and no link changes its type unless that is the fix."""

    def meaning(note: Note) -> tuple[object, ...]:
        return (
            [[dialect if retypes else spelled for dialect, spelled in link.type_labels] for link in note.links],
            [section.declared_types for section in note.sections if section.declared_types is not None],
            len(note.properties),
            {fault.code for fault in note.faults} & {"invalid_frontmatter", "unreadable_note"},
        )

    return meaning(old) == meaning(new)
