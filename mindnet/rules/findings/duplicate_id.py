"""Reports notes that have the same `id` or `nodeInstanceId` property."""

from collections import Counter
from collections.abc import Iterator

from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.finding import Finding, Place
from mindnet.model.grouping import grouped
from mindnet.model.names import fold
from mindnet.model.note import DISCOURSE_ID
from mindnet.model.wording import counted, quoted, some
from mindnet.rules.rule import Related, Rule
from mindnet.rules.rule_input import Subject
from mindnet.rules.spans import Span, Spans
from mindnet.vault.state import VaultState


class _NotesById:
    def __init__(self, graph: Graph) -> None:
        self._vault = graph.vault

    @cached_method
    def get(self, value: str) -> dict[str | None, list[str]]:
        """Returns the sorted paths of the notes that have this id, grouped by their collection of records."""
        vault = self._vault
        notes = (path for path in vault.notes.mentioning("alias", value) if not vault.is_excluded(path))
        holders = sorted(path for path in notes if value in map(fold, vault.note(path).values("id")))
        return grouped((_collection_of(vault, path), path) for path in holders)


def _collection_of(vault: VaultState, path: str) -> str | None:
    record = vault.record(path)
    return record.collection.folder if record else None


def _find(subject: Subject) -> Iterator[Finding]:
    """Yields the findings for the note's `id` and `nodeInstanceId`, if other notes have the same.

    A repeated `id` gets one finding for each note after the first, so that a baseline still fits when one is fixed.
    """
    for value in dict.fromkeys(map(fold, subject.note.values("id"))):
        holders = subject.context.shared(_NotesById).get(value)[_collection_of(subject.vault, subject.path)]
        first = holders[0]
        for path in holders[1:] if subject.path == first else [subject.path]:
            message = f"{first} and {path} have the same id, {quoted(value)}."
            yield Finding("duplicate_id", path, 1, 0, message, (value, path), (Place(path, 1), Place(first, 1)))
    for value in subject.note.values(DISCOURSE_ID)[:1]:
        if finding := subject.context.shared(_node_id_findings).get(value):
            yield finding


def _node_id_findings(graph: Graph) -> dict[str, Finding]:
    """Returns one finding for each repeated `nodeInstanceId`, since a template can copy it into hundreds of notes."""
    discourse, findings = graph.vault.discourse, {}
    if discourse is None:
        return {}
    ends = Counter(end for found in discourse.plugin.relations for end in {found.source, found.destination})
    for value, holders in discourse.holders.items():
        if len(holders) > 1:
            message = f"{some(holders, 3)} have the same nodeInstanceId, {quoted(value)}."
            if ends[value]:
                message += (
                    f" So no edge comes from the {counted(ends[value], 'relation')} of Discourse Graphs with that id."
                )
            message += " Delete the property from all but one of them, and from their template if it has it."
            places = tuple(Place(path, 1) for path in holders)
            findings[value] = Finding("duplicate_id", *places[0], message, (DISCOURSE_ID, value), places)
    return findings


def _span(spans: Spans, finding: Finding) -> Span:
    line = spans.property_line(finding.file, DISCOURSE_ID if finding.about[0] == DISCOURSE_ID else "id")
    return spans.of_line(finding.file, line) if line else spans.of_place(finding.place)


def _related(spans: Spans, finding: Finding) -> Related:
    others = (place.file for place in finding.related if place != finding.place)
    return ((_span(spans, finding._replace(file=file)), "The same id") for file in others)


RULES = (
    Rule(
        code="duplicate_id",
        scope="note",
        find=_find,
        only_in="check",
        span=_span,
        related=_related,
        stable_about=1,
        summary="Several notes have the same `id` property.",
        details=(
            "Usually a note was copied. `mindnet council` finds follow-ups by id, and cannot tell such notes apart. "
            "Ids of decision records are compared only within their collection. The `nodeInstanceId` of the Discourse "
            "Graphs plugin is checked too, since a relation to a shared id makes no edge."
        ),
        failing={"Flood.md": "---\nid: 17\n---", "Storm.md": "---\nid: 17\n---"},
        passing={"Storm.md": "---\nid: 18\n---"},
    ),
)
