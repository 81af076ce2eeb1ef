"""Formats links and edges in the style that a note already uses. It imports no parser, since warm runs use it."""

import posixpath
import re
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property
from urllib.parse import quote

from mindnet.model.graph import Node
from mindnet.model.note import Dialect, Link, is_note, note_name
from mindnet.notes.link_targets import github_target, markdown_target, wikilink_target
from mindnet.records.file_names import padded_like, parse_record_name
from mindnet.records.model import RecordReference
from mindnet.sources.obsidian_config import Obsidian
from mindnet.text.decoding import Unreadable
from mindnet.vault.links.broken_link_hints import heading_text, link_text
from mindnet.vault.state import VaultState

# A note without links follows the style of this many notes around it.
_NEIGHBOURS = 20


class NoteStyle:
    """Formats links, edges and comments for one note, in the syntax that the note or its vault already uses.

    A method that formats a link returns None if no link from this note can reach the target.
    """

    def __init__(self, vault: VaultState, path: str) -> None:
        self._vault, self._path = vault, path

    @cached_property
    def is_markdown(self) -> bool:
        """Whether links are written as `[text](Note.md)` rather than as `[[Note]]`."""
        vault = self._vault
        if not vault.setup.is_github:
            return (
                Obsidian(vault.source).json("app.json", []).get("useMarkdownLinks") is True or self._has_only_markdown
            )
        if vault.note(self._path).links:
            return self._has_only_markdown
        start = max(bisect_left(vault.notes.paths, self._path) - _NEIGHBOURS // 2, 0)
        forms = [
            link.form for path in vault.notes.paths[start : start + _NEIGHBOURS] for link in vault.note(path).links
        ]
        return 2 * forms.count("wikilink") < len(forms) if forms else vault.logs.get(self._path) is not None

    @property
    def _has_only_markdown(self) -> bool:
        # Links to pictures say nothing about how the author links notes.
        forms = {found.link.form for found in self._vault.links.outgoing(self._path) if is_note(found.target or ".md")}
        return bool(forms) and "wikilink" not in forms

    @cached_property
    def dialect(self) -> Dialect:
        """The dialect for a new edge: an inline field if all of the note's edges are fields, else a callout."""
        dialects = {found.dialect for found in self._vault.links.outgoing(self._path) if found.dialect}
        return "field" if dialects == {"field"} else "callout"

    @cached_property
    def line_end(self) -> str:
        with suppress(Unreadable):
            return "\r\n" if b"\r" in self._vault.source.read(self._path) else "\n"
        return "\n"

    def comment(self, text: str) -> str:
        """Returns the text as a hidden comment. GitHub shows `%%` comments, and in a record they count as text."""
        return f"<!-- {text} -->" if self._vault.setup.is_github or self._vault.record(self._path) else f"%% {text} %%"

    def edge(self, edge_type: str, target: Node | None) -> str | None:
        """Returns the line that states an edge. Without a target, its link is empty."""
        link = self.link(target.file, target.section) if target else "[]()" if self.is_markdown else "[[]]"
        return link and (f"{edge_type}:: {link}" if self.dialect == "field" else f"> [!edge] {edge_type}: {link}")

    def link(self, path: str, section: int = 0) -> str | None:
        if self.is_markdown:
            return self.markdown_link(path, section)
        target = self.wiki_target(path, section)
        return target and f"[[{target}]]"

    def markdown_link(self, path: str, section: int = 0) -> str | None:
        destination = self.destination(path, section)
        label = re.sub(r"[\[\]\\]", r"\\\g<0>", self.title(path, section))
        return destination and f"[{label}]({destination})"

    def record_number(self, path: str, *, like: str) -> str | None:
        """Returns a record's number in the form of `like`, such as ADR-012, if that names it and no other record."""
        own, other = self._vault.record(self._path), self._vault.record(path)
        model = re.fullmatch(r"(?P<prefix>[^\W\d]*[-_]?)(?P<digits>\d+)", like)
        if not (own and other and other.name and other.name.number is not None and model):
            return None
        text = model["prefix"] + padded_like(model["digits"], other.name.number)
        named = own.collection.find(RecordReference(0, 0, text, name=parse_record_name(text)), self._path)
        return text if [record.path for record in named] == [path] else None

    def title(self, path: str, section: int = 0) -> str:
        """Returns the label for a Markdown link to a note or section."""
        note = self._vault.note(path)
        number = section or (note.title if self._vault.setup.is_github else 0)
        heading = note.sections[number].heading if number else ""
        return heading if heading and "[" not in heading else note_name(path)

    def wiki_target(self, path: str, section: int = 0) -> str | None:
        """Returns what stands between a wikilink's brackets."""
        return link_text(self._vault, path, section, self._path)

    def destination(self, path: str, section: int = 0) -> str | None:
        """Returns what stands between a Markdown link's parentheses."""
        relative = _percent_encoded(relative_path(path, self._path))
        fragment = f"#{self.fragment(path, section)}" if section else ""
        for name in [*([""] if path == self._path and section else []), relative, f"./{relative}"]:
            link = self.parse_target(name + fragment, is_markdown=True)
            found = link and self._vault.links.resolve(self._path, link)
            if found and (found.target, found.target_section or 0) == (path, section):
                return name + fragment
        return None

    def fragment(self, path: str, section: int) -> str:
        """Returns what follows the `#` in a Markdown link to a section."""
        if self._vault.setup.is_github:
            return _percent_encoded(self.slug(path, section))
        return _percent_encoded(heading_text(self._vault.note(path).sections[section].heading))

    def slug(self, path: str, section: int | None) -> str:
        """Returns the anchor that GitHub gives a section's heading, or an empty string if it has none."""
        return next((slug for slug, number in self._vault.links.anchors(path).slugs.items() if number == section), "")

    def parse_target(self, text: str, *, is_markdown: bool) -> Link | None:
        """Returns the link that the parser reads from a Markdown destination or a wikilink's target."""
        if not is_markdown:
            target = wikilink_target(text)
        else:
            target = github_target(text, "inline") if self._vault.setup.is_github else markdown_target(text)
        return target and Link(0, 0, 0, 0, *target)


def relative_path(path: str, source: str) -> str:
    """Returns `path` as seen from the folder of the note `source`."""
    return posixpath.relpath(f"/{path}", posixpath.dirname(f"/{source}"))


def _percent_encoded(text: str) -> str:
    """Escapes only what would break a destination, so that it stays readable."""
    return re.sub(r"[\s()%<>#?\\]", lambda mark: quote(mark[0]), text)
