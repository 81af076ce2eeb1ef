"""One state of a vault, such as the disk now or a commit: its settings, notes, records and links."""

from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindnet.index.index import Index
from mindnet.index.parsing import Progress
from mindnet.index.store import Store, cache_file
from mindnet.sources.disk import Disk
from mindnet.sources.source import Source
from mindnet.sources.vault_root import Root
from mindnet.vault.config.load_config import Setup
from mindnet.vault.links.file_name_lookup import NameChange, open_names
from mindnet.vault.links.github_paths import Probes
from mindnet.vault.links.vault_links import VaultLinks
from mindnet.vault.notes import VaultNotes
from mindnet.vault.plugins.other_apps import notices_about_other_apps
from mindnet.vault.records.dot_folders import VaultListing
from mindnet.vault.records.loader import RecordLoader, Records
from mindnet.vault.records.logs import Logs

if TYPE_CHECKING:
    from mindnet.vault.links.generated_sites import NoteRenderer


class VaultFingerprint(NamedTuple):
    """A summary of one vault state, which `VaultState.changed_since` compares with a later state."""

    # The content id of each note.
    notes: dict[str, bytes]
    attachments: frozenset[str]
    probes: Probes
    renderers: dict[str, "NoteRenderer"]


def open_vault(
    root: Root,
    codes: Callable[[], Collection[str]],
    *,
    dictionary: Path | None,
    cache: bool,
    progress: Progress | None,
    source: Source | None = None,
) -> "VaultState":
    """Opens a vault: loads its configuration, and indexes the notes on disk or in `source`.

    `codes` returns all finding codes, against which the settings are checked.
    """
    store = Store(cache_file(root.path) if cache and not source else None)
    source = source or Disk(root.path)
    setup = Setup(source, codes, dictionary, store)
    files = VaultListing(source, setup, store)
    stamps, attachments = files.listing.stamps, files.listing.attachments
    index = Index(source, stamps, store, progress)
    notes = VaultNotes(source, setup, index, open_names(index, attachments))
    return VaultState(root.reason, files, notes)


class VaultState:
    """A vault at one point in time, and the entry point to its settings, notes, records and links.

    Each part is built on those before it: `setup`, `notes`, `record_loader`, `logs`, `discourse`, `links`.
    """

    def __init__(self, root_reason: str, files: VaultListing, notes: VaultNotes) -> None:
        self._files, self.notes = files, notes
        self.source, self.setup, self.index, self.names = notes.source, notes.setup, notes.index, notes.names
        self.root, self.root_reason = self.source.root, root_reason
        self.notices = (*self.setup.notices, *files.listing.notices, *notices_about_other_apps(notes))
        self.record_loader = RecordLoader(notes)
        self.logs = Logs(notes, self.record_loader)
        self.discourse = None
        if self.setup.discourse_plugin:
            from mindnet.vault.plugins.discourse_graph import Discourse

            self.discourse = Discourse(self.setup.discourse_plugin, notes)
        self.links = VaultLinks(notes, self.record_loader, self.logs, self.discourse)
        # Short names for what nearly every caller needs.
        self.settings, self.dictionary = self.setup.settings, self.setup.dictionary
        self.resolver, self.attachments = self.names.resolver, self.names.attachments
        self.has_note, self.is_excluded = notes.__contains__, notes.is_excluded
        # The rules ask for the same note many times in a row.
        self.note = lru_cache(maxsize=8)(self.logs.note)
        self.record, self.file_of = self.record_loader.get, self.source.file_of

    @property
    def records(self) -> Records:
        """All decision records. They are loaded on first use."""
        return self.record_loader.load()

    @property
    def logs_in_dot_folders(self) -> list[str]:
        """The paths in dot folders that are named like a decision log, whether or not their content makes them one."""
        return [path for paths in self._files.named_like_logs.values() for path in paths]

    def is_discourse_node(self, path: str) -> bool:
        return self.discourse is not None and self.discourse.has_node(self.note(path))

    def next_state(self, source: Source, setup: Setup, changed: Collection[str] | None = None) -> "VaultState":
        """Returns a new state for the files in `source`, reusing this one's work where it can.

        `changed`, if given, must list every file that differs.
        """
        files = VaultListing(source, setup, self.index.store, changed, self._files)
        new, old = files.listing, self._files.listing
        # A source that had to look at every file again has a new list of attachments.
        only_edits = (
            changed is not None
            and new.attachments is old.attachments
            and all(path in old.stamps and path in new.stamps for path in changed)
        )
        index = self.index.next_state(source, new.stamps, changed, only_changed=only_edits)
        change, names = NameChange(set(), set()), self.names
        if not only_edits and (new.attachments != old.attachments or new.stamps.keys() != old.stamps.keys()):
            change = NameChange(new.stamps.keys() - old.stamps.keys(), old.stamps.keys() - new.stamps.keys())
            names = names.next_state(index.paths, new.attachments, change)
        names.resolver.forget()
        after = VaultState(self.root_reason, files, VaultNotes(source, setup, index, names))
        after.notes.reuse(self.notes, change)
        after.record_loader.reuse(self.record_loader, change, changed if only_edits else None)
        after.logs.reuse(self.logs, change)
        return after

    def detach(self) -> None:
        """Loads the records, the logs and the index, so that later changes on disk cannot affect this state."""
        self.record_loader.load()
        for path in self.logs.candidates:
            self.logs.get(path)
        self.index.detach()

    def compute_identity(self) -> bytes:
        """Returns a key for all that affects every note's findings: configuration, collections and plugin relations.

        If it changes, all cached findings are stale. Computing it loads the records.
        """
        records = self.record_loader.load()
        own = ascii(list(filter(self.setup.is_own_repository, records.cited_repositories))).encode()
        return self.setup.identity + records.identity + own + (self.discourse.identity if self.discourse else b"")

    @property
    def fingerprint(self) -> VaultFingerprint:
        return VaultFingerprint(self.index.ids, self.attachments, self.links.github_paths.probes, self.links.renderers)

    def changed_since(self, earlier: VaultFingerprint) -> set[str]:
        """Returns the files that were added, removed or edited since `earlier`, and the notes whose links are affected.

        A link is affected if its target outside the vault's files has appeared or gone, or its note's site generator
        has. These lookups on disk are repeated here, so that `fingerprint` has them for the next comparison.
        """
        edited = self.index.changed_since(earlier.notes)
        if self.attachments is not earlier.attachments:
            edited |= self.attachments ^ earlier.attachments
        affected = self.links.github_paths.probe_again(earlier.probes, but=edited)
        if earlier.renderers:
            affected |= self.links.sites.ask_again(earlier.renderers, but=edited)
        return edited | affected
