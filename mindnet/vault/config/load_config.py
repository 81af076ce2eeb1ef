"""Loads a vault's whole configuration: settings, dictionary, exclusions and plugin data."""

from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mindnet.dictionary.file_names import FILE_NAMES, NOTE_TEMPLATE, VAULT_FOLDERS, FoundFiles
from mindnet.dictionary.profile_selection import resolve_profile
from mindnet.index.store import Store, digest
from mindnet.model.dictionary import Dictionary
from mindnet.model.errors import MindnetError
from mindnet.model.names import nfc
from mindnet.model.note import is_note
from mindnet.model.settings import SETTINGS_FILE, Settings
from mindnet.sources.obsidian_config import Obsidian
from mindnet.sources.source import Source, read_configuration, without_crlf
from mindnet.sources.unsaved_buffers import Overlay
from mindnet.sources.vault_root import repository_of
from mindnet.text.decoding import Unreadable
from mindnet.vault.config.dictionary_files import find_files
from mindnet.vault.config.exclusions import Exclusions
from mindnet.vault.records.configuration import RecordSetup

if TYPE_CHECKING:
    from mindnet.vault.plugins.discourse_files import DiscoursePlugin

# The id of the released Discourse Graphs plugin, and that of a build from its source.
_DISCOURSE_IDS = ("discourse-graphs", "@discourse-graph/obsidian")
T = TypeVar("T")


def parse_settings(texts: dict[str, str], codes: Collection[str]) -> Settings:
    from mindnet.vault.config.settings import read_settings

    return read_settings(texts, codes)


def parse_dictionary(files: FoundFiles) -> Dictionary:
    from mindnet.dictionary.build_dictionary import assemble

    return assemble(files)


def settings_texts(source: Source, obsidian: Obsidian) -> dict[str, str]:
    plugins = f"{obsidian.folder}/plugins"
    files = [
        SETTINGS_FILE,
        *(f"{plugins}/{name}/data.json" for name in source.names_in(plugins) if "mindnet" in name.lower()),
    ]
    return {file: read_configuration(source, file) for file in files if source.is_file(file) or source.is_folder(file)}


class _LoggingSource(Overlay):
    """Wraps a source and records each read and existence check, to learn which files the configuration depends on.

    `names_in` is not recorded, or every new note would count as a change.
    """

    def __init__(self, source: Source) -> None:
        super().__init__(source, {})
        # The result of each call, by the method's name and the path.
        self.answers: dict[tuple[str, str], object] = {}

    def read(self, path: str) -> bytes:
        try:
            data = super().read(path)
        except Unreadable as problem:
            self._log("read", path, str(problem))
            raise
        self._log("read", path, digest(without_crlf(data)))
        return data

    def is_file(self, path: str) -> bool:
        return self._log("is_file", path, super().is_file(path))

    def is_folder(self, path: str) -> bool:
        return self._log("is_folder", path, super().is_folder(path))

    def _log(self, kind: str, path: str, answer: T) -> T:
        self.answers[kind, path] = answer
        return answer


