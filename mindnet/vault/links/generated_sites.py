"""Detects whether a site generator or GitHub renders a note, and resolves links that only work on such a site."""

import posixpath
import re
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import path_key
from mindnet.model.note import is_note, without_suffix
from mindnet.sources.obsidian_config import USUAL_FOLDER
from mindnet.sources.source import Source
from mindnet.vault.links.file_name_lookup import INDEX_PAGE
from mindnet.vault.links.resolver import Resolver

_GENERATOR_SETTINGS = lazy_pattern(
    r"(?:mkdocs|zensical|hugo|_config|_quarto|\.gitbook|\.log4brains)\.(?:ya?ml|toml)"
    r"|(?:(?:astro|docusaurus|eleventy|quartz|rspress)\.config|\.eleventy)\.[cm]?[jt]s"
    r"|\.vitepress|\.vuepress|book\.toml|conf\.py|(?:docfx|docs|mint)\.json"
)
_VARIABLE = lazy_pattern(r"\{[{%]|\$\{")
# What stands for the site's root or a parent page at the start of an address.
_START = lazy_pattern(r"\{\{[^{}]*+\}\}/?|/|(?:\.\.?/)*+")
# An ending of digits alone, as in `/releases/1.2`, is part of a page's name.
_FILE_EXTENSION = lazy_pattern(r"\.(?!html?$)\d?[a-z][a-z\d]{0,9}$", re.IGNORECASE)


class NoteRenderer(NamedTuple):
    """Where a note is published: on a generated site, on GitHub or neither, judging by the folders above it."""

    # The nearest folder with a site generator's settings, from the vault's root. It is "" for the root or one above.
    site: str | None = None
    # Whether a `.github` folder is nearer than any Obsidian folder.
    is_github: bool = False


class Sites:
    """Finds the generated site, such as MkDocs or Hugo, that a note belongs to, and resolves links as it would."""

    def __init__(
        self, source: Source, repository: Path | None, resolver: Resolver, answers: dict[str, NoteRenderer]
    ) -> None:
        """`answers` is an output: `renderer_of` stores each of its results there, by the note's path."""
        self._source, self._resolver, self._answers = source, resolver, answers
        self._top = "/".join([".."] * len(source.root.relative_to(repository or source.root).parts))
        self._by_folder: dict[str, NoteRenderer] = {}

    def renderer_of(self, note: str) -> NoteRenderer:
        found = self._answers[note] = self._of_folder(posixpath.dirname(note))
        return found

    def ask_again(self, earlier: dict[str, NoteRenderer], but: Container[str]) -> set[str]:
        """Returns the notes in `earlier`, except those in `but`, whose renderer is different now."""
        return {note for note, answer in earlier.items() if note not in but and self.renderer_of(note) != answer}

    def may_generate(self, address: str, note: str, *, names_a_record: bool) -> bool:
        """Whether a link to no file may work on the note's site: it has a template variable, or may be a built page."""
        if _VARIABLE.search(address):
            return True
        return not names_a_record and not _FILE_EXTENSION.search(address) and self.renderer_of(note).site is not None

    def file_served_at(self, address: str, note: str) -> str | None:
        """Returns the file of the note's site whose path ends like the address, such as `public/a.png` for `/a.png`."""
        rest = _START.sub("", address, count=1).rstrip("/")
        is_page = not _FILE_EXTENSION.search(rest)
        # Every generator reads a relative path to a file as GitHub does.
        if not rest or not (is_page or address.startswith(("/", "{{"))):
            return None
        if (site := self.renderer_of(note).site) is None:
            return None
        page = rest.removesuffix(".html")
        for ending in (page, f"{page}/{INDEX_PAGE}") if is_page else (rest,):
            found, rivals = self._resolver.resolve(ending, posixpath.join(site, INDEX_PAGE))
            # Several notes of one name are ambiguous, but for any other file it is enough that one exists.
            if found and not (rivals and is_note(found)) and found.startswith(posixpath.join(site, "")):
                served = without_suffix(found) if is_page else found
                if path_key(f"/{served}").endswith(path_key(f"/{ending}")):
                    return found
        return None

    def _of_folder(self, folder: str) -> NoteRenderer:
        if folder not in self._by_folder:
            is_above = folder.partition("/")[0] == ".."
            parent = posixpath.join(folder, "..") if is_above or not folder else posixpath.dirname(folder)
            site, is_github = NoteRenderer() if folder == self._top else self._of_folder(parent)
            names = self._source.names_in(folder)
            if any(map(_GENERATOR_SETTINGS.fullmatch, names)):
                site = "" if is_above else folder
            self._by_folder[folder] = NoteRenderer(
                site, (is_github or ".github" in names) and USUAL_FOLDER not in names
            )
        return self._by_folder[folder]
