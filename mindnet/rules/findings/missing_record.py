"""Links and numbers that name a decision record that is not there."""

from collections.abc import Iterator

from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import fold
from mindnet.model.wording import either, quoted
from mindnet.records.file_names import title_after_number
from mindnet.records.model import RecordName, RecordReference, RecordRelation
from mindnet.rules.record_samples import sample_record
from mindnet.rules.rule import Rule
from mindnet.rules.subject import SelectionSubject, Subject
from mindnet.vault.links.broken_on_github import is_broken_on_github, wrong_path_message
from mindnet.vault.records.catalogue import Collection, Record
from mindnet.vault.vault import Vault


def lost_record(vault: Vault, resolved: ResolvedLink) -> RecordName | None:
    """The name in a record's link that leads nowhere, if it is made like those of the collection."""
    leads_nowhere = is_broken_on_github(vault, resolved) if resolved.target else resolved.is_missing
    record = vault.record(resolved.file) if leads_nowhere else None
    return record.collection.name_in_link(resolved.link, record.path) if record else None


def _find(subject: Subject) -> Iterator[Finding]:
    record = subject.vault.record(subject.path)
    if record is None:
        return
    found: dict[object, Finding] = {}
    for reference, name in sorted([*_in_links(subject), *_in_numbers(subject, record)], key=lambda pair: pair[0][:2]):
        written = reference.link.path if reference.link else reference.written
        namesakes = record.collection.named(reference._replace(name=name, file=""), record.path)
        where = record.collection.folder or "this folder"
        message = f"There is no record {quoted(written)} in {where}.{_hint(record, reference, namesakes)}"
        if reference.link and (resolved := subject.vault.resolve(record.path, reference.link)).target:
            message = wrong_path_message(resolved)
        finding = Finding("missing_record", record.path, *reference[:2], message, (record.path, fold(written)))
        # A record that is named by its number and then by a link is missing once.
        found.setdefault(fold(written) if namesakes or name.number is None else name.number, finding)
    yield from found.values()


def _hint(record: Record, reference: RecordReference, namesakes: list[Record]) -> str:
    """A record that was numbered anew keeps its title, and one that was renamed its number."""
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
    """Also in links inside a property's text, which are none to the note."""
    vault, collection = subject.vault, record.collection
    places = {link[:2] for link in subject.note.links}
    for relation in record.reading.relations:
        target = relation.target
        if isinstance(subject, SelectionSubject) and target.line not in subject.selection.lines:
            continue
        if target.link:
            if target[:2] not in places and (name := lost_record(vault, vault.resolve(record.path, target.link))):
                yield target, name
        elif target.name and _is_sure(relation, collection) and not collection.named(target, record.path):
            yield target, target.name


def _is_sure(relation: RecordRelation, collection: Collection) -> bool:
    """A bare number is as likely a ticket's if it is only "related", or longer than those of the records."""
    name = relation.target.name
    if name is None or relation.target.is_on_the_web or not collection.knows(name):
        return False
    if not relation.target.written.isdecimal() or name.digits.startswith("0"):
        return True
    widths = (len(record.name.digits) for record in collection.records if record.name)
    return relation.type != "related_to" and (
        len(name.digits) < 4 or any(len(name.digits) <= width for width in widths)
    )


RULES = (
    Rule(
        code="missing_record",
        severity="warning",
        scope="note",
        find=_find,
        role="Author",
        summary="A decision record names another that does not exist.",
        details=(
            "The number is a slip, or the record was moved, renamed, deleted or never merged. Between records this "
            "takes the place of `broken_link` and `dangling_target`. A number with another prefix, such as RFC 7231 "
            "among ADRs, names no record of the collection."
        ),
        failing={"0002-seal-the-wall.md": sample_record("Seal the wall", "Accepted, amends ADR-1")},
        passing={"0001-air-the-cellar.md": sample_record("Air the cellar")},
    ),
)
