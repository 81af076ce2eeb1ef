"""How to write a link or an edge in a note, in the way that its author does."""

import posixpath
import re
from bisect import bisect_left
from functools import cached_property
from urllib.parse import quote

from mindnet.model.graph import Node
from mindnet.model.note import is_note, note_name
from mindnet.notes.reader import parse_note
from mindnet.records.file_names import parse_record_name
from mindnet.records.model import RecordReference
from mindnet.sources.obsidian import Obsidian
from mindnet.vault.links.suggestions import heading_text, link_text
from mindnet.vault.vault import Vault

# How many notes beside it are asked, for a note that has no link yet.
_NEIGHBOURS = 20
_NUMBERED = re.compile(r"(?P<prefix>[^\W\d]*[-_]?)(?P<digits>\d+)")


class Writing:
    def __init__(self, vault: Vault, path: str) -> None:
        self._vault, self._path = vault, path

    @cached_property
    def is_markdown(self) -> bool:
        """Whether links are written as `[text](Note.md)` here."""
        vault = self._vault
        if not vault.setup.is_github:
            return (
                Obsidian(vault.source).json("app.json", []).get("useMarkdownLinks") is True or self._has_only_markdown
            )
        if vault.note(self._path).links:
            return self._has_only_markdown
        start = max(bisect_left(vault.paths, self._path) - _NEIGHBOURS // 2, 0)
        forms = [link.form for path in vault.paths[start : start + _NEIGHBOURS] for link in vault.note(path).links]
        return 2 * forms.count("wikilink") < len(forms)

    @property
    def _has_only_markdown(self) -> bool:
        """A picture says nothing of how its author links notes."""
        links = (found.link for found in self._vault.links(self._path) if is_note(found.target or ".md"))
        forms = {link.form for link in links}
        return bool(forms) and "wikilink" not in forms

    def link(self, path: str, section: int = 0) -> str | None:
        """None if no link can lead there."""
        return (self.markdown_link if self.is_markdown else self.wikilink)(path, section)

    def wikilink(self, path: str, section: int = 0) -> str | None:
        text = self.wiki_target(path, section)
        return text and f"[[{text}]]"

    def markdown_link(self, path: str, section: int = 0) -> str | None:
        destination = self.destination(path, section)
        shown = re.sub(r"[\[\]\\]", r"\\\g<0>", self.title(path, section))
        return destination and f"[{shown}]({destination})"

    def number(self, path: str, *, like: str) -> str | None:
        """How this record names another in the manner of `like`, such as ADR-012. None if that would not be clear."""
        own, other, model = self._vault.record(self._path), self._vault.record(path), _NUMBERED.fullmatch(like)
        if not (own and other and other.name and model):
            return None
        width = len(model["digits"]) if model["digits"].startswith("0") else 0
        text = model["prefix"] + other.name.digits.lstrip("0").zfill(width)
        named = own.collection.named(RecordReference(0, 0, text, name=parse_record_name(text)), self._path)
        return text if [record.path for record in named] == [path] else None

    def title(self, path: str, section: int = 0) -> str:
        note = self._vault.note(path)
        number = section or (note.title if self._vault.setup.is_github else 0)
        heading = note.sections[number].heading if number else ""
        return heading if heading and "[" not in heading else note_name(path)

    def wiki_target(self, path: str, section: int = 0) -> str | None:
        return link_text(self._vault, path, section, self._path)

    def destination(self, path: str, section: int = 0) -> str | None:
        """What stands between a Markdown link's parentheses."""
        relative = _encoded(posixpath.relpath(f"/{path}", posixpath.dirname(f"/{self._path}")))
        fragment = f"#{self.fragment(path, section)}" if section else ""
        names = [*([""] if path == self._path and section else []), relative, f"./{relative}"]
        return next((name + fragment for name in names if self._leads_to(name + fragment) == (path, section)), None)

    def fragment(self, path: str, section: int) -> str:
        if self._vault.setup.is_github:
            slugs = self._vault.anchors(path).slugs
            return _encoded(next((slug for slug, number in slugs.items() if number == section), ""))
        return _encoded(heading_text(self._vault.note(path).sections[section].heading))

    def edge(self, edge_type: str, target: Node | None) -> str | None:
        """The line that states it. Without a target, its link is left to be filled in."""
        link = self.link(target.file, target.section) if target else "[]()" if self.is_markdown else "[[]]"
        dialects = {found.dialect for found in self._vault.links(self._path) if found.dialect}
        return link and (f"{edge_type}:: {link}" if dialects == {"field"} else f"> [!edge] {edge_type}: {link}")

    def _leads_to(self, destination: str) -> tuple[str | None, int] | None:
        for link in self._vault.in_style(parse_note(f"[text]({destination})")).links:
            resolved = self._vault.resolve(self._path, link)
            return resolved.target, resolved.target_section or 0
        return None


def _encoded(text: str) -> str:
    """No more than a destination needs, so that it stays readable."""
    return re.sub(r"[\s()%<>#?\\]", lambda mark: quote(mark[0]), text)
