"""Handles "go to definition" and "find references"."""

from itertools import islice

from lsprotocol import types

from mindnet.lsp.positions import NoteView
from mindnet.model.finding import Place
from mindnet.queries.editing import references as found_in_notes
from mindnet.queries.editing.references import (
    ReferenceAt,
    TypeWord,
    pointed_at,
    section_at,
    target_span,
    vocabulary_row,
)

MOST_REFERENCES = 5000


def definition(view: NoteView, params: types.DefinitionParams) -> types.Location | None:
    pointed = pointed_at(view.spans, view.place(params.position))
    if isinstance(pointed, TypeWord):
        return _vocabulary_row(view, pointed.type)
    span = pointed and target_span(view.spans, pointed)
    return span and view.location(span)


def references(view: NoteView, params: types.ReferenceParams) -> list[types.Location]:
    spans, place = view.spans, view.place(params.position)
    pointed = pointed_at(spans, place)
    if isinstance(pointed, TypeWord):
        declared = _vocabulary_row(view, pointed.type)
        found = found_in_notes.edges_of_type(spans, pointed.type)
    elif pointed and not pointed.target:
        declared, found = None, found_in_notes.references_to_missing(spans, pointed)
    else:
        path, section = _referred_to(view, place, pointed)
        span = target_span(spans, pointed) if pointed else spans.of_section(path, section)
        declared, found = span and view.location(span), found_in_notes.references_to(spans, path, section)
    locations = [view.location(span) for span in islice(found, MOST_REFERENCES)]
    if len(locations) == MOST_REFERENCES:
        view.server.tell(f"only the first {MOST_REFERENCES:,} are listed.", types.MessageType.Info)
    return [declared, *locations] if declared and params.context.include_declaration else locations


def _referred_to(view: NoteView, place: Place, pointed: ReferenceAt | None) -> tuple[str, int]:
    """Returns the path and section of the link's target, else of the heading under the cursor, else of the note."""
    if pointed and pointed.target:
        return pointed.target, pointed.section
    note, section = view.vault.note(view.path), section_at(view.graph, place)
    return view.path, section if note.sections[section].line == place.line and section != note.title else 0


def _vocabulary_row(view: NoteView, edge_type: str) -> types.Location | None:
    if not (row := vocabulary_row(view.vault, edge_type)):
        return None
    file, line = row
    is_inside = file.is_relative_to(view.vault.root)
    uri = view.uri(file.relative_to(view.vault.root).as_posix()) if is_inside else file.as_uri()
    return types.Location(uri, types.Range(types.Position(line - 1, 0), types.Position(line - 1, 0)))