class Setup:
    """Loads and holds a vault's configuration: settings, dictionary, exclusions, record folders and plugin data.

    `identity` is a hash of every file that was read. If it changes, all cached findings are stale.
    """

    def __init__(
        self, source: Source, codes: Callable[[], Collection[str]], dictionary_folder: Path | None, store: Store
    ) -> None:
        self._codes, self._dictionary_folder, self._store = codes, dictionary_folder, store
        logged = _LoggingSource(source)
        obsidian = Obsidian(logged)
        texts = settings_texts(logged, obsidian)
        self.settings = store.remember(b"settings", texts, lambda: parse_settings(texts, codes()))
        files = find_files(logged, self.settings, dictionary_folder)
        files_digest = digest(ascii(files).encode())
        self.dictionary = store.remember(b"dictionary", files_digest, lambda: parse_dictionary(files))
        own_files = {f"{folder}/{name}" for folder in VAULT_FOLDERS for name in (*FILE_NAMES.values(), NOTE_TEMPLATE)}
        own_files |= {file.name for file in files.chosen.values()}
        own_files.add(nfc(self.settings.note_template_path or "").replace("\\", "/").lstrip("/"))
        self.exclusions = Exclusions(obsidian, self.settings.exclude, own_files)
        # Whether Markdown links are read as GitHub reads them.
        self.is_github = (self.settings.link_style or ("obsidian" if obsidian.exists else "github")) == "github"
        self.repository = repository_of(source.root)
        self._top = self.repository or source.root
        # A bare folder of wikilinks is most likely a copy of an Obsidian vault, where a slug names nothing.
        self.has_slugs_in_wikilinks = self.is_github and bool(
            self.settings.link_style or self.repository or logged.is_folder(".foam")
        )
        self.records = RecordSetup(logged, self.settings, dictionary_folder, store)
        # Synonyms of the inactive statuses. They apply to records, and to notes of one of the `slot_types`.
        self.inactive_synonyms = {
            word: meaning
            for word, meaning in self.records.status_meanings.items()
            if meaning in self.settings.inactive_statuses and word not in self.settings.final_statuses
        }
        slots = (slot for template in self.dictionary.templates for slot in template.slots)
        self.slot_types = frozenset(name for slot in slots for name in slot.node_types)
        self.type_rules = self.settings.node_types
        self.discourse_plugin: DiscoursePlugin | None = None
        self.discourse_problem: str | None = None
        plugin_files = (f"{obsidian.folder}/plugins/{name}/data.json" for name in _DISCOURSE_IDS)
        if obsidian.exists and (plugin_file := next(filter(logged.is_file, plugin_files), None)):
            self._read_discourse(logged, plugin_file, obsidian.notices)
        self.notices = (*self.settings.notices, *self.dictionary.notices, *obsidian.notices, *self.exclusions.notices)
        self.notices += tuple(self.records.notices)
        self._asked_about = {path for _, path in logged.answers}
        # Adding or removing a note can create or remove one of these folders.
        self._folders = tuple(f"{path}/" for kind, path in logged.answers if kind == "is_folder")
        found = sorted((question, answer) for question, answer in logged.answers.items() if answer)
        self.identity = digest(ascii((found, files_digest, self.repository, self.records.made_from)).encode())

    def _read_discourse(self, source: Source, file: str, notices: list[str]) -> None:
        from mindnet.vault.plugins.discourse_files import read_plugin
        from mindnet.vault.plugins.discourse_graph import type_rules

        try:
            self.discourse_plugin = read_plugin(source, file, notices)
            self.type_rules += type_rules(self.discourse_plugin, self.settings.node_types)
        except MindnetError as problem:
            # With its types and without its relations, every claim would seem ungrounded.
            self.discourse_problem = str(problem)
            notices.append(f"{problem} Until that is mended, nothing of Discourse Graphs is read.")

    def is_own_repository(self, name: str) -> bool:
        """Whether "owner/name" is this vault's repository, judging by its git remotes or else its folder's name.

        "owner/" stands for any repository of that owner.
        """
        if name.endswith("/"):
            return not self._remotes or any(remote.startswith(name) for remote in self._remotes)
        return name in self._remotes if self._remotes else name.partition("/")[2] == self._top.name.lower()

    @cached_property
    def _remotes(self) -> frozenset[str]:
        from mindnet.sources.git.repository import remote_names

        return remote_names(self.repository) if self.repository else frozenset()

    def may_depend_on(self, path: str) -> bool:
        """Whether a change of this file could change the configuration."""
        return not is_note(path) or path in self._asked_about or path.startswith(self._folders)

    def read_again(self, source: Source) -> "Setup":
        return Setup(source, self._codes, self._dictionary_folder, self._store)

    def read_to_compare(self, source: Source, profile: str | None) -> "Setup":
        """Loads the configuration of another state of the vault, which is to be compared with this one.

        Raises `MindnetError` if `profile` is invalid there or the Discourse Graphs files are broken, since the
        comparison would then show changes that no note has.
        """
        setup = self.read_again(source)
        resolve_profile(setup.dictionary, setup.settings, profile)
        if setup.discourse_problem and self.discourse_plugin:
            raise MindnetError(setup.discourse_problem)
        return setup
