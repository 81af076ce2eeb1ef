"""Chooses the completions for the text at the cursor."""

from collections.abc import Callable, Iterable
from itertools import islice

from mindnet.engine.snapshot import Snapshot
from mindnet.model.finding import Finding, Place
from mindnet.notes.reader import parse_note
from mindnet.queries.editing import word_completion
from mindnet.queries.editing.cursor_context import TypedLink, typed_at, with_line
from mindnet.queries.editing.link_completion import LinkCompleter
from mindnet.queries.editing.references import node_at
from mindnet.queries.editing.suggestion import MOST_SUGGESTIONS, Suggestion
from mindnet.rules.gap_closing_edges import openings


def suggest(lines: list[str], place: Place, snapshot_with: Callable[[str], Snapshot | None]) -> list[Suggestion]:
    """Returns the completions at `place`, most useful first.

    `snapshot_with(text)` returns a snapshot in which this note has that text. It is called without the half-typed word
    or link, which could hide the gap that the user is about to close.
    """
    typed = typed_at(lines, place.line, place.column)
    snapshot = typed and snapshot_with(with_line(lines, place.line, typed.without))
    if not typed or not snapshot or not snapshot.vault.has_note(place.file):
        return []
    graph, vault = snapshot.graph, snapshot.vault
    node = node_at(graph, place)
    findings: list[Finding] = [] if vault.is_excluded(place.file) else snapshot.findings([place.file]).reported
    open_here = [opening for opening in openings(graph, place.file, findings) if opening.node == node]
    found: Iterable[Suggestion]
    if isinstance(typed, TypedLink):
        finished = parse_note(with_line(lines, place.line, typed.finished))
        link = next((link for link in finished.links if (link.line, link.column) == (place.line, typed.column)), None)
        if link is None:
            return []
        found = LinkCompleter(graph, node, vault.links.resolve(place.file, link).type, typed, open_here).suggestions()
    elif typed.kind == "type":
        found = word_completion.node_types(graph, typed)
    elif typed.kind == "status":
        found = word_completion.statuses(graph, typed)
    elif typed.kind == "record_status":
        in_record = vault.record(place.file) or vault.logs.get(place.file)
        found = map(word_completion.as_prose, word_completion.statuses(graph, typed)) if in_record else ()
    else:
        found = word_completion.edge_types(graph, place.file, typed, open_here)
    return list(islice(found, MOST_SUGGESTIONS))
