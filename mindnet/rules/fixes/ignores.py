"""Adds the comment that silences a finding, and removes one that silences nothing."""

from collections.abc import Iterator

from mindnet.edits.change import Change, Fact, edit_note
from mindnet.edits.insert_line import add_paragraph, heading_end, last_text_line
from mindnet.edits.link_style import NoteStyle
from mindnet.graph.select_nodes import section_number
from mindnet.model.finding import Finding
from mindnet.model.wording import quoted
from mindnet.notes.ignore_comments import closed_ignore_comment
from mindnet.records.log_model import ROW_LEVEL
from mindnet.rules.fixes.context import FixContext
from mindnet.text.edits import Edit


def changes(finding: Finding, context: FixContext) -> Iterator[Change]:
    """Yields the removal of an unused ignore comment. The verifier refuses it if the comment names other codes too."""
    lines, number = context.verifier.draft(finding.file).lines, finding.line
    line = lines[number - 1]
    if comment := closed_ignore_comment(line):
        start = len(line[: comment.start()].rstrip(" \t"))
        text = line[start : comment.end()]
        if text == line and number < len(lines):
            text += "\n\n" if number + 1 < len(lines) and not lines[number] else "\n"
        edit, ignore = Edit.delete(text, at=(number, start)), Fact("ignore", finding.ignored_code or "")
        yield edit_note("remove this ignore", finding.file, edit, removes=[ignore], is_safe=True)


def add_ignore(finding: Finding, context: FixContext) -> Change | None:
    """Returns the change that puts an ignore comment into the narrowest section that covers the finding."""
    if finding.ignored_code is not None:
        return None
    path, code = finding.file, finding.code
    draft = context.verifier.draft(path)
    note, section = draft.note, section_number(context.vault, path, None, finding.line)
    if finding.line == 1 and (finding.gap or not draft.lines[0].startswith("#")):
        section = 0
    section = section or note.title or 0
    next_heading = note.sections[section + 1].line if section + 1 < len(note.sections) else None
    places = [heading_end(draft, section), last_text_line(draft, next_heading)]
    if note.sections[section].declared_types is not None:
        # The section's callout belongs right under its heading.
        places.reverse()
    where = "this note" if section in (0, note.title) else quoted(note.sections[section].heading)
    comment = NoteStyle(context.vault, path).comment(f"mindnet: ignore {code}")
    title, ignore = f"ignore {code} in {where}", Fact("ignore", code)
    if note.sections[section].level == ROW_LEVEL:
        last_cell_end = len(draft.lines[finding.line - 1].rstrip().removesuffix("|").rstrip())
        return edit_note(title, path, Edit.insert(f" {comment}", at=(finding.line, last_cell_end)), adds=[ignore])
    return add_paragraph(context.verifier, title, path, comment, ignore, after=places)
