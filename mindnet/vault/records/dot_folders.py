"""Finds collections of records and decision logs in dot folders. No other file in a dot folder belongs to the vault."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Literal, TypeAlias

from mindnet.index.index import Index
from mindnet.index.store import Store
from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import nfc
from mindnet.model.note import is_note
from mindnet.records.file_names import numbered_notes, record_name
from mindnet.records.log_model import has_log_name
from mindnet.records.model import RecordName
from mindnet.sources.source import Listing, Source, Stamp, content_id, read_or_none
from mindnet.vault.config.load_config import Setup
from mindnet.vault.notes import text_or_empty
from mindnet.vault.records.loader import paths_in

if TYPE_CHECKING:
    from mindnet.vault.records.parsed_records import RecordCache

# Folders of version control, installed packages and editors' settings, and those that hold copies or discarded notes.
_NEVER_SEARCHED = lazy_pattern(
    r"^\.(?:git|hg|jj|svn|bzr|tox|nox|direnv|pixi|sync|obsidian.*)$|^node_modules$"
    r"|trash|versions|history|backup|snapshot|worktree|cache|venv"
    r"|(?<![a-z])(?:archived?|bak|cop(?:y|ies)|deleted|drafts?|old|originals?|te?mp)(?![a-z])"
)
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
# Coding agents keep thousands of numbered notes in dot folders, so a folder is judged by this many of them.
_SAMPLE_SIZE = 40
_NO_FILES = Listing({}, [], [], [])

_Verdict: TypeAlias = Literal["collection", "too few records", "no records"]


class VaultListing:
    """Lists a vault's files in `listing`: the source's ordinary files, plus the records and logs in dot folders."""

    def __init__(
        self,
        source: Source,
        setup: Setup,
        store: Store,
        changed: Collection[str] | None = None,
        earlier: "VaultListing | None" = None,
    ) -> None:
        """Reuses the results of `earlier` where it can. `changed`, if given, must list every file changed since."""
        self._setup, self._outside = setup, source.listing(changed)
        self._sampler: _FolderSampler = earlier._sampler if earlier else _FolderSampler(store)
        # A source that had to look at every file again has a new list of attachments.
        if earlier and (setup is not earlier._setup or self._outside.attachments is not earlier._outside.attachments):
            earlier = None
        known = earlier._inside if earlier and changed is not None else {}
        # By the dot folder that was searched, or the folder that a setting names.
        self._inside: dict[str, Listing] = {}
        # The notes in each searched dot folder that are named like a log, whether or not they are one.
        self.named_like_logs: dict[str, list[str]] = {}
        named = [folder for folder in setup.records.named if is_in_dot_folder(folder)]
        searched = [] if setup.records.is_off else self._outside.dot_folders
        for folder in dict.fromkeys((*searched, *named)):
            if earlier and folder in known and not any(path.startswith(f"{folder}/") for path in changed or ()):
                self._inside[folder] = known[folder]
                self.named_like_logs[folder] = earlier.named_like_logs.get(folder, [])
            elif folder not in named:
                judge = partial(self._sampler.judge, source, setup)
                found = _collections_in(source, folder, judge) if setup.records.recognizes else _NO_FILES
                candidates = self.named_like_logs[folder] = _named_like_logs(source, folder)
                logs = _logs_among(source, folder, candidates, setup, store) if candidates else {}
                self._inside[folder] = found._replace(stamps=found.stamps | logs)
            elif ".git" not in folder.split("/"):
                self._inside[folder] = source.listing_in(folder)
        self.listing: Listing = self._merge(earlier if known else None, changed or ())

    def _merge(self, earlier: "VaultListing | None", changed: Collection[str]) -> Listing:
        parts = [part for part in self._inside.values() if part.stamps or part.attachments or part.notices]
        self._stamps: dict[str, Stamp] = {path: stamp for part in parts for path, stamp in part.stamps.items()}
        if not parts:
            return self._outside
        attachments = sorted(set(self._outside.attachments).union(*(part.attachments for part in parts)))
        if earlier and self._stamps.keys() == earlier._stamps.keys() and attachments == earlier.listing.attachments:
            # The index will read only the changed notes, so it must not learn a newer stamp of any other.
            self._stamps = earlier._stamps | {path: self._stamps[path] for path in changed if path in self._stamps}
            attachments = earlier.listing.attachments
        notices = sorted(set(self._outside.notices).union(*(part.notices for part in parts)))
        return Listing(self._outside.stamps | self._stamps, attachments, notices, self._outside.dot_folders)


def is_in_dot_folder(path: str) -> bool:
    """Whether any part of the path, including the last, starts with a dot."""
    return "/." in f"/{path}"


def _collections_in(source: Source, dot_folder: str, judge: Callable[[str, dict[str, Stamp]], _Verdict]) -> Listing:
    """Lists the files of the dot folder if it is a collection, or else of its sub-folders that are."""
    candidates = [folder for folder in _folders_to_search(source, dot_folder) if _has_numbered_names(source, folder)]
    if not candidates:
        return _NO_FILES
    listing = source.listing_in(dot_folder)
    paths = sorted(listing.stamps)
    stamps = {
        folder: {path: listing.stamps[path] for path in paths_in(folder, paths)} for folder in map(nfc, candidates)
    }
    # Starting git is slow, and its answer cannot matter where no note looks like a record.
    if all(len(notes) <= _SAMPLE_SIZE and judge(folder, notes) == "no records" for folder, notes in stamps.items()):
        return _NO_FILES
    ignored = source.ignored_in(dot_folder, [*paths, *listing.attachments])
    # What the paths of the admitted files start with.
    admitted: tuple[str, ...] = ()
    for folder, notes in stamps.items():
        kept = {path: stamp for path, stamp in notes.items() if path not in ignored}
        if not folder.startswith(admitted) and judge(folder, kept) == "collection":
            admitted += (f"{folder}/",)
    return Listing(
        {path: stamp for path, stamp in listing.stamps.items() if path.startswith(admitted) and path not in ignored},
        [path for path in listing.attachments if path.startswith(admitted) and path not in ignored],
        [notice for notice in listing.notices if any(f'"{prefix}' in notice for prefix in admitted)],
        [],
    )


def _named_like_logs(source: Source, dot_folder: str) -> list[str]:
    """Returns the notes in the dot folder and its direct sub-folders that are named like a log. It opens no file."""
    paths = (
        f"{folder}/{name}" for folder in _folders_to_search(source, dot_folder) for name in source.names_in(folder)
    )
    return [nfc(path) for path in paths if has_log_name(path) and is_note(path)]


def _logs_among(source: Source, dot_folder: str, candidates: list[str], setup: Setup, store: Store) -> dict[str, Stamp]:
    """Returns the stamps of the decision logs in a dot folder, except those that git ignores."""
    stamps = source.listing_in(dot_folder).stamps
    logs = [path for path in candidates if path in stamps and _is_log(source, path, setup, store)]
    ignored = source.ignored_in(dot_folder, logs) if logs else ()
    return {path: stamps[path] for path in logs if path not in ignored}


def _is_log(source: Source, path: str, setup: Setup, store: Store) -> bool:
    if (data := read_or_none(source, path)) is None:
        # It becomes a note of the vault, so that a finding says why it was not read.
        return True

    def has_entries() -> bool:
        from mindnet.notes.reader import read_note
        from mindnet.records.log_reader import has_entries

        return has_entries(text_or_empty(data), read_note(data).on_github(), setup.records.words())

    return store.remember(f"is log {path!a}".encode(), (content_id(data), setup.records.made_from), has_entries)


def _folders_to_search(source: Source, dot_folder: str) -> Iterator[str]:
    """Yields the dot folder and its direct sub-folders, except those that are never searched."""
    if _may_be_searched(source, dot_folder):
        yield dot_folder
        inside = (f"{dot_folder}/{name}" for name in source.names_in(dot_folder) if name[0] != ".")
        yield from (path for path in inside if source.is_folder(path) and _may_be_searched(source, path))


def _may_be_searched(source: Source, folder: str) -> bool:
    if _NEVER_SEARCHED.search(folder.rpartition("/")[2].lower()):
        return False
    marks = (f"{folder}/{name}" for name in _MARKS_OF_AN_ENVIRONMENT)
    return not any(source.is_file(mark) or source.is_folder(mark) for mark in marks)


def _has_numbered_names(source: Source, folder: str) -> bool:
    """Whether a note in the folder, or in a folder directly in it, is named like a record. It opens no file."""
    for name in source.names_in(folder):
        path = f"{folder}/{name}"
        paths = [path] if is_note(name) else [f"{path}/{inner}" for inner in source.names_in(path)]
        if name[0] != "." and any(is_note(path) and record_name(path) for path in paths):
            return True
    return False


class _FolderSampler:
    """Decides from a sample of its notes whether a folder inside a dot folder is a collection of records."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # Each folder's last sample, so that an edit of one note does not parse them all again.
        self._samples: dict[str, tuple[Index, RecordCache]] = {}

    def judge(self, source: Source, setup: Setup, folder: str, stamps: dict[str, Stamp]) -> _Verdict:
        """Returns whether the folder is a "collection", has "too few records" or has "no records". This is cached.

        `stamps` has the file stamp of each of its notes, sorted by path.
        """

        def by_content() -> _Verdict:
            paths, numbered = _sample([path for path in stamps if path not in setup.exclusions])
            if not numbered:
                return "no records"
            contents = [(path, (data := read_or_none(source, path)) and content_id(data)) for path in numbered]
            search = partial(self._search, source, setup, folder, paths, numbered)
            return self._store.remember(b"sample of " + key, (setup.identity, contents, paths), search)

        # A small folder may be judged twice, with and without the notes that git ignores.
        key = f"{folder!a} {min(len(stamps), _SAMPLE_SIZE)}".encode()
        if None in stamps.values():
            return by_content()
        return self._store.remember(b"stamps of " + key, (setup.identity, stamps), by_content)

    def _search(
        self, source: Source, setup: Setup, folder: str, paths: list[str], numbered: dict[str, RecordName]
    ) -> _Verdict:
        from mindnet.vault.records.find_collections import CollectionFinder
        from mindnet.vault.records.parsed_records import ParsedRecords

        earlier, known = self._samples.get(folder) or (Index(source, {}, Store(None), None), None)
        # Of the other notes, only the names matter.
        index = earlier.next_state(source, dict.fromkeys(numbered), None, only_changed=False)
        parsed_records = ParsedRecords(source, index, setup.records, known)
        finder = CollectionFinder(paths, numbered, setup.records, lambda _: False, parsed_records)
        self._samples[folder] = index, parsed_records.cache
        if any(is_in_dot_folder(found) and f"{folder}/".startswith(f"{found}/") for found in finder.folders):
            return "collection"
        return "too few records" if finder.has_lookalikes else "no records"


def _sample(paths: list[str]) -> tuple[list[str], dict[str, RecordName]]:
    """Returns an evenly spread sample of the paths, and the parsed names of the numbered ones among them.

    Numbered and other notes keep roughly their proportion.
    """
    if not (numbered := numbered_notes(paths)):
        return [], {}
    others = [path for path in paths if path not in numbered]
    step = ceil(len(numbered) / _SAMPLE_SIZE)
    chosen = dict(list(numbered.items())[::step])
    # Once they far outnumber the numbered notes, more of them change nothing.
    others = others[:: max(step, ceil(len(others) / (3 * _SAMPLE_SIZE)))]
    return sorted([*chosen, *others]), chosen
