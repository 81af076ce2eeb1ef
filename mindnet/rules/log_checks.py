"""The checks of a decision log's entries. Their findings have the same codes as those of records."""

from collections import Counter
from collections.abc import Iterator

from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Finding, Place
from mindnet.model.wording import either, quoted, some
from mindnet.records.log_model import Entry, id_key
from mindnet.records.model import SUPERSEDED_BY, RecordReference
from mindnet.rules import doubt_wording
from mindnet.rules.subject import Subject
from mindnet.vault.records.logs import Log, id_in
from mindnet.vault.records.relation_edges import named_from_log


def stale_entries(subject: Subject, log: Log) -> Iterator[Finding]:
    """Yields a finding for each superseded entry that looks as if it were in force."""
    traversal = subject.context.shared(Traversal)
    for node in (node for node in subject.joined_nodes if node.is_entry and not node.inactive):
        entry = log.by_section[node.section]
        # Most logs only grow, and state no status. Elsewhere it is enough that the entry names its successor.
        if entry.status is None and (not log.keeps_statuses or any(r.type == SUPERSEDED_BY for r in entry.relations)):
            continue
        if "superseded" not in node.statuses and (causes := traversal.superseded_by(node)):
            by = either(f"{quoted(c.by.label)} {doubt_wording.location(c.place)}" for c in causes[:3] if c.by)
            said = (
                f"its status is still {quoted(entry.status.text)}" if entry.status else "it has no status that says so"
            )
            message = f"{quoted(node.label)} is superseded by {by}, but {said}. Readers will take it to be in force."
            yield Finding(
                "stale_status", log.path, entry.status.line if entry.status else entry.line, 0, message, (node.id,)
            )


def missing_entries(subject: Subject, log: Log) -> Iterator[Finding]:
    """Yields a finding for each id in a relation that fits the log, and that nothing has."""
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
    """Returns each id that the entry's relations give once, except the members of a range, which may have gaps."""
    targets = [found.target for found in entry.relations if id_in(found.target) and not found.target.is_on_the_web]
    places = Counter(target[:2] for target in targets)
    return list({id_key(id_in(target)): target for target in reversed(targets) if places[target[:2]] == 1}.values())


def duplicate_entries(subject: Subject, log: Log) -> Iterator[Finding]:
    """Yields a finding for each id that several entries have. Numbered headings may start again, so they raise none."""
    for key, entries in log.by_id.items() if log.prefix else ():
        if len(entries) > 1 and any(subject.covers(entry.line) for entry in entries):
            lines = [str(entry.line) for entry in entries]
            listed = either(lines, "and") if len(lines) <= 5 else some(lines, 5)
            message = (
                f"The entries on the lines {listed} have the same id, {entries[0].id}, so a relation that gives it"
                f" makes no edge. Give {'one' if len(lines) == 2 else 'all but one'} of them a free id."
            )
            places = tuple(Place(log.path, entry.line) for entry in entries)
            yield Finding("duplicate_number", log.path, entries[0].line, 0, message, (log.path, "-".join(key)), places)
