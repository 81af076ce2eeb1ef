"""A proposed change to a vault, with a statement of what it is meant to do."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.text.edits import Edit


class ChangeRefused(MindnetError):
    """A change cannot be made safely. The message gives the reason as a clause, without a full stop."""


class Fact(NamedTuple):
    """One thing that mindnet reads in a note, such as a link, a heading or a property, without its position.

    An edit is verified by comparing the note's facts before and after. `Draft.facts` lists the kinds.
    """

    kind: Literal["link", "heading", "section_type", "property", "tag", "block", "ignore", "status", "relation"]
    name: str
    value: str | None = None
    dialect: str | None = None


class NoteEdit(NamedTuple):
    """An edit to one note, with the facts that it adds to the note and those that it removes."""

    path: str
    edit: Edit
    adds: tuple[Fact, ...] = ()
    removes: tuple[Fact, ...] = ()


class NewFile(NamedTuple):
    path: str
    text: str
    # Facts that the text must state. A template may add others.
    adds: tuple[Fact, ...] = ()


class Move(NamedTuple):
    old_path: str
    new_path: str
    # Whether an interrupted run has written the new file already, so that only the old one must go.
    is_copied: bool = False
    # The notes whose links are meant to keep the old path, because a program generates them.
    left_behind: tuple[str, ...] = ()


class Change(NamedTuple):
    """A proposed set of edits, new files and moves that are applied together.

    The edits use the paths and positions from before the change.
    """

    # An imperative phrase in lower case, such as "quote a link in a property".
    title: str
    edits: tuple[NoteEdit, ...] = ()
    new_files: tuple[NewFile, ...] = ()
    moves: tuple[Move, ...] = ()
    # Whether it is surely what the author meant, so that it may be applied without asking.
    is_safe: bool = False
    # Sentences for the user, such as what was left alone and why.
    notices: tuple[str, ...] = ()
    # The ids of the nodes whose status it is about.
    marked: tuple[str, ...] = ()


def joined(title: str, changes: Iterable[Change | None]) -> Change:
    """Merges changes into one. Edited files are written in the order in which they first appear."""
    parts = [change for change in changes if change]
    return Change(
        title,
        tuple(edit for part in parts for edit in part.edits),
        tuple(file for part in parts for file in part.new_files),
        tuple(move for part in parts for move in part.moves),
        notices=tuple(dict.fromkeys(notice for part in parts for notice in part.notices)),
        marked=tuple(dict.fromkeys(node for part in parts for node in part.marked)),
    )


def edit_note(
    title: str, path: str, edit: Edit, *, adds: Iterable[Fact] = (), removes: Iterable[Fact] = (), is_safe: bool = False
) -> Change:
    """Returns a change that consists of one edit to one note."""
    return Change(title, (NoteEdit(path, edit, tuple(adds), tuple(removes)),), is_safe=is_safe)
