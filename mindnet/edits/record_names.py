"""Finds the next free number of a collection, and names a file the way its neighbours are named."""

import posixpath
from collections import Counter
from datetime import date
from itertools import count

from mindnet.edits.titles import slug
from mindnet.model.note import is_note
from mindnet.records.file_names import name_parts, naming_path, record_name
from mindnet.records.model import RecordName
from mindnet.sources.git.branches import Branches
from mindnet.vault.records.catalogue import Record, RecordCollection
from mindnet.vault.records.loader import paths_in
from mindnet.vault.records.recognition import home_of
from mindnet.vault.records.shared_numbers import numbers_counted_with
from mindnet.vault.state import VaultState

# How adr-tools names the first record.
_FIRST_NAME = "0000-title.md"
_RECENT = 10


def series_in(collection: RecordCollection, folder: str) -> list[Record]:
    """Return the records that a new one in this folder follows, the latest last.

    They are those with the folder's usual kind of name. A folder without records follows the whole collection.
    """
    records = [record for record in collection.records if not record.is_companion]
    records = [record for record in records if home_of(record.path) == folder] or records
    kinds = Counter(map(_kind_of_name, records))
    series = [record for record in records if _kind_of_name(record) == max(kinds, key=kinds.__getitem__)]
    names = {record.path: record.name for record in series if record.name}
    # 9999 and the like await their number.
    numbers = numbers_counted_with(names, min(names)) if names else {}
    return sorted(series, key=lambda record: (numbers.get(record.path, 0), posixpath.basename(record.path)))


def _kind_of_name(record: Record) -> tuple[tuple[str, ...], bool] | None:
    return record.name and (record.name.prefix, bool(record.name.digits))


def next_digits(vault: VaultState, collection: RecordCollection, like: str) -> str:
    """Return the number after the highest that is counted with `like`, here or on any branch, and padded as it is."""
    own = record_name(like) or RecordName((), "0")
    # A number in the name of a picture or of a note in another sub-folder is no record's.
    homes = {home_of(like), *(home_of(record.path) for record in collection.records)}
    paths = set(paths_in(collection.folder, vault.notes.paths))
    if vault.setup.repository:
        paths |= Branches(vault.root).paths_in(collection.folder)
    names = {path: name for path in paths if is_note(path) and home_of(path) in homes and (name := record_name(path))}
    number = max(numbers_counted_with(names | {like: own}, like).values(), default=0) + 1
    # From 1900 on, the numbers look like years and are not counted.
    taken = {name.number for name in names.values() if name.prefix == own.prefix}
    return str(next(free for free in count(number) if free not in taken)).zfill(len(own.digits))


def name_to_follow(series: list[Record], folder: str) -> str:
    """Return the path of a record in this folder whose name a new one should look like."""
    if not series:
        return posixpath.join(folder, _FIRST_NAME)
    widths = Counter(len(record.name.digits) for record in series[-_RECENT:] if record.name)
    padded = (record for record in reversed(series) if record.name and record.name.digits.startswith("0"))
    latest = next((record for record in padded if record.name and widths[len(record.name.digits)] > 1), series[-1])
    return posixpath.join(folder, latest.path.removeprefix(home_of(latest.path)).lstrip("/"))


def with_number(path: str, digits: str) -> str:
    """Return a record's path with another number."""
    parts = name_parts(naming_path(path).rpartition("/")[2])
    return _renamed(path, parts.prefix + digits + parts.rest) if parts else path


def record_path(like: str, series: list[Record], title: str, digits: str, today: date) -> str:
    """Return the path of a new record, with the prefix, the number or date, and the kind of title that `like` has."""
    names = [naming_path(record.path).rpartition("/")[2] for record in series[-_RECENT:]]
    if not (parts := name_parts(naming_path(like).rpartition("/")[2])) or not record_name(like):
        return _renamed(like, slug(title, names) or "decision")
    number = digits or today.strftime(parts.date_mark.join(("%Y", "%m", "%d")))
    rests = [found.rest for name in names if (found := name_parts(name))] or [parts.rest]
    titles = [rest.lstrip("-_ .–—") for rest in rests]
    if 2 * sum(map(bool, titles)) <= len(titles) or not (words := slug(title, [text for text in titles if text])):
        return _renamed(like, parts.prefix + number)
    joints = Counter(rest.removesuffix(text) for rest, text in zip(rests, titles, strict=True) if text)
    return _renamed(like, parts.prefix + number + max(joints, key=joints.__getitem__) + words)


def _renamed(path: str, name: str) -> str:
    """Return the path with another name for the record, which may be the name of a folder that it has to itself."""
    old = naming_path(path)
    rest = path.removeprefix(old).replace(f"/{posixpath.basename(old)}.", f"/{name}.")
    return posixpath.join(home_of(path), name + rest)
