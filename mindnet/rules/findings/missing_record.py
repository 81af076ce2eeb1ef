"""Reports links and numbers in a decision record or log that name a record or entry which does not exist."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import fold
from mindnet.model.wording import either, quoted
from mindnet.records.file_names import title_after_number
from mindnet.records.log_model import Entry, id_key
from mindnet.records.model import RecordName, RecordReference, RecordRelation
from mindnet.rules.rule import Rule, changes_from, is_record_or_log
from mindnet.rules.rule_input import Subject
from mindnet.vault.links.broken_link_hints import is_broken_on_github, wrong_path_message
from mindnet.vault.records.logs import Log, id_in
from mindnet.vault.records.relation_edges import named_from_log
from mindnet.vault.state import VaultState

if TYPE_CHECKING:
    from mindnet.vault.records.record_collection import Record, RecordCollection


def lost_record(vault: VaultState, resolved: ResolvedLink) -> RecordName | None:
    """Returns the record name that a broken link seems to mean, or None. Only links inside a record count."""
    leads_nowhere = is_broken_on_github(vault, resolved) if resolved.target else resolved.is_missing
    record = vault.record(resolved.file) if leads_nowhere else None
    return record.collection.name_in_link(resolved.link, record.path) if record else None


def _find(subject: Subject) -> Iterator[Finding]:
    if log := subject.vault.logs.get(subject.path):
        yield from _missing_entries(subject, log)
    record = subject.vault.record(subject.path)
    if record is None:
        return
    found: dict[object, Finding] = {}
    for reference, name in sorted([*_in_links(subject), *_in_numbers(subject, record)], key=lambda pair: pair[0][:2]):
        written = reference.link.path if reference.link else reference.written
        namesakes = record.collection.find(reference._replace(name=name, file=""), record.path)
        where = record.collection.folder or "this folder"
        message = f"There is no record {quoted(written)} in {where}.{_hint(record, reference, namesakes)}"
        if reference.link and (resolved := subject.vault.links.resolve(record.path, reference.link)).target:
            message = wrong_path_message(resolved)
        about = (record.path, fold(written))
        finding = Finding("missing_record", record.path, reference.line, reference.column, message, about)
        # A record that is named by its number and then by a link is missing once.
        found.setdefault(fold(written) if namesakes or name.number is None else name.number, finding)
    yield from found.values()


def _hint(record: Record, reference: RecordReference, namesakes: list[Record]) -> str:
    """Returns a sentence that suggests the records with the same title, or else with the same number."""
    if reference.link is None:
        return ""
    if alike := record.collection.by_title.get(title_after_number(reference.link.path)):
        return f" Did you mean {either(other.path for other in alike[:3])}?"
    return f" That is the number of {either(other.path for other in namesakes[:3])}." if namesakes else ""


def _in_links(subject: Subject) -> Iterator[tuple[RecordReference, RecordName]]:
    for resolved in subject.links:
        if name := lost_record(subject.vault, resolved):
            link = resolved.link
            yield RecordReference(link.line, link.column, link.written, link), name


def _in_numbers(subject: Subject, record: Record) -> Iterator[tuple[RecordReference, RecordName]]:
    """Yields the missing records that are named by a number, or by a link inside a property's text."""
    vault, collection = subject.vault, record.collection
    places = {(link.line, link.column) for link in subject.note.links}
    for relation in record.parsed.relations:
        target = relation.target
        if not subject.covers(target.line):
            continue
        if target.link:
            is_note_link = (target.line, target.column) in places
            if not is_note_link and (name := lost_record(vault, vault.links.resolve(record.path, target.link))):
                yield target, name
        elif (
            target.name
            and _surely_names_record(relation, collection)
            and not collection.find(target, record.path)
            and not _is_in_earlier_folder(vault, collection, target.name)
        ):
            yield target, target.name


def _is_in_earlier_folder(vault: VaultState, collection: RecordCollection, name: RecordName) -> bool:
    """Whether the number is lower than all in this collection, and another collection has a record with it."""
    numbers = (record.name.number for record in collection.records if record.name and record.name.number)
    is_below = all(number > (name.number or 0) for number in numbers)
    return is_below and any(other.numbered(name) for other in vault.records.collections if other is not collection)


def _surely_names_record(relation: RecordRelation, collection: RecordCollection) -> bool:
    """Whether a relation's number surely means a record, not a ticket.

    A bare number does not if it is unusually long, or if the relation is only `related_to`.
    """
    name = relation.target.name
    if name is None or relation.target.is_on_the_web or not collection.could_have(name):
        return False
    if not relation.target.written.isdecimal() or name.digits.startswith("0"):
        return True
    widths = (len(record.name.digits) for record in collection.records if record.name)
    return relation.type != "related_to" and (
        len(name.digits) < 4 or any(len(name.digits) <= width for width in widths)
    )


def _missing_entries(subject: Subject, log: Log) -> Iterator[Finding]:
    """Yields a finding for each reference in a log to an id that has the log's prefix but belongs to no entry."""
    numbers = [int(key[-1]) for key in log.by_id if key[-1].isdecimal()]
    # Entries below the first number have usually been moved to an archive.
    first, owners = min(numbers, default=0), subject.graph.outline(log.path).owners
    for entry in log.entries if log.prefix else ():
        for target in _written_ids(entry) if subject.covers(entry.line) else ():
            key = id_key(id_in(target))
            is_gone = (
                key[0] == log.prefix
                and key not in log.other_ids
                and int(target.name.digits if target.name else 0) >= first
            )
            if is_gone and not named_from_log(subject.vault, log, target):
                message = f"There is no entry {quoted(target.written)} in this log."
                about = (owners[entry.section].id, "-".join(key))
                yield Finding("missing_record", log.path, target.line, target.column, message, about)


def _written_ids(entry: Entry) -> list[RecordReference]:
    """Returns the entry's references to ids, one for each id. Ranges are skipped, since they may have holes."""
    targets = [found.target for found in entry.relations if id_in(found.target) and not found.target.is_on_the_web]
    places = Counter(target[:2] for target in targets)
    return list({id_key(id_in(target)): target for target in reversed(targets) if places[target[:2]] == 1}.values())


RULES = (
    Rule(
        code="missing_record",
        scope="note",
        find=_find,
        only_if=is_record_or_log,
        role="Author",
        changes=changes_from("broken_links"),
        summary="A decision record names another that does not exist.",
        details=(
            "The number is a typo, or the record was moved, deleted or never merged. Between records, this replaces "
            "`broken_link` and `dangling_target`. A number with another prefix, such as RFC 7231 among ADRs, is not "
            "checked."
        ),
        failing={"ADR-2.md": "# Seal the wall\nStatus: Accepted, amends ADR-1\n\nUse tar."},
        passing={"ADR-1.md": "# Air the cellar\nStatus: Accepted\n\nOpen the hatch daily."},
    ),
)
