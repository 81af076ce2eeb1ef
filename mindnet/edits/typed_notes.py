"""Builds the change that creates a typed note with a given title."""

import posixpath
from datetime import date

from mindnet.edits.change import Change, ChangeRefused, NewFile
from mindnet.edits.new_notes import NoteCreator
from mindnet.edits.titles import clean_title, note_file_name
from mindnet.model.names import path_key
from mindnet.model.note import note_name
from mindnet.model.wording import quoted
from mindnet.notes.reader import parse_note
from mindnet.notes.set_property import property_edit
from mindnet.text.edits import apply_edits
from mindnet.text.yaml_tree import YamlError
from mindnet.vault.records.loader import paths_in
from mindnet.vault.state import VaultState


class TitleTaken(ChangeRefused):
    """The place has a note of this title already."""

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
    status: str | None = None,
    body: str = "",
) -> Change:
    """Return the change that creates a note, named as its neighbours are. Raises ChangeRefused.

    Without a `folder`, it goes where Obsidian would put it while the note `near` is open.
    """
    title, creator = clean_title(title), NoteCreator(vault, today)
    folder = creator.default_folder(near) if folder is None else folder
    neighbours = notes_in(vault, folder)
    wanted = posixpath.join(folder, f"{note_file_name(title, [note_name(path) for path in neighbours])}.md")
    if taken := next((path for path in vault.resolver.files_named(wanted) if path_key(path) == path_key(wanted)), None):
        raise TitleTaken(taken)
    path = creator.path_for(f"/{wanted}", near)
    text = _with_properties(creator.text_for(path, node_type, title), {"type": node_type, "status": status})
    if body.strip():
        text = f"{text.rstrip()}\n\n{body.strip()}\n"
    return Change(f"create the {node_type} {quoted(title)}", new_files=(NewFile(creator.as_on_disk(path), text),))


def notes_in(vault: VaultState, folder: str) -> list[str]:
    """Return the included notes that lie directly in a folder."""
    below = paths_in(folder, vault.notes.included_paths)
    return [path for path in below if path.rpartition("/")[0] == folder]


def _with_properties(text: str, properties: dict[str, str | None]) -> str:
    """Set each property that the template has not given this value."""
    for key, value in properties.items():
        if value and value not in parse_note(text).values(key):
            try:
                text = apply_edits(text.encode(), [property_edit(text, key, value)]).decode()
            except YamlError as problem:
                raise ChangeRefused(f"the properties of the note template cannot be read: {problem}") from problem
    return text
