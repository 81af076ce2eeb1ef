"""Suggests what a broken link probably meant, and builds the text of a link that works."""

import re
from functools import cache, cached_property

from mindnet.model.graph import ResolvedLink
from mindnet.model.names import path_key
from mindnet.model.note import Note, note_name, without_suffix
from mindnet.model.typo_index import TypoIndex
from mindnet.vault.links.anchors import heading_key
from mindnet.vault.state import VaultState

_BREAKS_A_LINK = re.compile(r"[#|\n]|\[\[|\]\]|\]$|\\$|^\s|\s$")


def _is_another_word(first: str, second: str) -> bool:
    """Whether two names differ in a whole word rather than a typo, as "notation" and "rotation" or "ls" and "ln" do."""
    pairs = [(left, right) for left, right in zip(first.split(), second.split(), strict=False) if left != right]
    return len(pairs) == 1 and (pairs[0][0][0] != pairs[0][1][0] or max(map(len, pairs[0])) <= 2)


class _NearHeadings:
    def __init__(self, note: Note) -> None:
        self._headings = {heading_key(section.heading): section.heading for section in note.sections[1:]}
        self._names = TypoIndex(self._headings)
        self._slugs: dict[str, list[str]] = {}
        for key in self._headings:
            self._slugs.setdefault(key.replace("-", " "), []).append(key)

    def near(self, subpath: str) -> list[str]:
        wanted = heading_key(subpath)
        return [self._headings[key] for key in self._slugs.get(wanted.replace("-", " ")) or self._names.near(wanted)]


class LinkSuggestions:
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
