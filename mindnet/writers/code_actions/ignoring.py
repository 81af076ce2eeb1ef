"""Adds an ignore where a finding stands, and takes away one that silences nothing."""

import re

from mindnet.graph.selection import section_number
from mindnet.model.finding import Finding
from mindnet.model.note import Note
from mindnet.model.wording import quoted
from mindnet.rules.spans import Spans
from mindnet.text.edits import Edit
from mindnet.writers.code_actions.offer import Offer, draft_of
from mindnet.writers.code_actions.paragraphs import end_above, inserted, top_of
from mindnet.writers.fixing.draft import Fix

_COMMENT = re.compile(
    r"[ \t]*(?:%%\s*mindnet\s*:\s*ignore\b[^%]*%%|<!--\s*mindnet\s*:\s*ignore\b.*?-->)", re.IGNORECASE
)


def ignore_offer(spans: Spans, finding: Finding) -> Offer | None:
    """An ignore holds for a section, so the narrowest one that covers the finding is chosen."""
    if not (draft := draft_of(spans.vault, finding.file)):
        return None
    note, code = draft.note, finding.code
    section = section_number(spans.vault, finding.file, None, finding.line)
    if finding.line == 1 and (finding.gap or not spans.line(finding.file, 1).startswith("#")):
        section = 0
    section = section or note.title or 0
    following = note.sections[section + 1].line if section + 1 < len(note.sections) else None
    places = [top_of(draft, section), end_above(draft, following)]
    # A section's callout belongs right under its heading.
    places = places if note.sections[section].declared_types is None else places[::-1]

    def worked(new: Note, line: int) -> bool:
        return (code, line, section) in new.ignores

    # GitHub shows Obsidian's comments, and a record's reader would take one for text.
    opener, closer = (
        ("<!--", "-->") if spans.vault.setup.is_github or spans.vault.record(finding.file) else ("%%", "%%")
    )
    edit = inserted(draft, f"{opener} mindnet: ignore {code} {closer}", places, worked)
    where = "this note" if section in (0, note.title) else quoted(note.sections[section].heading)
    return edit and Offer(f"Ignore {code} in {where}", finding.file, (edit,))


def removal_offer(spans: Spans, finding: Finding) -> Offer | None:
    """Only for a comment that names this one code."""
    draft, number = draft_of(spans.vault, finding.file), finding.line
    comment = draft and _COMMENT.search(draft.lines[number - 1])
    if not draft or not comment or sum(ignore.line == number for ignore in draft.note.ignores) > 1:
        return None
    edit = Edit(number, comment.start(), comment[0], "")
    if comment[0] == comment.string and number < len(draft.lines):
        is_apart = number + 1 < len(draft.lines) and not draft.lines[number]
        edit = edit._replace(old=edit.old + "\n" * (1 + is_apart))
    title = "Remove this ignore"
    return None if draft.apply([Fix(edit, title)]) else Offer(title, finding.file, (edit,), is_safe=True)
