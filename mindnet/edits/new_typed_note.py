"""Builds the change that creates a typed note with a given title."""

import posixpath
from datetime import date

from mindnet.edits.change import Change, ChangeRefused, NewFile
from mindnet.edits.new_notes import NoteCreator, notes_in
from mindnet.edits.title_to_file_name import clean_title, note_file_name
from mindnet.model.names import path_key
from mindnet.model.note import note_name
from mindnet.model.wording import quoted
from mindnet.notes.reader import parse_note
from mindnet.notes.set_property import property_edit
from mindnet.text.edits import apply_edits
from mindnet.text.yaml_tree import YamlError
from mindnet.vault.state import VaultState


class TitleTaken(ChangeRefused):
    """The folder already has a note with this title, at `path`."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has that title already")
        self.path = path


def new_typed_note(
    vault: VaultState,
    title: str,
    node_type: str,
    today: date,
    *,
    folder: str | None = None,
    near: str = "",
    body: str = "",
) -> Change:
    """Returns the change that creates a note, named as its neighbours are. Raises ChangeRefused.

    Without a `folder`, it goes where Obsidian would put it while the note `near` is open.
    """
    title, creator = clean_title(title), NoteCreator(vault, today)
    folder = creator.default_folder(near) if folder is None else folder
    neighbours = notes_in(vault, folder)
    wanted = posixpath.join(folder, f"{note_file_name(title, [note_name(path) for path in neighbours])}.md")
    if taken := next((path for path in vault.resolver.files_named(wanted) if path_key(path) == path_key(wanted)), None):
        raise TitleTaken(taken)
    path = creator.path_for(f"/{wanted}", near)
    text = _with_type(creator.text_for(path, node_type, title), node_type)
    if body.strip():
        text = f"{text.rstrip()}\n\n{body.strip()}\n"
    return Change(f"create the {node_type} {quoted(title)}", new_files=(NewFile(creator.as_on_disk(path), text),))


def _with_type(text: str, node_type: str) -> str:
    """Returns the note's text with the `type` property set, unless the template has already set it."""
    if node_type in parse_note(text).values("type"):
        return text
    try:
        return apply_edits(text.encode(), [property_edit(text, "type", node_type)]).decode()
    except YamlError as problem:
        raise ChangeRefused(f"the properties of the note template cannot be read: {problem}") from problem
