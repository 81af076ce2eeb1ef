"""From what the user typed to notes of the vault."""

from mindnet.model.errors import MindnetError, Option
from mindnet.model.names import closest, fold
from mindnet.model.note import is_note, note_name
from mindnet.model.wording import either, quoted
from mindnet.records.file_names import parse_record_name
from mindnet.sources.path_arguments import is_behind_a_link, is_file, is_folder, vault_paths
from mindnet.vault.unread_paths import nothing_read
from mindnet.vault.vault import Vault


def find_note(vault: Vault, given: str) -> tuple[str, str | None]:
    """The note's vault path, and the heading or block named after a `#`."""
    if given.startswith("[[") and given.endswith("]]"):
        given = given[2:-2].partition("|")[0]
    # A file or folder name may hold a `#` itself, so the longest name that exists wins.
    cuts = [len(given), *(index for index in range(len(given) - 1, 0, -1) if given[index] == "#")]
    for cut in cuts:
        if path := _file_named(vault, given[:cut]):
            if not vault.has_note(path):
                raise MindnetError(f"{quoted(path)} is not a Markdown note.")
            return path, given[cut + 1 :] or None
    raise _no_such_note(vault, given[: cuts[-1]])


def notes_under(vault: Vault, given: list[str]) -> list[str]:
    """The notes that files and folders name, less the excluded ones. Nothing given means all.

    Raises `MindnetError` for a name under which nothing is read. Only a Markdown file that is left out on purpose
    may stand beside others, since a commit hook or a glob passes those too.
    """
    if not given:
        return vault.included_paths
    chosen: set[str] = set()
    folders = _notes_by_folder(vault)
    left_out = []
    for name in given:
        place, files = _files_under(vault, name, folders)
        if read := [path for path in files if vault.has_note(path) and not vault.is_excluded(path)]:
            chosen.update(read)
        elif files == [place] and is_note(place) and place not in vault.attachments:
            left_out.append((name, place, files))
        else:
            raise nothing_read(vault, name, place, files)
    if not chosen:
        raise nothing_read(vault, *left_out[0])
    return sorted(chosen)


def _files_under(vault: Vault, name: str, folders: dict[str, list[str]]) -> tuple[str, list[str]]:
    """The vault path of the file or folder with this name, and that file or the notes in that folder."""
    paths = list(vault_paths(vault.root, name))
    if (inside := _folder_named(vault, name, folders)) is not None:
        return next((path for path in paths if is_folder(vault.root / path)), paths[0]), inside
    if (file := _file_named(vault, name)) is not None:
        return file, [file]
    for path in paths:
        if inside := folders.get(path.lower()):
            return path, inside
    for path in paths:
        if is_file(vault.root / path):
            return path, [path]
    raise _no_such_note(vault, name)


def _notes_by_folder(vault: Vault) -> dict[str, list[str]]:
    """By the folder's path in lower case, with the notes at any depth."""
    folders = {".": vault.paths}
    for path in vault.paths:
        folder = path.lower()
        while folder := folder.rpartition("/")[0]:
            folders.setdefault(folder, []).append(path)
    return folders


def _folder_named(vault: Vault, name: str, folders: dict[str, list[str]]) -> list[str] | None:
    """The notes in the folder that the disk, or the vault's own spelling, knows by this name."""
    found: list[str] | None = None
    for folder in vault_paths(vault.root, name):
        in_any_case = folders.get(folder.lower(), [])
        if exact := [path for path in in_any_case if path.startswith(f"{folder}/")]:
            return exact
        if is_folder(vault.root / folder):
            found = in_any_case
            # The notes behind a link within the vault are listed under their real path, which comes later.
            if found or not is_behind_a_link(vault.root / folder):
                break
    return found


def _file_named(vault: Vault, name: str) -> str | None:
    if "\0" in name or not name.strip():
        return None
    for path in vault_paths(vault.root, name):
        for candidate in (path, *(path + suffix for suffix in vault.names.suffixes)):
            if vault.has_note(candidate):
                return candidate
        if path in vault.attachments:
            return path
        # Where the disk ignores case, it finds a file that the vault spells otherwise.
        for other in vault.resolver.files_named(path):
            if other.lower() == path.lower() and is_file(vault.root / path):
                return other
    if is_file(name):
        return None  # A namesake inside the vault is not the file that was asked for.
    linked, rivals = vault.resolver.resolve(name.replace("\\", "/"), "")
    if linked and rivals:
        raise MindnetError(f"{quoted(name)} could be {either([linked, *rivals[:4]])}. Give its path.")
    return linked or _record_numbered(vault, name)


def _record_numbered(vault: Vault, name: str) -> str | None:
    """The record that `0012` or `ADR-12` means."""
    wanted = parse_record_name(name) if name[-1].isdecimal() else None
    if wanted is None or wanted.number is None or not name.endswith(wanted.digits):
        return None
    found = [record.path for collection in vault.records.collections for record in collection.numbered(wanted)]
    if len(found) > 1:
        raise MindnetError(f"{quoted(name)} could be {either(found[:5])}. Give its path.")
    return found[0] if found else None


def _no_such_note(vault: Vault, name: str) -> MindnetError:
    if is_file(name):
        cause = f"{name} is not in the vault {vault.root}, or in a dot folder of it."
        return MindnetError(f"{cause} Name its vault with ", Option("vault"), ".")
    if is_folder(name):
        return MindnetError(f"{name} is a folder. Name a note in the vault {vault.root}.")
    by_name = {note_name(path): path for path in reversed(vault.paths)}
    part = fold(note_name(name))
    holding = sorted((not fold(other).startswith(part), other) for other in by_name if part in fold(other))
    guess = closest(part, by_name) or (holding[0][1] if holding else None)
    cause = f"There is no note {quoted(name)} in the vault {vault.root}."
    if guess:
        return MindnetError(f'{cause} Did you mean "{by_name[guess]}"?')
    return MindnetError(f"{cause} Check the name, or name the vault with ", Option("vault"), ".")
