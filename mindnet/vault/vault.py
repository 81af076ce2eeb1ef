"""One state of a vault: its settings, dictionary and notes."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mindnet.index.index import Index
from mindnet.index.parsing import UNNAMED_FOLDER, Mention, Progress
from mindnet.index.store import Store, cache_file
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import as_name, path_key, undecorated
from mindnet.model.note import Dialect, Link, Note, note_name
from mindnet.records.file_names import may_be_numbered, page_routes
from mindnet.sources.disk import Disk
from mindnet.sources.source import Source
from mindnet.sources.vault_root import Root
from mindnet.vault.config.setup import Setup
from mindnet.vault.links.anchors import Anchors
from mindnet.vault.links.file_names import README, FileNames
from mindnet.vault.links.generated_sites import INDEX_PAGE, NoteRenderer, Sites, is_filled_in_later, is_page_address
from mindnet.vault.links.github_paths import GitHubPaths, Probes
from mindnet.vault.links.resolver import Resolution
from mindnet.vault.plugins.discourse_files import WITHOUT_SETTINGS
from mindnet.vault.plugins.discourse_graph import Discourse
from mindnet.vault.plugins.other_apps import notices_about_other_apps
from mindnet.vault.records.catalogue import Record, Records
from mindnet.vault.records.dot_folders import VaultListing
from mindnet.vault.records.find_collections import CollectionFinder, may_await_number
from mindnet.vault.records.parsed_records import ParsedRecords, RecordCache
from mindnet.vault.records.recognition import folders_around

_NEED_A_KNOWN_WORD = ("list", "alias")
# VitePress, GitLab and others put a table of contents in the place of such a wikilink.
_TABLES_OF_CONTENTS = ("toc", "_toc_")


class Contents(NamedTuple):
    # Each note with the id of its content.
    notes: dict[str, bytes]
    attachments: frozenset[str]
    probes: Probes
    renderers: dict[str, NoteRenderer]


def open_vault(
    root: Root,
    codes: Collection[str],
    *,
    dictionary: Path | None,
    cache: bool,
    progress: Progress | None,
    source: Source | None = None,
) -> "Vault":
    disk, store = source or Disk(root.path), Store(cache_file(root.path) if cache and not source else None)
    setup = Setup(disk, codes, dictionary, store)
    files = VaultListing(disk, setup, store)
    stamps, attachments = files.listing.stamps, files.listing.attachments
    return Vault(root.reason, disk, setup, files, Index(disk, stamps, store, progress), FileNames(stamps, attachments))


class Vault:
    def __init__(
        self, root_reason: str, source: Source, setup: Setup, files: VaultListing, index: Index, names: FileNames
    ) -> None:
        listing = files.listing
        self.root, self.root_reason, self.source = source.root, root_reason, source
        self.setup, self.index, self.names = setup, index, names
        self.settings, self.dictionary, self.exclusions = setup.settings, setup.dictionary, setup.exclusions
        self.resolver, self.attachments = names.resolver, names.attachments
        self.notices = (*setup.notices, *listing.notices, *notices_about_other_apps(source, names, setup))
        if not (setup.discourse_plugin or setup.discourse_problem) and index.mentioning("discourse", ""):
            self.notices += (WITHOUT_SETTINGS,)
        self.github_paths = GitHubPaths(source, setup.repository, listing.stamps, names)
        self.sites = Sites(source, setup.repository, names.resolver)
        self._files, self._listing = files, listing
        self._has_wikilinks: dict[str, bool] = {}
        self._anchors: dict[str, Anchors] = {}
        self._known_records: RecordCache | None = None

    def following(self, source: Source, setup: Setup, changed: Collection[str] | None = None) -> "Vault":
        """Another state of this vault. `changed` promises that no other file differs."""
        files = VaultListing(source, setup, self.index.store, changed, self._files)
        listing, old = files.listing, self._listing
        # A source that had to look at every file again has a new list of attachments.
        only_edits = (
            changed is not None
            and listing.attachments is old.attachments
            and all(path in old.stamps and path in listing.stamps for path in changed)
        )
        index = self.index.following(source, listing.stamps, changed, only_told=only_edits)
        has_same_names = only_edits or (
            listing.attachments == old.attachments and listing.stamps.keys() == old.stamps.keys()
        )
        names = self.names if has_same_names else FileNames(listing.stamps, listing.attachments)
        names.resolver.forget()
        after = Vault(self.root_reason, source, setup, files, index, names)
        after._known_records = self._known_records
        if only_edits and setup is self.setup and after._system == self._system and self._keeps_records(changed or ()):
            after.records = self.records
        is_alike = has_same_names and after.identity == self.identity and after._system == self._system
        if is_alike and "included_paths" in vars(self):
            after.included_paths = self.included_paths
        return after

    def detach(self) -> None:
        """Takes into memory all that would otherwise be read later, when the files may have changed."""
        _ = self.records
        self.index.detach()

    @property
    def identity(self) -> bytes:
        """Of all that bears on every note at once. No finding outlives a change of it."""
        own = ascii(list(filter(self.setup.is_own_repository, self.records.cited_repositories))).encode()
        return self.setup.identity + self.records.identity + own + (self.discourse.identity if self.discourse else b"")

    @cached_property
    def records(self) -> Records:
        setup, numbered = self.setup.records, self.names.numbered(self.index)
        if not setup.named and not (numbered and setup.recognises):
            return Records([])
        readings = ParsedRecords(self.source, self.index, self._note_on_github, setup, self._known_records)
        records = Records(CollectionFinder(self.paths, numbered, setup, self.is_excluded, readings).collections())
        readings.save()
        self._known_records = readings.known
        return records

    def record(self, path: str) -> Record | None:
        """None for a note that is no decision record."""
        if "records" in vars(self) or self.setup.records.named or may_be_numbered(path) or may_await_number(path):
            return self.records.by_path.get(path)
        return None

    def records_linking_to(self, path: str) -> set[str]:
        """Those that may, with a link that claims no type."""
        has_none = "records" in vars(self) and not self.records.by_path
        return set() if has_none else set(filter(self.record, self.mentioning("plain", path)))

    def _note_on_github(self, path: str) -> Note:
        """Readings are kept by content, so they cannot depend on the vault's style."""
        return self.index.note(path).on_github()

    def _keeps_records(self, edited: Collection[str]) -> bool:
        numbered = self.names.numbered(self.index)
        folders = {collection.folder for collection in self.records.collections}
        return all(path not in numbered and folders.isdisjoint(folders_around(path)) for path in edited)

    def is_discourse_node(self, path: str) -> bool:
        return self.discourse is not None and self.discourse.has_node(self.note(path))

    @cached_property
    def discourse(self) -> Discourse | None:
        """None without the Discourse Graphs plugin."""
        if (plugin := self.setup.discourse_plugin) is None:
            return None
        nodes = (path for path in sorted(self.mentioning("discourse", "")) if not self.is_excluded(path))
        return Discourse(plugin, self.dictionary.vocabulary, {path: self.note(path) for path in nodes})

    @property
    def contents(self) -> Contents:
        return Contents(self.index.ids, self.attachments, self.github_paths.probes, self.sites.renderers)

    def differing(self, earlier: Contents) -> set[str]:
        """The files that came, went or were edited, and the notes with a link to anything else that came or went.

        This state takes over the other notes' probes, so that what is kept for them can be checked again later.
        """
        edited = self.index.differing(earlier.notes)
        if self.attachments is not earlier.attachments:
            edited |= self.attachments ^ earlier.attachments
        probed = self.github_paths.probe_again(earlier.probes, but=edited)
        return edited | probed | self.sites.ask_again(earlier.renderers, but=edited)

    @property
    def paths(self) -> list[str]:
        """Every note, excluded ones too, in order."""
        return self.names.paths

    @cached_property
    def included_paths(self) -> list[str]:
        return [path for path in self.paths if not self.is_excluded(path)]

    @cached_property
    def _system(self) -> frozenset[str]:
        return frozenset(self.mentioning("system", ""))

    def has_note(self, path: str) -> bool:
        return path in self._listing.stamps

    def note(self, path: str) -> Note:
        """With its links in the vault's style."""
        return self.in_style(self.index.note(path))

    def in_style(self, note: Note) -> Note:
        return note.on_github() if self.setup.is_github else note

    def has_wikilinks(self, path: str) -> bool:
        if path not in self._has_wikilinks:
            self._has_wikilinks[path] = any(link.form == "wikilink" for link in self.note(path).links)
        return self._has_wikilinks[path]

    def file_of(self, path: str) -> Path:
        return self.source.file_of(path)

    def is_excluded(self, path: str) -> bool:
        return path in self._system or path in self.exclusions

    def mentioning(self, kind: Mention, name: str) -> list[str]:
        """A link to a folder mentions the folder's README or index, and one to a record's page the record."""
        found = self.index.mentioning(kind, name)
        if kind not in ("typed", "plain") or not self.setup.is_github:
            return found
        folder, _, file = name.rpartition("/")
        others = page_routes(name) - {note_name(name)} if may_be_numbered(name) else set()
        if path_key(note_name(file)) in (README, INDEX_PAGE):
            others |= {folder or self.root.name, UNNAMED_FOLDER}
        return list(set(found).union(*(self.index.mentioning(kind, other) for other in others))) if others else found

    def may_link_to(self, path: str) -> set[str]:
        return {*self.mentioning("typed", path), *self.mentioning("plain", path)}

    def links(self, path: str) -> list[ResolvedLink]:
        return [self.resolve(path, link) for link in self.note(path).links]

    def links_to(self, path: str) -> list[ResolvedLink]:
        """From other notes that are not excluded, in file and document order."""
        sources = self.may_link_to(path) - {path}
        return [
            self.resolve(source, link)
            for source in sorted(sources)
            if not self.is_excluded(source)
            for link in self.note(source).links
            if self.locate(source, link).path == path
        ]

    def resolve(self, path: str, link: Link) -> ResolvedLink:
        edge_type, spelled, dialect = self._type_of(link) if link.type_labels else (None, None, None)
        # A list item that Juggl would take for a supersession may say that it holds only in part.
        relation = record.relation_at(link) if dialect in (None, "list") and (record := self.record(path)) else None
        if relation and (dialect is None or relation.is_partial):
            edge_type, spelled, dialect = (
                self.dictionary.vocabulary.canonical(relation.type),
                relation.spelled,
                "record",
            )
        target, rivals = self.locate(path, link)
        unlisted = self.github_paths.unlisted(path, link) if target is None and self.is_url(link) else None
        if not (target or unlisted or edge_type) and self._may_be_generated(path, link):
            unlisted = link.path
        if dialect == "property" and self.discourse and edge_type in self.discourse.plugin.relation_types:
            there = self.note(target) if target and self.has_note(target) else None
            edge_type = self.discourse.type_of_property(edge_type, self.note(path), there)
            spelled, dialect = (edge_type, dialect) if edge_type else (None, None)
        section = found = None
        if link.subpath and target and self.has_note(target):
            section = self._section_of(path, link, target)
            is_unknown = section is None and self.anchors(target).may_be_drawn(link.subpath)
            found = None if is_unknown else section is not None
        return ResolvedLink(path, link, edge_type, spelled, dialect, target, section, rivals, found, unlisted)

    def locate(self, path: str, link: Link) -> Resolution:
        """The file that a link in the note at `path` leads to. A page that is built from a note stands for the note."""
        found = self._locate(path, link)
        if found.path is None and link.path.endswith(".html") and (self.is_url(link) or self.record(path)):
            pages = (link.path.removesuffix(".html") + suffix for suffix in self.names.suffixes)
            notes = (self._locate(path, link._replace(path=page, fallback=None)) for page in pages)
            found = next((note for note in notes if note.path), Resolution(None))
        if found.path or not self.is_url(link) or self.github_paths.unlisted(path, link):
            return found
        if (record := self.record(path)) and (there := record.collection.at_route(link.path, path)):
            return Resolution(there.path)
        return Resolution(self.sites.file_served_at(link.path, path))

    def _may_be_generated(self, path: str, link: Link) -> bool:
        """For a link that leads to no file: whether it may still work once the note is rendered."""
        if not self.is_url(link):
            return self.setup.is_github and path_key(link.path) in _TABLES_OF_CONTENTS
        if is_filled_in_later(link.path):
            return True
        if (record := self.record(path)) and record.collection.name_in_link(link, path):
            return False
        return is_page_address(link.path) and self.sites.renderer_of(path).site is not None

    def _locate(self, path: str, link: Link) -> Resolution:
        return self.github_paths.locate(path, link) if self.is_url(link) else self.resolver.resolve(link.path, path)

    def is_url(self, link: Link) -> bool:
        """Whether the link is first tried as GitHub reads it."""
        return link.form != "wikilink" and self.setup.is_github

    def find_section(self, path: str, subpath: str) -> int | None:
        """As a wikilink names it."""
        anchors = self.anchors(path)
        section = anchors.find(subpath)
        return anchors.find_fragment(subpath) if section is None and self.setup.has_slugs_in_wikilinks else section

    def anchors(self, path: str) -> Anchors:
        if path not in self._anchors:
            self._anchors[path] = Anchors(self.note(path))
        return self._anchors[path]

    def _section_of(self, path: str, link: Link, target: str) -> int | None:
        if not self.is_url(link):
            return self.find_section(target, link.subpath)
        anchors = self.anchors(target)
        section = anchors.find_fragment(link.subpath)
        if section is None:
            section = anchors.find(link.in_obsidian.subpath or link.subpath)
        if section is None and self.sites.renderer_of(path).site is not None:
            return anchors.find_loosely(link.subpath)
        return section

    def _type_of(self, link: Link) -> tuple[str | None, str | None, Dialect | None]:
        """Its canonical name, its spelling and its dialect. A dictionary may hold a word with its decoration."""
        words = self.dictionary.vocabulary.words
        for dialect, spelled in link.type_labels:
            name = as_name(spelled)
            if name in words:
                return words[name], spelled, dialect
            if dialect not in _NEED_A_KNOWN_WORD:
                bare = as_name(undecorated(spelled))
                if bare == name or name in self.dictionary.template_types:
                    return name, spelled, dialect
                return words.get(bare, bare), undecorated(spelled), dialect
        return None, None, None
