"""Parses links by GitHub's rules where they differ from Obsidian's: reference links, citations and URL escapes."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import name_key
from mindnet.notes.blocks import LINE_PREFIX, TextBlock
from mindnet.notes.inline_scanner import DESTINATION, Inline, Scanner, destination_in
from mindnet.notes.link_targets import Target, github_target, is_web_address, wikilink_target

_LABEL = lazy_pattern(r"\[((?:[^\[\]\\]|\\.){0,999}+)\]")
_END_OF_A_LABEL = lazy_pattern(r"\]:(?<![^\\]\]\]:)")
# In `[[A]](2020)` the parentheses hold a remark.
_LIKE_AN_ADDRESS = lazy_pattern(r"[#./:]")
_BETWEEN_CITATIONS = lazy_pattern(r"\][,;\s]++\[")
_AFTER_A_WIKILINK = r"\]\("
# It stops at the next destination, so that the search stays linear.
_READ_ALIKE = r"(?:[^\]\n?:&%\\\xa0]|\](?!\()|%(?!2[346BCF]|3[ABDF]|40|C2%A0))*+"
_ODD_DESTINATION = rf"\([\s<]*+(?://|(?!https?:|obsidian:|mailto:){_READ_ALIKE}[^\n\]])"
_DIFFERENCE = lazy_pattern(rf"\](?:{_AFTER_A_WIKILINK}|{_ODD_DESTINATION})", re.IGNORECASE)


def may_differ_on_github(text: str) -> bool:
    """Returns whether GitHub might read an inline link in the text differently. If not, one parse is enough."""
    return _DIFFERENCE.search(text) is not None


class Definitions:
    """Parses a note's link reference definitions (`[label]: destination`), and scans text for links that use them."""

    def __init__(self, text: str, blocks: list[TextBlock], lines: list[str]) -> None:
        self.destinations: dict[str, str] = {}
        self._lines = lines
        self._definition_lines: set[int] = set()
        for block in blocks if _END_OF_A_LABEL.search(text) else ():
            if block.kind in ("paragraph", "inner paragraph") and "]:" in lines[block.start]:
                self._read(block)

    def destination(self, label: str) -> str | None:
        return self.destinations.get(normalizeReference(label)) if self.destinations else None

    def other_lines(self) -> list[str]:
        """Returns the note's lines, with each line of a link definition replaced by an empty one."""
        return ["" if index in self._definition_lines else line for index, line in enumerate(self._lines)]

    def scan(self, text: str) -> Inline:
        return _GitHubScanner(text, self).scan()

    def _read(self, block: TextBlock) -> None:
        source = "\n".join(LINE_PREFIX.sub("", line, count=1) for line in self._lines[block.start : block.end])
        found: dict[str, Any] = {}
        if source.startswith("["):
            _PARSER.block.parse(source, _PARSER, found, [])
        references = [*found.get("references", {}).items(), *((r["label"], r) for r in found.get("duplicate_refs", ()))]
        for label, reference in references:
            if not label.startswith("^"):  # A footnote.
                self.destinations.setdefault(label, reference["href"])
                self._definition_lines.update(block.start + index for index in range(*reference["map"]))


class _UnescapedLinksParser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url


_PARSER = _UnescapedLinksParser("zero").enable("reference")


class _GitHubScanner(Scanner):
    def __init__(self, text: str, definitions: Definitions) -> None:
        super().__init__(text)
        self._definitions = definitions

    def _wikilink(self, start: int, end: int) -> int:
        if self._is_markdown(start, end):
            self._open_brackets.append(start)
            return start + 1
        inner = self._text[start + 2 : end - 2]
        destination = self._definitions.destination(inner)
        defined, own = destination and github_target(destination, "reference"), wikilink_target(inner)
        # Foam writes a definition for each wikilink. It matters only if it names a different note.
        if defined and own and defined.path and name_key(defined.path) != name_key(own.path):
            self._add_link(start, end, defined._replace(type_labels=own.type_labels, fallback=(own.path, own.subpath)))
            return end
        return super()._wikilink(start, end)

    def _is_markdown(self, start: int, end: int) -> bool:
        """Returns whether this `[[...]]` is really Markdown, such as the citation `[[1]](url)`, and not a wikilink."""
        text, defined = self._text, self._definitions.destination
        if found := DESTINATION.match(text, end):
            return _LIKE_AN_ADDRESS.search(found[1]) is not None
        if (label := _LABEL.match(text, end)) and defined(label[1]) is not None:
            return True
        if len(cited := _BETWEEN_CITATIONS.split(text[start + 2 : end - 2])) > 1:
            return defined(cited[-1].rpartition("][")[2]) is not None
        first, joint, second = text[start + 2 : end - 2].rpartition("][")
        if joint:
            return defined(second or first) is not None
        return is_web_address(defined(second) or "")

    def _destination(self, start: int, position: int) -> tuple[int, Target | None]:
        text = self._text
        if found := DESTINATION.match(text, position):
            return found.end(), github_target(destination_in(found), "inline")
        own, following = _LABEL.fullmatch(text, start, position), _LABEL.match(text, position)
        label = following if following and following[1] else own
        destination = self._definitions.destination(label[1]) if label else None
        if destination is None:
            return position, None
        return following.end() if following else position, github_target(destination, "reference")
