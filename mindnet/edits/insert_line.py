"""Builds the changes that add a line to a note: a paragraph, an edge or a heading."""

from collections.abc import Iterator
from contextlib import suppress

from mindnet.edits.change import Change, ChangeRefused, Fact, edit_note
from mindnet.edits.link_style import NoteStyle
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.verifier import Verifier
from mindnet.model.finding import EdgeLine
from mindnet.model.graph import Node
from mindnet.model.names import nfc
from mindnet.model.wording import quoted
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.text.edits import Edit


def heading_end(draft: Draft, section: int) -> int:
    """Returns the last line of a section's heading. For section 0 that is the last line of the properties, or 0."""
    if not section:
        return frontmatter_length(draft.lines)
    line = draft.note.sections[section].line
    return draft.blocks[line].end if line in draft.blocks else line


def last_text_line(draft: Draft, above: int | None) -> int:
    """Returns the number of the last non-blank line above the given line or in the whole note, or 0 if none."""
    numbers = range(len(draft.lines) if above is None else above - 1, 0, -1)
    return next((number for number in numbers if draft.lines[number - 1].strip()), 0)


def add_paragraph(
    verifier: Verifier, title: str, path: str, text: str, adds: Fact, *, after: list[int]
) -> Change | None:
    """Returns the change that inserts `text` as a paragraph, or None if no position works.

    The line numbers in `after` are tried in order. One works if the note then differs only by the fact `adds`.
    """
    draft = verifier.draft(path)
    changes = (edit_note(title, path, paragraph_edit(draft, text, line), adds=[adds]) for line in after)
    return next(filter(verifier.accepts, changes), None)


def edge_places(draft: Draft, node: Node, above: int | None) -> list[int]:
    """Returns the lines after which to try a node's new edge: the end of its text, then its heading.

    The first does not work if the text ends in a block that is never closed, such as a code block.
    """
    return [last_text_line(draft, above), heading_end(draft, node.section or draft.note.title or 0)]


def add_edge(verifier: Verifier, title: str, edge: EdgeLine) -> Change | None:
    """Returns the change that inserts an edge's line at the first of `edge_places` that works, or None."""
    node, target = edge.source, edge.target
    style, places = NoteStyle(verifier.vault, node.file), edge_places(verifier.draft(node.file), node, edge.above)
    if target is None:
        # The parser skips an empty link, so the place is tried with a placeholder in it.
        sample = edge.text.removesuffix("[[]]").removesuffix("[]()") + "[[x]]"
        fact = Fact("link", "x", edge.type, style.dialect)
        if not (change := add_paragraph(verifier, title, node.file, sample, fact, after=places)):
            return None
        edit = change.edits[0].edit
        return edit_note(title, node.file, edit._replace(new=edit.new.replace(sample, edge.text)))
    written = (style.destination if style.is_markdown else style.wiki_target)(target.file, target.section)
    if not (link := style.parse_target(written or "", is_markdown=style.is_markdown)):
        return None
    fact = Fact("link", link.written, edge.type, style.dialect)
    return add_paragraph(verifier, title, node.file, edge.text, fact, after=places)


def line_below_heading(verifier: Verifier, edge: EdgeLine) -> int | None:
    """Returns the line just below the heading of the edge's source, or None if `add_edge` finds no place at all."""
    # The verifier refuses a note that was saved after it was read.
    with suppress(ChangeRefused):
        if add_edge(verifier, "", edge):
            return edge_places(verifier.draft(edge.source.file), edge.source, edge.above)[-1] + 1
    return None


def add_headings(draft: Draft, headings: list[str]) -> Iterator[Change]:
    """Yields one change per heading, which appends it to the note. The changes can be applied together, in order."""
    gap = "" if draft.text.endswith("\n\n") or not draft.text else "\n" if draft.text.endswith("\n") else "\n\n"
    end = Edit.append("", to=draft.text).start
    for heading in headings:
        edit = Edit.insert(f"{gap}## {heading}\n", at=end)
        yield edit_note(
            f"add the heading {quoted(heading)}", nfc(draft.path), edit, adds=[Fact("heading", nfc(heading))]
        )
        gap = "\n"


def paragraph_edit(draft: Draft, text: str, after: int) -> Edit:
    """Returns the edit that puts text after a line, with blank lines that set it apart."""
    lines = draft.lines
    is_followed = after < len(lines) and lines[after].strip() != ""
    if not after:
        return Edit.insert(text + "\n" * (1 + is_followed), at=(1, 0))
    gap = "\n" if after == frontmatter_length(lines) else "\n\n"
    return Edit.insert(gap + text + "\n" * is_followed, at=draft.end_of(after))
