"""The titles, addresses and rendered text of the page's nodes, with all that is private taken out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, pairwise

from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.errors import MindnetError, Option
from mindnet.model.graph import Node
from mindnet.model.limits import MAX_PAGE_CHARACTERS
from mindnet.model.names import fold
from mindnet.model.note import Link, note_name, without_suffix
from mindnet.model.wording import clipped, counted
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.notes.github_link_syntax import Definitions
from mindnet.notes.link_targets import Target
from mindnet.notes.reader import body_blocks
from mindnet.notes.strip_comments import without_comments
from mindnet.notes.to_html import Destination, NoteHtml
from mindnet.queries.page.selection import Published
from mindnet.queries.titles import written_title
from mindnet.records.log_model import ROW_LEVEL
from mindnet.records.log_tables import cells_of
from mindnet.records.model import DECISION, phrase_of
from mindnet.vault.notes import text_or_empty
from mindnet.vault.records.resolve_citations import CitationResolver

HOW_TO_NARROW = ("Narrow it with ", Option("where"), ", such as 'path contains \"adr/\"', or name a note.")
# Hugo's properties, which mindnet does not read.
_TOML_PROPERTIES = re.compile(r"\+\+\+[ \t]*+\n.*?\n\+\+\+", re.DOTALL)
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]++")
_NOT_IN_AN_ADDRESS = re.compile(r"[^\w/]+")


class Texts:
    def __init__(self, graph: Graph, published: Published) -> None:
        self._graph, self._vault, self._published = graph, graph.vault, published
        self.addresses: dict[Node, str] = {}
        self._cited_names = CitationResolver(self._vault)
        self._refuse_too_much()
        self.titles = {node: self._title(node) for node in published.named}
        self.addresses = dict(self._unique_addresses())

    def status(self, node: Node, written: str, line: int) -> str:
        """Returns the status `written` as short plain text, without any words that come from a comment on its line."""
        lines, visible = self._source(node.file), self._visible_lines(node.file)
        if line > frontmatter_length(lines) and lines[line - 1] != visible[line - 1]:
            written = " ".join(word for word in written.split() if fold(word) in fold(visible[line - 1]))
        return clipped(self._plain(node.file, written), 60)

    def html(self, node: Node) -> str:
        """Returns the rendered text of the node, without the typed sections inside it, which are nodes of their own."""
        sections, lines = self._vault.note(node.file).sections, self._visible_lines(node.file)
        if sections[node.section].level == ROW_LEVEL:
            head_and_row = self._table_heads(node.file)[node.line - 1], lines[node.line - 1]
            return self._renderer(node.file).row(*([cell.text for cell in cells_of(line)] for line in head_and_row))
        owners, kept, heading_ids = self._graph.outline(node.file).owners, list[str](), dict[int, str]()
        for number, own_lines in self._sections(node):
            if owners[number] == node:
                is_title = number == (node.section or 1) and self._repeats_title(node, sections[number].heading)
                heading_ids[len(kept)] = self._anchor(node, number)
                kept += _without_heading(lines[own_lines]) if is_title else lines[own_lines]
        inner = {owners[number] for number, _ in self._sections(node)} - self._published.with_text
        left_out = sum(other.section > node.section for other in inner)
        notice = f'<p class="left-out">[{counted(left_out, "section")} left out]</p>' if left_out else ""
        return self._renderer(node.file).blocks("\n".join(kept), heading_ids) + notice

    def shows_line(self, path: str, line: int) -> bool:
        """Whether the page may refer to this line: it is in the frontmatter, or has text outside comments."""
        lines = self._visible_lines(path)
        return line <= max(frontmatter_length(self._source(path)), 1) or any(map(str.strip, lines[line - 1 : line]))

    def words_at(self, path: str, line: int, columns: slice) -> str:
        """Returns the plain text in these columns of a line, or "" if the line is frontmatter or has a comment.

        Removing a comment shifts the columns, so they would no longer be right.
        """
        visible = self._visible_lines(path)[line - 1 : line]
        is_whole = visible and visible == self._source(path)[line - 1 : line]
        return clipped(self._plain(path, visible[0][columns]), 80) if is_whole else ""

    def _repeats_title(self, node: Node, heading: str) -> bool:
        """Whether the heading is the node's title, apart from a number, and so need not be rendered again."""
        words = phrase_of(self._plain(node.file, heading))
        return bool(node.section) or words == phrase_of(self.titles[node])

    def _sections(self, node: Node) -> Iterator[tuple[int, slice]]:
        """Yields each section inside the node, with its lines up to the next heading."""
        sections, owners = self._vault.note(node.file).sections, self._graph.outline(node.file).owners
        for number in range(node.section, len(sections)):
            if sections[number].line > sections[node.section].last_line and owners[number] != node:
                break
            start, end = sections[number].line, sections[number + 1].line - 1 if number + 1 < len(sections) else None
            yield number, slice(start - 1, start if sections[number].level == ROW_LEVEL else end)

    @cached_method
    def _table_heads(self, path: str) -> list[str]:
        """Returns, for each line of the note, the header row of the nearest table above it."""
        pairs = pairwise(["", *self._visible_lines(path)])
        heads = (above if _TABLE_RULE.fullmatch(line) else "" for above, line in pairs)
        return list(accumulate(heads, lambda last, head: head or last, initial=""))[1:]

    def _refuse_too_much(self) -> None:
        size = 0
        for node in sorted(self._published.with_text):
            lines, owners = self._source(node.file), self._graph.outline(node.file).owners
            size += sum(len(line) for n, own in self._sections(node) if owners[n] == node for line in lines[own])
            if size > MAX_PAGE_CHARACTERS:
                cause = f"The page would hold more text than the limit of {MAX_PAGE_CHARACTERS:,} characters. "
                raise MindnetError(cause, *HOW_TO_NARROW)

    @cached_method
    def _source(self, path: str) -> list[str]:
        # A note that could not be parsed counts as one empty line, and has a finding that says so.
        whole, content = self._vault.note(path).sections[0], self._vault.notes.content(path)
        is_empty = whole.last_line == 1 and not whole.has_own_text and len(self._vault.note(path).sections) == 1
        if content is None and not is_empty:
            raise MindnetError(f"{path} has changed while the page was being made. Run the command again.")
        return text_or_empty(None if is_empty else content).split("\n")

    @cached_method
    def _visible_lines(self, path: str) -> list[str]:
        """Returns the note's lines with frontmatter and comments blanked out, so that line numbers stay the same."""
        lines = self._source(path)
        toml = _TOML_PROPERTIES.match("\n".join(lines))
        skipped = toml[0].count("\n") + 1 if toml else frontmatter_length(lines)
        return without_comments("\n" * skipped + "\n".join(lines[skipped:])).split("\n")

    @cached_method
    def _renderer(self, path: str) -> NoteHtml:
        lines = self._visible_lines(path)
        text = "\n".join(lines)
        definitions = Definitions(text, body_blocks(text) if "]:" in text else [], lines).destinations
        is_obsidian = not self._vault.setup.is_github
        return NoteHtml(
            partial(self._resolve, path), partial(self._mentions, path), definitions, keeps_line_breaks=is_obsidian
        )

    def _plain(self, path: str, markdown: str) -> str:
        return self._renderer(path).plain(without_comments(markdown))

    def _title(self, node: Node) -> str:
        note, title = self._vault.note(node.file), written_title(self._vault, node)
        number = node.section or next((1 for first in note.sections[1:2] if first.heading == title), 0)
        if number and not self.shows_line(node.file, note.sections[number].line):
            title = ""
        elif not number and not note.values("title"):
            # A file's name is no Markdown.
            return title
        name, title = note_name(node.file), self._plain(node.file, title)
        # A heading that the settings type, such as "Lessons", is the same in every note of its kind.
        is_generic = node.section and note.sections[number].declared_types is None and DECISION not in node.types
        return f"{name} › {title}" if title and is_generic else title or name

    def _unique_addresses(self) -> Iterable[tuple[Node, str]]:
        """Yields each node's address within the page.

        It is made from the path if the node's text is published, and else from the title, since the path is private.
        """
        taken: Counter[str] = Counter()
        with_text = self._published.with_text
        for node in sorted(self._published.named, key=lambda node: (node not in with_text, node.file, node.section)):
            title = self.titles[node].replace("/", " ")
            parts = [title]
            if node in with_text:
                # An entry keeps its id when its heading is reworded.
                title = (entry.id if (entry := self._vault.logs.entry_of(node)) else "") or title
                parts = [*without_suffix(node.file).split("/"), *([title] if node.section else [])]
            address = "".join(f"/{_NOT_IN_AN_ADDRESS.sub('-', fold(part))[:80].strip('-') or '-'}" for part in parts)
            taken[address] += 1
            yield node, address if taken[address] == 1 else f"{address}~{taken[address]}"

    def _anchor(self, node: Node, section: int) -> str:
        return f"{self.addresses[node]}:{section - node.section}"

    def _mentions(self, path: str, text: str) -> Iterator[tuple[int, int, str]]:
        for start, end, (file, section) in self._cited_names.in_line(text, path) if self._cited_names else ():
            node = self._graph.outline(file).owners[section]
            if node in self.addresses and node.id != path:
                yield start, end, f"#{self.addresses[node]}"

    def _resolve(self, path: str, target: Target) -> Destination:
        link = Link(0, 0, 0, 0, *target._replace(type_labels=()))
        resolved = self._vault.links.resolve(path, link if self._vault.setup.is_github else link.in_obsidian)
        file, section = resolved.target, resolved.target_section or 0
        if file is None:
            return Destination()
        if self._vault.is_excluded(file):
            return Destination(secret_name=note_name(file))
        node = self._graph.outline(file).owners[section] if self._vault.has_note(file) else None
        if node is None or node not in self.addresses:
            return Destination()
        if section != node.section and node in self._published.with_text:
            return Destination(f"#{self._anchor(node, section)}", shows_heading=True)
        return Destination(f"#{self.addresses[node]}", shows_heading=0 < section == node.section)


def _without_heading(lines: list[str]) -> list[str]:
    is_underlined = not lines[0].lstrip().startswith("#")
    return lines[1 + is_underlined :]
