"""Explains broken links: whether one is broken only on GitHub, what it probably meant, and how to write it right."""

import posixpath
import re
from functools import cache, cached_property

from mindnet.model.graph import ResolvedLink
from mindnet.model.grouping import grouped
from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import path_key
from mindnet.model.note import Note, note_name, without_suffix
from mindnet.model.typo_index import TypoIndex
from mindnet.model.wording import quoted
from mindnet.vault.links.anchors import heading_key
from mindnet.vault.state import VaultState

_BREAKS_A_LINK = lazy_pattern(r"[#|\n]|\[\[|\]\]|\]$|\\$|^\s|\s$")


def _is_another_word(first: str, second: str) -> bool:
    """Whether two names differ in a whole word rather than a typo, as "notation" and "rotation" or "ls" and "ln" do."""
    pairs = [(left, right) for left, right in zip(first.split(), second.split(), strict=False) if left != right]
    return len(pairs) == 1 and (pairs[0][0][0] != pairs[0][1][0] or max(map(len, pairs[0])) <= 2)


class _NearHeadings:
    def __init__(self, note: Note) -> None:
        self._headings = {heading_key(section.heading): section.heading for section in note.sections[1:]}
        self._names = TypoIndex(self._headings)
        self._slugs = grouped((key.replace("-", " "), key) for key in self._headings)

    def near(self, subpath: str) -> list[str]:
        wanted = heading_key(subpath)
        return [self._headings[key] for key in self._slugs.get(wanted.replace("-", " ")) or self._names.near(wanted)]


class LinkSuggestions:
    """Suggests the notes and headings that a broken link may have meant."""

    def __init__(self, vault: VaultState) -> None:
        self._vault = vault
        self._near_headings = cache(lambda path: _NearHeadings(vault.note(path)))

    def by_other_name(self, name: str) -> list[str]:
        """Returns the notes that have `name` as an alias, title or id."""
        notes = sorted(self._vault.notes.mentioning("alias", name))
        return [path for path in notes if path_key(name) in map(path_key, self._vault.note(path).other_names)]

    def by_spelling(self, name: str) -> list[str]:
        """Returns the notes whose name is one typo away. If `name` includes a folder, they must be in it."""
        wanted, folder = path_key(note_name(name)), path_key(name.rpartition("/")[0]).strip("./")
        names = (near for near in self._vault.names.near.near(wanted) if not _is_another_word(wanted, near))
        return [
            path
            for near in names
            for path in self._vault.names.by_name[near]
            if path_key(path.rpartition("/")[0]).endswith(folder)
        ]

    def headings(self, path: str, subpath: str) -> list[str]:
        """Returns the note's headings that are one typo away from `subpath`, or differ only in hyphens."""
        if subpath.startswith("^"):
            return []
        near = self._near_headings(path).near
        return near(subpath) or (near(subpath.replace("-", " ")) if self._vault.setup.is_github else [])

    @cached_property
    def near_edge_types(self) -> TypoIndex:
        return TypoIndex(self._vault.dictionary.vocabulary.words)


def link_text(vault: VaultState, path: str, section: int, source: str) -> str | None:
    """Returns the shortest wikilink text that leads from `source` to a section of `path`, or None if none does."""
    names = ("", note_name(path), without_suffix(path), path, f"/{path}")[0 if section else 1 :]
    name = next((name for name in names if vault.resolver.resolve(name, source) == (path, ())), None)
    if name is None or _BREAKS_A_LINK.search(name):
        return None
    if not section:
        return name
    found = vault.note(path).sections[section]
    for subpath in (heading_text(found.heading), f"^{found.block_id}"):
        if vault.links.find_section(path, subpath) == section:
            return f"{name}#{subpath}"
    return None


def wanted_name(vault: VaultState, resolved: ResolvedLink) -> str:
    """Returns the name of the note that a link asks for, as a wikilink in the same place would spell it."""
    link = resolved.link
    return f"/{vault.links.github_paths.path_of(resolved.file, link)}" if vault.links.is_url(link) else link.path


def heading_text(heading: str) -> str:
    """Removes the characters that a link cannot hold from a heading. Obsidian ignores them when it compares."""
    return " ".join(re.sub(r"[#|^\[\]\\]|%%", " ", heading).split())


def is_broken_on_github(vault: VaultState, resolved: ResolvedLink) -> bool:
    """Whether a link has the right file name but a wrong relative path, in a note that is read on GitHub.

    Such a link still resolves to its target, so that moving a note loses no edge.
    """
    file, link, target = resolved.file, resolved.link, resolved.target
    if target is None or not vault.links.is_url(link) or link.path.startswith(("/", "{{")):
        return False
    # Without the file's extension, it may be the address of a page.
    has_same_name = path_key(posixpath.basename(link.path)) == path_key(posixpath.basename(target))
    if not has_same_name or not vault.links.github_paths.misses(file, link, target):
        return False
    renderer, record = vault.links.sites.renderer_of(file), vault.record(target)
    is_published = bool(vault.setup.repository or vault.settings.link_style)
    if renderer.site is not None:
        return is_published and record is not None and file.startswith(posixpath.join(record.collection.folder, ""))
    if vault.settings.link_style or (is_published and vault.record(file)):
        return True
    # A vault whose Obsidian folder is not committed looks like any repository, but for its wikilinks.
    is_for_github = renderer.is_github or (is_published and record is not None)
    return is_for_github and not vault.links.has_wikilinks(file)


def wrong_path_message(resolved: ResolvedLink) -> str:
    return f"On GitHub, {quoted(resolved.link.path)} leads nowhere. A file of that name is at {resolved.target}."
