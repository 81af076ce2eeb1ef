"""Where a new paragraph goes in a section, so that it is read as meant and disturbs nothing."""

from collections.abc import Callable, Iterator

from mindnet.model.note import Note
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.notes.reader import body_blocks, parse_note
from mindnet.text.decoding import decode
from mindnet.text.edits import Edit, apply_edits
from mindnet.writers.fixing.draft import Draft


def top_of(draft: Draft, section: int) -> int:
    """The last line of its heading, or of the properties. 0 is above the first line."""
    if not section:
        return frontmatter_length(draft.lines)
    line = draft.note.sections[section].line
    return next((run.end for run in body_blocks(draft.text) if run.start + 1 == line), line)


def end_above(draft: Draft, line: int | None) -> int:
    """The last line with text above this one, or in the note."""
    above = range(len(draft.lines) if line is None else line - 1, 0, -1)
    return next((number for number in above if draft.lines[number - 1].strip()), 0)


def inserted(draft: Draft, text: str, after: list[int], worked: Callable[[Note, int], bool]) -> Edit | None:
    """After the first of these lines where it works. `worked` gets the new note and the paragraph's line."""
    for edit, line in _edits(draft, text, after):
        note = parse_note(decode(apply_edits(draft.data, [edit])).text)
        if _meaning(note, but=line) == _meaning(parse_note(draft.text)) and worked(note, line):
            return edit
    return None


def _edits(draft: Draft, text: str, after: list[int]) -> Iterator[tuple[Edit, int]]:
    lines = draft.lines
    for line in dict.fromkeys(after):
        is_followed = line < len(lines) and lines[line].strip() != ""
        if not line:
            yield Edit(1, 0, "", text + "\n" * (1 + is_followed)), 1
        else:
            gap = 1 if line == frontmatter_length(lines) else 2
            yield Edit(line, len(lines[line - 1]), "", "\n" * gap + text + "\n" * is_followed), line + gap


def _meaning(note: Note, but: int = 0) -> tuple[object, ...]:
    return (
        note.properties,
        [(link.section, link.written, link.type_labels) for link in note.links if link.line != but],
        [(section.heading, section.declared_types) for section in note.sections],
        note.blocks,
        [fault.code for fault in note.faults],
    )
