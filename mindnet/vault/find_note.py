"""Finds the notes that a user names by path, name, wikilink or record number, and says why if there are none."""

from collections import Counter
from typing import NamedTuple

from mindnet.model.errors import MindnetError, Option
from mindnet.model.finding import Finding
from mindnet.model.names import closest, fold
from mindnet.model.note import is_note, note_name
from mindnet.model.wording import counted, either, quoted
from mindnet.records.file_names import parse_record_name
from mindnet.records.log_model import Entry, id_key
from mindnet.sources.vault_root import is_behind_a_link, is_file, is_folder, vault_paths
from mindnet.vault.records.dot_folders import is_in_dot_folder
from mindnet.vault.records.logs import Log
from mindnet.vault.state import VaultState

# Formats in which people write notes and decision records, and which are not read as notes here.
OTHER_FORMATS = (".rst", ".adoc", ".asciidoc", ".org", ".textile", ".mdx", ".markdown")
_EXCLUDED = "by the setting exclude, by Obsidian's excluded files or templates, or by the status system or template"


def find_note(vault: VaultState, given: str) -> tuple[str, str | None]:
    """Returns the vault path of the note that the user named, and the heading or block given after a `#`.

    For the id of a log's entry, such as "D-12", these are the log and that id.
    """
    if given.startswith("[[") and given.endswith("]]"):
        given = given[2:-2].partition("|")[0]
    # A file or folder name may hold a `#` itself, so the longest name that exists wins.
    cuts = [len(given), *(index for index in range(len(given) - 1, 0, -1) if given[index] == "#")]
    for cut in cuts:
        if path := _file_named(vault, given[:cut]):
            if not vault.has_note(path):
                raise MindnetError(f"{quoted(path)} is not a Markdown note.")
            return path, given[cut + 1 :] or None
    if found := _entries_named(vault, given):
        return found[0][0].path, only_entry(given, found).id
    raise _no_such_note(vault, given[: cuts[-1]])


def _entries_named(vault: VaultState, given: str) -> list[tuple[Log, Entry]]:
    """Returns the entries that an id means, alone as in "D-12" or after its log as in "DECISIONS#D-12"."""
    name, _, entry_id = given.rpartition("#")
    if not any(map(str.isdecimal, entry_id)) or "/" in entry_id or is_note(entry_id):
        return []
    log = vault.logs.get(_file_named(vault, name) or "") if name else None
    return [(log, entry) for entry in log.find(entry_id)] if log else vault.logs.named(given)


def only_entry(name: str, found: list[tuple[Log, Entry]]) -> Entry:
    """Returns the one entry that a name means, and raises `MindnetError` if it means several."""
    if len(found) == 1:
        return found[0][1]
    if found[0][0] is found[-1][0]:
        lines = either([str(entry.line) for _, entry in found[:5]], "and")
        cause = f"{found[0][0].path} has an entry {quoted(name)} on each of the lines {lines}."
        raise MindnetError(f"{cause} Give one of them another id.")
    choices = list(dict.fromkeys(f"{log.path}#{entry.id}" for log, entry in found))
    raise MindnetError(f"{quoted(name)} could be {either(choices[:5])}. Give one of these.")


class NamedPlaces(NamedTuple):
    """The notes and log entries that a user selected by name, with tests for whether a finding lies in them."""

    paths: list[str]
    # For each log of which only some entries were named, their lines.
    lines: dict[str, set[int]]

    def cover(self, path: str, line: int) -> bool:
        """Whether this line of a note in `paths` is selected. In a log, only the named entries may be."""
        return path not in self.lines or line in self.lines[path]

    def holds(self, finding: Finding) -> bool:
        """Whether the user's selection includes one of the finding's places."""
        return any(self.cover(place.file, place.line) for place in (finding.place, *finding.related))


def places_under(vault: VaultState, given: list[str]) -> NamedPlaces:
    """Returns the notes and log entries that the user named by file, folder or entry id, or else all notes."""
    if not given:
        return NamedPlaces(list(notes_under(vault, given)), {})
    lines: dict[str, set[int]] = {}
    others = []
    for name in given:
        if (found := _entries_named(vault, name)) and not (_file_named(vault, name) or is_folder(name)):
            entry = only_entry(name, found)
            lines.setdefault(found[0][0].path, set()).update(range(entry.line, entry.last_line + 1))
        else:
            others.append(name)
    whole = set(notes_under(vault, others) if others or not lines else ())
    return NamedPlaces(sorted(whole.union(lines)), {path: lines[path] for path in lines.keys() - whole})


def notes_under(vault: VaultState, given: list[str]) -> list[str]:
    """Returns the included notes in the files and folders that the user named, or all of them if none is named.

    Raises `MindnetError` for a name under which nothing is read. An excluded Markdown file is tolerated next to other
    names, since a commit hook or a glob passes those too.
    """
    if not given:
        return vault.notes.included_paths
    chosen: set[str] = set()
    folders = _notes_by_folder(vault)
    left_out = []
    for name in given:
        vault_path, files = _files_under(vault, name, folders)
        if read := [path for path in files if vault.has_note(path) and not vault.is_excluded(path)]:
            chosen.update(read)
        elif files == [vault_path] and is_note(vault_path) and vault_path not in vault.attachments:
            left_out.append((name, vault_path, files))
        else:
            raise _nothing_read(vault, name, vault_path, files)
    if not chosen:
        raise _nothing_read(vault, *left_out[0])
    return sorted(chosen)


