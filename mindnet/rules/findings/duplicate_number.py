"""Reports decision records, and entries of a log, that have the same number."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding, Place
from mindnet.model.wording import in_a_sentence, quoted
from mindnet.records.model import RecordReference
from mindnet.rules import doubt_wording
from mindnet.rules.rule import ChangeContext, Rule, is_record_or_log, other_places
from mindnet.rules.rule_input import Subject
from mindnet.vault.records.logs import Log
from mindnet.vault.state import VaultState

if TYPE_CHECKING:
    from mindnet.vault.records.record_collection import Record, RecordCollection


def _find(subject: Subject) -> Iterator[Finding]:
    if log := subject.vault.logs.get(subject.path):
        yield from _duplicate_entries(subject, log)
    if subject.vault.record(subject.path) and (finding := subject.context.shared(_findings).get(subject.path)):
        yield finding


def _findings(graph: Graph) -> dict[str, Finding]:
    """Maps the path of each record with a repeated number to the one finding for that number."""
    vault, findings = graph.vault, dict[str, Finding]()
    for collection in vault.records.collections:
        included = ([one for one in group if not vault.is_excluded(one.path)] for group in collection.duplicates)
        groups = [group for group in included if len(group) > 1]
        for group, ambiguous in zip(groups, _ambiguous_references(vault, collection, groups), strict=True):
            findings |= dict.fromkeys((record.path for record in group), _finding(group, ambiguous))
    return findings


def _ambiguous_references(
    vault: VaultState, collection: RecordCollection, groups: list[list[Record]]
) -> list[list[tuple[str, RecordReference]]]:
    """Returns, for each group of records with one number, the references to that number and their files."""
    found: list[list[tuple[str, RecordReference]]] = [[] for _ in groups]
    by_path = {record.path: ambiguous for group, ambiguous in zip(groups, found, strict=True) for record in group}
    for record in collection.records if groups else ():
        references = dict.fromkeys(mention.target for mention in record.parsed.relations if not mention.target.link)
        for reference in () if vault.is_excluded(record.path) else references:
            named = collection.find(reference, record.path)
            if len(named) > 1 and (meant := next((one.path for one in named if one.path in by_path), None)):
                by_path[meant].append((record.path, reference))
    return found


def _finding(group: list[Record], ambiguous: list[tuple[str, RecordReference]]) -> Finding:
    paths = [record.path for record in group]
    number = group[0].name.digits if group[0].name else ""
    message = f"{in_a_sentence(paths)} have the same number, {number}."
    if ambiguous:
        places = [
            f"{quoted(mention.written)} {doubt_wording.location(Place(path, mention.line))}"
            for path, mention in ambiguous
        ]
        makes = "makes" if len(places) == 1 else "make"
        message += f" So it is unclear which is meant by {in_a_sentence(places)}, which {makes} no edge."
    message += f" Give {'one' if len(paths) == 2 else 'all but one'} of them a free number."
    # The referring records are included, so that --since and a baseline report a further one as new.
    about = tuple(dict.fromkeys([*paths, *(path for path, _ in ambiguous)]))
    return Finding("duplicate_number", paths[0], 1, 0, message, about, tuple(Place(path, 1) for path in paths))


def _duplicate_entries(subject: Subject, log: Log) -> Iterator[Finding]:
    """Yields a finding for each id that several entries of a log share.

    A log whose entries have plain numbers is exempt, since its numbering may restart.
    """
    for key, entries in log.by_id.items() if log.prefix else ():
        if len(entries) > 1 and any(subject.covers(entry.line) for entry in entries):
            lines = [str(entry.line) for entry in entries]
            message = (
                f"The entries on the lines {in_a_sentence(lines)} have the same id, {entries[0].id}, so a relation that"
                f" gives it makes no edge. Give {'one' if len(lines) == 2 else 'all but one'} of them a free id."
            )
            places = tuple(Place(log.path, entry.line) for entry in entries)
            yield Finding("duplicate_number", log.path, entries[0].line, 0, message, (log.path, "-".join(key)), places)


def _reach(context: ChangeContext) -> Iterator[str]:
    """Yields the notes to check again: the records with a duplicate number in each edited collection.

    Their finding lists the references to that number, which the edit may have changed.
    """
    records = filter(None, map(context.graph.vault.record, context.change.edited))
    for collection in {record.collection for record in records}:
        yield from (record.path for group in collection.duplicates for record in group)


RULES = (
    Rule(
        code="duplicate_number",
        scope=_reach,
        find=_find,
        only_if=is_record_or_log,
        role="Author",
        related=other_places("This record has the same number"),
        subgroup_known_to=("since", "baseline"),
        summary="Several decision records have the same number.",
        details=(
            "This happens when two branches each take the next free number. Renumber one record, or ignore the "
            "finding in any of them. A relation that gives only that number makes no edge, and the finding lists "
            "those. Dates, appendices, reviews, translations, `0012a` beside `0012`, and folders that each count from "
            "1 are not duplicates."
        ),
        failing={
            "ADR-1-air.md": "# Air the cellar\nStatus: Accepted\n\nOpen the hatch daily.",
            "ADR-1-seal.md": "# Seal the wall\nStatus: Accepted\n\nUse tar.",
        },
        passing={
            "ADR-1-seal.md": "# Seal the wall\nStatus: Accepted\n\nUse tar.\n%% mindnet: ignore duplicate_number %%"
        },
    ),
)
