"""`mindnet mv`: works out the path that the user means, and builds the change."""

import posixpath

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.move import move_change, moved_path
from mindnet.edits.next_record_name import is_dated, next_digits, unread_branches, with_number
from mindnet.edits.verifier import Verifier
from mindnet.model.errors import MindnetError, Option
from mindnet.model.names import nfc
from mindnet.model.note import is_note, without_suffix
from mindnet.model.wording import quoted
from mindnet.records.file_names import naming_path, title_after_number
from mindnet.sources.disk import symbolic_links_to
from mindnet.sources.vault_root import vault_paths
from mindnet.vault.find_note import find_note
from mindnet.vault.state import VaultState


def plan_move(vault: VaultState, old: str, new: str | None, *, renumber: bool = False) -> Change:
    """Returns the change that moves a note, or gives a record the next free number. Raises MindnetError."""
    if renumber == (new is not None):
        raise MindnetError("Give either the note's new name or ", Option("renumber"), ".")
    path, section = find_note(vault, old)
    if section:
        raise MindnetError(f"{quoted(old)} is a section, and only a whole note can be moved.")
    try:
        if new is None:
            return _renumbering(vault, path)
        target = destination(vault, path, new, stays_in_folder="/" not in old or not is_note(new))
        return verified_move(vault, path, target) if nfc(target) != path else Change(f"move {path}")
    except ChangeRefused as problem:
        raise MindnetError(f"{path} was not moved: {problem}.") from problem


def verified_move(vault: VaultState, old: str, new: str) -> Change:
    """Returns the change that moves a note. Raises ChangeRefused if any link would lose its target."""
    if links := symbolic_links_to(vault.source, old):
        raise ChangeRefused(f"the symbolic link {links[0]} would lead nowhere. Remove it first")
    change = move_change(vault, old, new)
    Verifier(vault).verify(change)
    return change


def destination(vault: VaultState, path: str, given: str, *, stays_in_folder: bool) -> str:
    """Returns the new vault path of the note `path`, from the folder, path or bare name that the user gave.

    With `stays_in_folder`, a bare name renames the note within its current folder.
    """
    if not (given := given.strip()) or "\0" in given:
        raise ChangeRefused("the new name is empty or holds a NUL")
    places = list(vault_paths(vault.root, given))
    folder = next((place for place in places if vault.source.is_folder(place)), None)
    if "/" not in given and stays_in_folder and folder is None and given != "..":
        target = posixpath.join(posixpath.dirname(path), nfc(given))
    elif not places:
        raise ChangeRefused("it would lie outside the vault")
    elif folder is not None or given.endswith("/"):
        target = posixpath.normpath(posixpath.join(folder or places[0], posixpath.basename(path)))
    else:
        target = next((place for place in places if vault.source.is_folder(posixpath.dirname(place))), places[0])
    return moved_path(vault, path, target)


def _renumbering(vault: VaultState, path: str) -> Change:
    record = vault.record(path)
    if not (record and record.name and record.name.digits):
        raise ChangeRefused("it is no decision record with a number")
    if is_dated(record.name, record.collection):
        raise ChangeRefused("its name starts with a date. Give the new name")
    own_folder = naming_path(path)
    if own_folder != without_suffix(path) and len(vault.source.names_in(own_folder)) > 1:
        raise ChangeRefused(f"its number is in the name of the folder {own_folder}, which holds other files too")
    for other in record.collection.by_title.get(title_after_number(path), ()):
        if other.name and other.path != path and other.path == with_number(path, other.name.digits):
            # An interrupted run may have written the record under its new number.
            try:
                return move_change(vault, path, other.path)
            except ChangeRefused:
                continue
    change = verified_move(vault, path, with_number(path, next_digits(vault, record.collection, path)))
    return change._replace(notices=change.notices + unread_branches(vault))
