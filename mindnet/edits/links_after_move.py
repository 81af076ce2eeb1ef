"""Rewrites a note's links after notes have moved, keeping the form in which each is written."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from mindnet.edits.lines import is_property_line, link_part
from mindnet.edits.link_style import NoteStyle, relative_path
from mindnet.edits.note_in_memory import CANVAS, Draft
from mindnet.edits.retarget_link import link_parts, update_label
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import nfc
from mindnet.model.note import Link, is_note, note_name, without_suffix
from mindnet.notes.blocks import CODE_KINDS
from mindnet.notes.inline_scanner import HIDDEN, scan_inline
from mindnet.notes.reader import body_blocks
from mindnet.records.file_names import naming_path, page_routes
from mindnet.vault.links.broken_link_hints import heading_text, link_text
from mindnet.vault.state import VaultState

_DEFINITION = re.compile(
    r"^[ \t>]*+(?:[-*+] ++)?\[(?!\^)(?P<label>[^\[\]\n]++)\]:[ \t]*+\n?[ \t]*+(?P<target><[^<>\n]*+>|\S++)"
    r"(?=[ \t]*+(?:[\"'(]|$))",
    re.MULTILINE,
)
_HTML_ADDRESS = re.compile(r"""\s(?:href|src)=(?P<quote>["'])(?P<target>[^"'\n]++)(?P=quote)""")
_FILE_CARD = re.compile(r'(?<!\\)"file"\s*+:\s*+("(?:[^"\\]|\\.)*+")')
# What stands between YAML's quotes of each kind.
_QUOTED = {"'": re.compile(r"(?:[^'\n]|'')*+"), '"': re.compile(r'(?:[^"\\\n]|\\.)*+')}
_REFERENCE_LABEL = re.compile(r"(?<=\[)[^\[\]]++(?=\])")


class Replacement(NamedTuple):
    """New text for the characters from `start` to `end` of a note."""

    start: int
    end: int
    text: str


class Relinker:
    def __init__(self, before: VaultState, after: VaultState, moved: Mapping[str, str]) -> None:
        """`moved` maps old paths to new ones, and `after` is the vault with those moves made.

        If a heading was reworded in `after`, the links to it are rewritten too.
        """
        self._before, self._after, self._moved = before, after, moved

    def replacements(self, draft: Draft) -> Iterator[Replacement]:
        """Yields what must change in the note so that each link leads where it did."""
        for link in draft.note.links:
            yield from self._in_link(draft, link)
        yield from self._in_file_cards(draft) if draft.path.endswith(CANVAS) else self._in_addresses(draft)

    def _in_file_cards(self, draft: Draft) -> Iterator[Replacement]:
        for card in _FILE_CARD.finditer(draft.text):
            with suppress(ValueError):
                if new := self._moved.get(nfc(json.loads(card[1]))):
                    yield Replacement(*card.span(1), json.dumps(new, ensure_ascii=False))

    def _in_link(self, draft: Draft, link: Link) -> Iterator[Replacement]:
        resolved = self._before.links.resolve(draft.path, link)
        start, end = link_span(draft, link)
        source, is_quoted = draft.text[start:end], _yaml_quote(draft, link) == "'"
        if link.form == "reference":
            for part in _REFERENCE_LABEL.finditer(source):
                yield Replacement(start + part.start(), start + part.end(), self._label(resolved, part[0]))
        elif parts := link_parts(source):
            target = self._target(resolved, parts["target"])
            if target != parts["target"]:
                target = target.replace("''", "'").replace("'", "''") if is_quoted else target
                yield Replacement(start + parts.start("target"), start + parts.end("target"), target)
            # A picture in the label is a link of its own.
            if parts["label"] and "](" not in parts["label"]:
                label = self._label(resolved, parts["label"])
                yield Replacement(start + parts.start("label"), start + parts.end("label"), label)

    def _in_addresses(self, draft: Draft) -> Iterator[Replacement]:
        """Yields the replacements in link definitions and in the `href` and `src` of HTML tags."""
        found = [*_DEFINITION.finditer(draft.text), *_HTML_ADDRESS.finditer(draft.text)]
        visible, style = _without_code(draft) if found else "", NoteStyle(self._before, draft.path)
        wikilinks = {link.written: link for link in draft.note.links if link.form == "wikilink"}
        for address in found:
            link = style.parse_target(address["target"].strip("<>"), is_markdown=True)
            if link and visible[address.start("target") - 1] != HIDDEN:
                resolved = self._before.links.resolve(draft.path, link)
                yield Replacement(*address.span("target"), self._target(resolved, address["target"]))
                if label := address.groupdict().get("label"):
                    yield Replacement(*address.span("label"), self._definition_label(resolved, label, wikilinks))

    def _definition_label(self, resolved: ResolvedLink, label: str, wikilinks: dict[str, Link]) -> str:
        # Foam writes a definition for each wikilink, with the link's text as its label.
        if link := wikilinks.get(label.partition("|")[0]):
            target = self._target(self._before.links.resolve(resolved.file, link), link.written)
            return target + label.removeprefix(link.written)
        # Obsidian's parser reports no reference links, so their labels cannot follow.
        return self._label(resolved, label) if self._before.setup.is_github else label

    def _label(self, resolved: ResolvedLink, label: str) -> str:
        """Returns the label with a moved note's new path, file name or number in place of the old one."""
        old, shown = resolved.target or "", label.strip("`")
        if "/" in shown and shown == resolved.link.path and resolved.link.form != "wikilink":
            return label.replace(shown, self._path(resolved) or shown)
        if old not in self._moved:
            return label
        if shown == old:
            return label.replace(old, self._moved[old])
        return update_label(self._after, old, self._moved[old], label)

    def _target(self, resolved: ResolvedLink, written: str) -> str:
        """Returns a link's target, as it stands between the brackets, with the new path and heading."""
        is_wikilink, is_bracketed = resolved.link.form == "wikilink", written.startswith("<")
        inner = written[1:-1] if is_bracketed and not is_wikilink else written
        path, rest = re.split(r"(?=#|$)" if is_wikilink else r"(?=[#?]|$)", inner, maxsplit=1)
        if (new := self._path(resolved)) is not None:
            path = new if is_wikilink else _escaped(new, like=path, is_bracketed=is_bracketed)
        if heading := self._heading(resolved):
            rest = f"{rest.rpartition('#')[0]}#{heading}"
        return written.replace(inner, path + rest)

    def _heading(self, resolved: ResolvedLink) -> str | None:
        """Returns a link's new `#` fragment if the heading that it points at was reworded, or None if it can stay."""
        old, section = resolved.target or "", resolved.target_section
        new = self._moved.get(old, old)
        if not section or not self._after.has_note(new):
            return None
        source = self._moved.get(resolved.file, resolved.file)
        heading = self._after.note(new).sections[section].heading
        if heading == self._before.note(old).sections[section].heading:
            return None
        link = resolved.link._replace(path=self._path(resolved) or resolved.link.path, fallback=None)
        if self._after.links.resolve(source, link).target_section == section:
            return None
        is_wikilink = link.form == "wikilink"
        return heading_text(heading) if is_wikilink else NoteStyle(self._after, source).fragment(new, section)

    def _path(self, resolved: ResolvedLink) -> str | None:
        """Returns the link's new path, or None if it can stay, was already broken, or no path would work."""
        link, source = resolved.link, self._moved.get(resolved.file, resolved.file)
        if not link.path:
            return None
        if not (old := resolved.target):
            # A folder, or a file that is not part of the vault.
            is_relative = self._before.links.is_url(link) and not link.path.startswith("/")
            other = self._before.links.github_paths.unlisted(resolved.file, link) if is_relative else None
            has_moved = posixpath.dirname(source) != posixpath.dirname(resolved.file)
            return self._relative(link, other, source) if other and has_moved else None
        new = self._moved.get(old, old)
        # Obsidian finds a file by its name alone, but other programs need the path to stay exact.
        was_exact = link.form != "wikilink" and _points_at(resolved.file, link.path, old)
        for path in self._paths_to_try(resolved, new, source):
            tried = link if path == link.path else link._replace(path=path, fallback=None)
            found = self._after.links.locate(source, tried)
            is_clear = not found.rivals or (tried is link and len(found.rivals) <= len(resolved.rivals))
            # Until the move is done it must not lead to a third note, or a second run would keep it there.
            is_clear &= source != resolved.file or self._before.links.locate(source, tried).path in (None, old, new)
            if found.path == new and is_clear and (not was_exact or path[0] == "/" or _points_at(source, path, new)):
                return None if tried is link else path
        return None

    def _paths_to_try(self, resolved: ResolvedLink, new: str, source: str) -> Iterator[str]:
        """Yields the ways to name the target, those most like the present one first."""
        link, old = resolved.link, resolved.target or ""
        folder, slash, name = nfc(link.path).rstrip("/").rpartition("/")
        # After a change of case the old name still finds the note, but the link would go on showing it.
        if note_name(old) == note_name(new) or note_name(name) != note_name(old):
            yield link.path
        # The new path from the root, and the link with only its last part changed.
        whole = _in_form_of(name, old, new)
        names = dict(zip(_names_of(old), _names_of(new), strict=True))
        renamed = folder + slash + names.get(name, posixpath.basename(whole)) + "/" * link.path.endswith("/")
        top = self._before.setup.repository if self._before.links.is_url(link) else None
        from_top = "/".join([*self._before.root.relative_to(top or self._before.root).parts, whole])
        if link.path.startswith("/"):
            yield from (f"/{from_top}", renamed) if link.path.endswith(old) else (renamed, f"/{from_top}")
        elif link.path.startswith(("./", "../")) or (
            link.form != "wikilink" and _points_at(resolved.file, link.path, old)
        ):
            yield from (self._relative(link, whole, source), renamed)
        else:
            yield from (whole, renamed) if slash and link.path in (old, without_suffix(old)) else (renamed, whole)
        if link.form == "wikilink" and (shortest := link_text(self._after, new, 0, source)):
            yield from (shortest, f"/{without_suffix(new)}")
        yield from (relative_path(new, source), f"./{relative_path(new, source)}", f"/{from_top}")

    def _relative(self, link: Link, path: str, source: str) -> str:
        """Returns the path from the note `source`, with the leading `./` or trailing `/` that the link has."""
        root = self._before.root.as_posix()
        relative = posixpath.relpath(f"{root}/{path}", f"{root}/{posixpath.dirname(source)}")
        needs_dot = link.path.startswith("./") or (link.form == "wikilink" and link.path.startswith("../"))
        return (
            "./" * (needs_dot and relative.partition("/")[0] not in (".", ".."))
            + relative
            + "/" * link.path.endswith("/")
        )


def link_span(draft: Draft, link: Link) -> tuple[int, int]:
    """Returns where a link starts and ends in the note's text."""
    start = draft.offset(link.line, link.column)
    # The link's length does not count the escapes within YAML's quotes.
    quoted = _QUOTED[mark].match(draft.text, start) if (mark := _yaml_quote(draft, link)) else None
    return start, quoted.end() if quoted else start + link.length


def _yaml_quote(draft: Draft, link: Link) -> str:
    """Returns the quotation mark that opens a property's link, or an empty string."""
    mark = link_part(draft, link).before[-1:]
    return mark if mark in _QUOTED and is_property_line(draft, link.line) else ""


def _in_form_of(name: str, old: str, new: str) -> str:
    """Returns the path `new`, written in the way that a link's last segment `name` refers to `old`.

    A link may name the file, the record's own folder, an `.html` page, or the file without its suffix.
    """
    if name.lower() == posixpath.basename(old).lower():
        return new
    if not is_note(name) and name.lower() != note_name(old).lower() and naming_path(old) != without_suffix(old):
        return naming_path(new)
    return without_suffix(new) + ".html" * name.endswith(".html")


def _names_of(path: str) -> list[str]:
    """Returns the last part of each address that a note may have: its file, its page, and its number alone."""
    name = posixpath.basename(naming_path(path))
    return [min(page_routes(path), key=len), name, note_name(path), posixpath.basename(path)]


def _points_at(source: str, written: str, target: str) -> bool:
    """Whether a relative path leads from the note `source` to the target's file, page or folder without any search."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), nfc(written))).removesuffix(".html")
    return path in (target, without_suffix(target), naming_path(target))


def _escaped(path: str, *, like: str, is_bracketed: bool) -> str:
    """Returns a path as a link's destination. Letters outside ASCII are escaped only if they were before."""
    marks = r"[%<>#?]" if is_bracketed else r"[\s()%<>#?]"
    pattern = rf"{marks}|[^\x00-\x7f]" if re.search("%[C-Fc-f]", like) else marks
    return re.sub(pattern, lambda mark: quote(mark[0]), path)


def _without_code(draft: Draft) -> str:
    """Returns the note's text with `HIDDEN` in place of its properties, code and comments."""
    lines = [HIDDEN * len(line) for line in draft.lines]
    for block in body_blocks(draft.text, without=CODE_KINDS):
        text = "\n".join(draft.lines[block.start : block.end])
        lines[block.start : block.end] = scan_inline(text).masked.split("\n")
    return "\n".join(lines)
