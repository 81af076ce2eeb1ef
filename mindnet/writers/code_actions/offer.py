"""One thing that an editor can offer to do."""

from typing import NamedTuple

from mindnet.text.decoding import Unreadable
from mindnet.text.edits import Edit
from mindnet.vault.vault import Vault
from mindnet.writers.fixing.draft import Draft


class Offer(NamedTuple):
    title: str
    path: str
    edits: tuple[Edit, ...]
    # Whether the note is yet to be made. Its one edit then holds all its text.
    creates: bool = False
    # Whether it is surely what was meant, so that an editor may apply it unasked.
    is_safe: bool = False


def draft_of(vault: Vault, path: str) -> Draft | None:
    """None if the note cannot be read, or has changed since it was."""
    try:
        data = vault.source.read(path)
        draft = Draft(path, vault.file_of(path), data, data, vault.in_style)
    except Unreadable:
        return None
    return draft if draft.note == vault.note(path) else None


def sentence(description: str) -> str:
    return description[:1].upper() + description[1:]
