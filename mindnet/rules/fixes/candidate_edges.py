"""Turns the candidates under a heading such as "Candidates" into edges."""

from collections.abc import Iterator

from mindnet.edits.change import Change, Fact, edit_note
from mindnet.edits.insert_line import heading_end
from mindnet.edits.note_in_memory import Draft
from mindnet.graph.note_nodes import zone_of
from mindnet.model.names import as_name
from mindnet.model.note import Note
from mindnet.model.wording import quoted
from mindnet.text.edits import Edit
from mindnet.vault.state import VaultState

_GERMAN_HEADINGS = ("kandidaten", "unzugeordnete_kanten")


def candidate_sections(vault: VaultState, path: str, note: Note) -> list[int]:
    """Returns the numbers of the candidate sections that hold a typed link."""
    typed_lines = [link.line for link in note.links if vault.links.resolve(path, link).type]
    return [
        number
        for number, section in enumerate(note.sections)
        if number not in (0, note.title)
        and zone_of(section.heading) == "candidate"
        and any(section.line < line <= section.last_line for line in typed_lines)
    ]


def promote_candidates(draft: Draft, line: int | None = None) -> Iterator[Change]:
    """Yields a change that turns a candidate section's links into edges, for each such section or those at `line`.

    It inserts a "Note links" heading directly below the section's own, so no text has to move.
    """
    for number in candidate_sections(draft.vault, draft.path, draft.note):
        section = draft.note.sections[number]
        if line is None or section.line <= line <= section.last_line:
            name = "Note-Verbindungen" if as_name(section.heading) in _GERMAN_HEADINGS else "Note links"
            edit = Edit.insert(f"\n{'#' * section.level} {name}\n", at=(heading_end(draft, number) + 1, 0))
            title = f"promote the edges under {quoted(section.heading)}"
            yield edit_note(title, draft.path, edit, adds=[Fact("heading", name)])
