"""Resolves each link in a vault to its file, its section and its edge type."""

from functools import cached_property
from typing import TYPE_CHECKING

from mindnet.model.cached_method import cached_method
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import as_name, path_key, undecorated
from mindnet.model.note import Dialect, Link
from mindnet.records.model import RecordRelation
from mindnet.vault.links.github_paths import GitHubPaths
from mindnet.vault.links.resolver import Resolution
from mindnet.vault.notes import VaultNotes
from mindnet.vault.records.loader import RecordLoader
from mindnet.vault.records.logs import Logs

if TYPE_CHECKING:
    from mindnet.vault.links.anchors import Anchors
    from mindnet.vault.links.generated_sites import NoteRenderer, Sites
    from mindnet.vault.plugins.discourse_graph import Discourse

# In these dialects, a word next to a link is an edge type only if the dictionary has it.
_NEED_A_KNOWN_WORD = ("list", "alias")
# VitePress, GitLab and others put a table of contents in the place of such a wikilink.
_TABLES_OF_CONTENTS = ("toc", "_toc_")


class VaultLinks:
    """Resolves links to their file, section and edge type, and lists a note's outgoing and incoming links."""

    def __init__(self, notes: VaultNotes, records: RecordLoader, logs: Logs, discourse: "Discourse | None") -> None:
        self._log, self._note = logs.get, logs.note
        self._notes, self._setup, self._record, self._discourse = notes, notes.setup, records.get, discourse
        self.github_paths = GitHubPaths(notes.source, notes.setup.repository, notes.index.ids, notes.names)
        # What `sites` has answered for each note so far.
        self.renderers: dict[str, NoteRenderer] = {}

    @cached_property
    def sites(self) -> "Sites":
        from mindnet.vault.links.generated_sites import Sites

        return Sites(self._notes.source, self._setup.repository, self._notes.names.resolver, self.renderers)

    def outgoing(self, path: str) -> list[ResolvedLink]:
        return [self.resolve(path, link) for link in self._note(path).links]

    def incoming(self, path: str) -> list[ResolvedLink]:
        """Returns the links to `path` from other notes that are not excluded, ordered by file and position."""
        return [
            self.resolve(source, link)
            for source in sorted(self._notes.may_link_to(path) - {path})
            if not self._notes.is_excluded(source)
            for link in self._note(source).links
            if self.locate(source, link).path == path
        ]

    def resolve(self, path: str, link: Link) -> ResolvedLink:
        """Returns the edge type, target file and target section of a link in the note at `path`."""
        notes, discourse = self._notes, self._discourse
        edge_type, spelled, dialect = self.type_of(link) if link.type_labels else (None, None, None)
        # A list item that Juggl would take for a supersession may say that it holds only in part.
        relation = self._linked_relations(path).get(link[:2]) if dialect in (None, "list") else None
        if relation and (dialect is None or relation.is_partial):
            edge_type = self._setup.dictionary.vocabulary.canonical(relation.type)
            spelled, dialect = relation.spelled, "record"
        target, rivals = self.locate(path, link)
        unlisted = self.github_paths.unlisted(path, link) if target is None and self.is_url(link) else None
        if not (target or unlisted or edge_type) and self._may_be_generated(path, link):
            unlisted = link.path
        if dialect == "property" and discourse and edge_type in discourse.plugin.relation_types:
            target_note = notes.get(target) if target and target in notes else None
            edge_type = discourse.type_of_property(edge_type, notes.get(path), target_note)
            spelled, dialect = (edge_type, dialect) if edge_type else (None, None)
        section = found = None
        if link.subpath and target and target in notes:
            section = self._section_of(path, link, target)
            is_unknown = section is None and self.anchors(target).may_be_drawn(link.subpath)
            found = None if is_unknown else section is not None
        return ResolvedLink(path, link, edge_type, spelled, dialect, target, section, rivals, found, unlisted)

    def locate(self, path: str, link: Link) -> Resolution:
        """Returns the file that a link in the note at `path` leads to. For a site's page, that is its source note."""
        found = self._locate(path, link)
        if found.path is None and link.path.endswith(".html") and (self.is_url(link) or self._record(path)):
            pages = (link.path.removesuffix(".html") + suffix for suffix in self._notes.names.suffixes)
            notes = (self._locate(path, link._replace(path=page, fallback=None)) for page in pages)
            found = next((note for note in notes if note.path), Resolution(None))
        if found.path or not self.is_url(link) or self.github_paths.unlisted(path, link):
            return found
        if (record := self._record(path)) and (target := record.collection.at_route(link.path, path)):
            return Resolution(target.path)
        return Resolution(self.sites.file_served_at(link.path, path))

    def is_url(self, link: Link) -> bool:
        """Whether the link is read as a relative URL, as on GitHub, before Obsidian's rules are tried."""
        return link.form != "wikilink" and self._setup.is_github

    @cached_method
    def has_wikilinks(self, path: str) -> bool:
        return any(link.form == "wikilink" for link in self._notes.get(path).links)

    def find_section(self, path: str, subpath: str) -> int | None:
        """Returns the number of the section that the wikilink `[[path#subpath]]` leads to."""
        anchors = self.anchors(path)
        section = anchors.find(subpath)
        return anchors.find_fragment(subpath) if section is None and self._setup.has_slugs_in_wikilinks else section

    @cached_method
    def anchors(self, path: str) -> "Anchors":
        from mindnet.vault.links.anchors import Anchors

        return Anchors(self._note(path))

    @cached_method
    def _linked_relations(self, path: str) -> dict[tuple[int, int], RecordRelation]:
        """Maps a link's line and column to the relation, such as "supersedes", that a record or log states with it."""
        record, log = self._record(path), self._log(path)
        decisions = [record.parsed] if record else log.entries if log else ()
        return {said.target[:2]: said for decision in decisions for said in decision.relations if said.target.link}

    def _locate(self, path: str, link: Link) -> Resolution:
        if self.is_url(link):
            return self.github_paths.locate(path, link)
        return self._notes.names.resolver.resolve(link.path, path)

    def _may_be_generated(self, path: str, link: Link) -> bool:
        """Whether a link that leads to no file may still work once a site generator has rendered the note."""
        if not self.is_url(link):
            return self._setup.is_github and path_key(link.path) in _TABLES_OF_CONTENTS
        record = self._record(path)
        names_a_record = bool(record and record.collection.name_in_link(link, path))
        return self.sites.may_generate(link.path, path, names_a_record=names_a_record)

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

    def type_of(self, link: Link) -> tuple[str | None, str | None, Dialect | None]:
        """Returns the canonical name, the spelling and the dialect of the link's edge type, or three Nones."""
        dictionary = self._setup.dictionary
        words = dictionary.vocabulary.words
        for dialect, spelled in link.type_labels:
            # The spelling is tried whole first, since a dictionary may list a word together with its emoji or markup.
            name = as_name(spelled)
            if name in words:
                return words[name], spelled, dialect
            if dialect not in _NEED_A_KNOWN_WORD:
                bare = as_name(undecorated(spelled))
                if bare == name or name in dictionary.template_types:
                    return name, spelled, dialect
                return words.get(bare, bare), undecorated(spelled), dialect
        return None, None, None