def _files_under(vault: VaultState, name: str, folders: dict[str, list[str]]) -> tuple[str, list[str]]:
    """Returns the vault path of the named file or folder, and a list of that file or of the folder's notes."""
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
    if not (is_note(name) or is_folder(name)) and (folder := _folder_meant(vault, name)):
        cause = f"There is no note or folder {quoted(name)} in the vault {vault.root}."
        raise MindnetError(f'{cause} Did you mean "{folder}"?')
    raise _no_such_note(vault, name)


def _folder_meant(vault: VaultState, name: str) -> str | None:
    """Returns the folder to suggest for a mistyped folder name, or None if no folder has a similar name."""
    folders = {path.rpartition("/")[0] for path in vault.notes.paths} - {""}
    by_name = {note_name(path): path for path in sorted(folders, key=lambda path: (len(path), path), reverse=True)}
    guess = closest(note_name(name.rstrip("/")), by_name)
    return by_name[guess] if guess else None


def _notes_by_folder(vault: VaultState) -> dict[str, list[str]]:
    """Maps each folder's lower-case path to its notes at any depth."""
    folders = {".": vault.notes.paths}
    for path in vault.notes.paths:
        folder = path.lower()
        while folder := folder.rpartition("/")[0]:
            folders.setdefault(folder, []).append(path)
    return folders


def _folder_named(vault: VaultState, name: str, folders: dict[str, list[str]]) -> list[str] | None:
    """Returns the notes in the folder of this name, or None if there is no such folder."""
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


def _file_named(vault: VaultState, name: str) -> str | None:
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


def _record_numbered(vault: VaultState, name: str) -> str | None:
    """Returns the path of the record that a name like `0012` or `ADR-12` means."""
    wanted = parse_record_name(name) if name[-1].isdecimal() else None
    if wanted is None or wanted.number is None or not name.endswith(wanted.digits):
        return None
    found = [record.path for collection in vault.records.collections for record in collection.numbered(wanted)]
    if len(found) > 1:
        raise MindnetError(f"{quoted(name)} could be {either(found[:5])}. Give its path.")
    return found[0] if found else None


def _no_such_note(vault: VaultState, name: str) -> MindnetError:
    if is_file(name):
        cause = f"{name} is not in the vault {vault.root}, or in a dot folder of it."
        return MindnetError(f"{cause} Name its vault with ", Option("vault"), ".")
    if is_folder(name):
        return MindnetError(f"{name} is a folder. Name a note in the vault {vault.root}.")
    if found := _entries_named(vault, name):
        return MindnetError(
            f"{quoted(name)} is an entry of a log, and here only notes can be named: {found[0][0].path}."
        )
    if logs := [log.path for log in vault.logs.all if log.prefix and id_key(name)[:1] == (log.prefix,)]:
        return MindnetError(f"There is no entry {quoted(name)} in {either(logs[:3])}. mindnet list shows the entries.")
    by_name = {note_name(path): path for path in reversed(vault.notes.paths)}
    part = fold(note_name(name))
    containing = sorted((not fold(other).startswith(part), other) for other in by_name if part in fold(other))
    guess = closest(part, by_name) or (containing[0][1] if containing else None)
    cause = f"There is no note {quoted(name)} in the vault {vault.root}."
    if guess:
        return MindnetError(f'{cause} Did you mean "{by_name[guess]}"?')
    if vault.records.collections and parse_record_name(name):
        return MindnetError(f"{cause} mindnet list shows the records and their numbers.")
    return MindnetError(f"{cause} Check the name, or name the vault with ", Option("vault"), ".")


def _nothing_read(vault: VaultState, name: str, vault_path: str, files: list[str]) -> MindnetError:
    """Returns the error that says why no note was read in a named file or folder. A check of it must not pass."""
    return MindnetError(f"Nothing was read in {quoted(name)}: {_why_unread(vault, vault_path, files)}.")


def refuse_other_formats(vault: VaultState) -> None:
    """Raises `MindnetError` if the vault has no notes but has documents in other formats, such as `.rst`."""
    if not vault.notes.paths and (
        documents := [path for path in vault.attachments if path.lower().endswith(OTHER_FORMATS)]
    ):
        raise MindnetError(f"Nothing was read in the vault {vault.root}: {_wrong_format(documents)}.")


def _why_unread(vault: VaultState, vault_path: str, files: list[str]) -> str:
    is_file = files == [vault_path]
    if any(map(vault.has_note, files)):
        return f"{'it is' if is_file else 'all its notes are'} excluded, {_EXCLUDED}"
    prefix = "" if vault_path == "." else f"{vault_path}/"
    if others := [path for path in vault.attachments if path == vault_path or path.startswith(prefix)]:
        return _wrong_format(others)
    if prefix and is_in_dot_folder(vault_path):
        return (
            "in dot folders, only collections of decision records in Markdown are read, unless git ignores them."
            " If this is one, name its folder in the setting records"
        )
    if "node_modules" in vault_path.split("/"):
        return "node_modules is no part of the vault"
    if not (vault.source.is_file(vault_path) or vault.source.is_folder(vault_path)):
        return "git does not have it. Add it with git add"
    return "it holds no Markdown note"


def _wrong_format(files: list[str]) -> str:
    names = [path.rpartition("/")[2].lower() for path in files]
    suffixes = Counter(name[name.rfind(".") :] if "." in name else "other" for name in sorted(names))
    found = ", ".join(counted(number, f"{suffix} file") for suffix, number in suffixes.most_common(3))
    if any(map(is_note, names)):
        return f"found {found}, and in an Obsidian vault only .md files are notes"
    return f"found {found}, and mindnet reads only Markdown"
