"""Finds the next free number of a collection, and names a file the way its neighbours are named."""

import posixpath
import re
from collections import Counter
from contextlib import suppress
from datetime import date
from itertools import count

from mindnet.edits.copy_style import commonest
from mindnet.edits.record_templates import RECENT
from mindnet.edits.title_to_file_name import slug
from mindnet.model.note import is_note
from mindnet.records.file_names import name_parts, naming_path, record_name, title_after_number
from mindnet.records.model import RecordName
from mindnet.sources.git.files_on_branches import Branches
from mindnet.sources.git.process import GitError
from mindnet.vault.records.duplicate_numbers import looks_like_date, numbers_counted_with
from mindnet.vault.records.loader import paths_in
from mindnet.vault.records.recognize_records import home_of
from mindnet.vault.records.record_collection import Record, RecordCollection
from mindnet.vault.state import VaultState

# How adr-tools names the first record.
_FIRST_NAME = "0000-title.md"
# The count within a year, as in `2024-003-title`.
_SERIAL = re.compile(r"([-_])(\d{2,4})(?![^\W_])")


def series_in(collection: RecordCollection, folder: str) -> list[Record]:
    """Returns the existing records whose naming and numbering a new record in this folder continues, oldest first.

    They are the folder's records with its most common kind of name, or the whole collection's if the folder has none.
    """
    records = [record for record in collection.records if not record.is_companion]
    records = [record for record in records if home_of(record.path) == folder] or records
    usual = commonest(map(_kind_of_name, records), None)
    series = [record for record in records if _kind_of_name(record) == usual]
    names = {record.path: record.name for record in series if record.name}
    # A placeholder such as 9999 is no real number, so it must not make its record the latest.
    numbers = numbers_counted_with(names, min(names)) if names else {}
    return sorted(series, key=lambda record: (numbers.get(record.path, 0), posixpath.basename(record.path)))


def _kind_of_name(record: Record) -> tuple[tuple[str, ...], bool] | None:
    return record.name and (record.name.prefix, bool(record.name.digits))


def next_digits(vault: VaultState, collection: RecordCollection, like: str) -> str:
    """Returns the next free number in the sequence of the record `like`, with its padding. Every git branch counts."""
    own, names = record_name(like) or RecordName((), "0"), _names_on_all_branches(vault, collection, like)
    first = max(numbers_counted_with(names | {like: own}, like).values(), default=0) + 1
    # From 1900 on, the numbers look like years and are not counted.
    taken = {name.number for name in names.values() if name.prefix == own.prefix}
    return str(next(free for free in count(first) if free not in taken)).zfill(len(own.digits))


def _names_on_all_branches(vault: VaultState, collection: RecordCollection, like: str) -> dict[str, RecordName]:
    # A number in the name of a picture or of a note in another sub-folder is no record's.
    homes = {home_of(like), *(home_of(record.path) for record in collection.records)}
    paths = set(paths_in(collection.folder, vault.notes.paths))
    if branches := branches_of(vault):
        paths |= branches.paths_in(collection.folder)
    return {path: name for path in paths if is_note(path) and home_of(path) in homes and (name := record_name(path))}


def branches_of(vault: VaultState) -> Branches | None:
    """Returns the branches of the vault's repository, or None if it has none that git can read."""
    with suppress(GitError):
        return Branches(vault.root) if vault.setup.repository else None
    return None


def unread_branches(vault: VaultState) -> tuple[str, ...]:
    """Returns a notice if the vault is in a repository whose branches cannot be read."""
    is_unread = vault.setup.repository and not branches_of(vault)
    return ("git cannot read this repository, so another branch may have the same number.",) if is_unread else ()


def is_dated(name: RecordName, collection: RecordCollection) -> bool:
    """Whether the digits in a record's name are a year or date rather than a serial number.

    It is False if the collection's serial numbers have passed 1000, since they can then look like years.
    """
    counted = (one.name for one in collection.records if one.name and not looks_like_date(one.name.digits))
    return looks_like_date(name.digits) and not any(1000 < (other.number or 0) != 9999 for other in counted)


def next_stamp(vault: VaultState, collection: RecordCollection, like: str, today: date) -> str:
    """Returns the date prefix for a new record's name, in the format of the existing path `like`.

    That is today's year, month or day, with the next serial number if `like` has one, as in "2026-004".
    """
    own, names = record_name(like) or RecordName((), ""), _names_on_all_branches(vault, collection, like)
    has_century = own.digits.startswith(("19", "20")) and own.digits[4:] <= "12"
    stamp = today.strftime("%Y%m"[: len(own.digits) - 2] if has_century else "%y%m%d")
    if not (serial := _SERIAL.match(title_after_number(like))):
        return stamp
    rests = (title_after_number(path) for path, name in names.items() if name.digits == stamp)
    highest = max((int(found[2]) for rest in rests if (found := _SERIAL.match(rest))), default=0)
    return stamp + serial[1] + str(highest + 1).zfill(len(serial[2]))


def folder_for_successor(record: Record) -> str:
    """Returns the folder for a record's successor: the record's own, or the collection's if the record is archived.

    A sub-folder counts as an archive if all later numbers are in the collection's top folder.
    """
    names = {other.path: other.name for other in record.collection.records if other.name}
    numbers = numbers_counted_with(names, record.path) if record.name else {}
    latest = max(numbers, key=numbers.__getitem__, default=record.path)
    here = [number for path, number in numbers.items() if home_of(path) == home_of(record.path)]
    later = {home_of(path) for path, number in numbers.items() if number > max(here, default=0)}
    is_archive = home_of(latest) == record.collection.folder and len(later) == 1
    return record.collection.folder if is_archive else home_of(record.path)


def name_to_follow(series: list[Record], folder: str) -> str:
    """Returns an example path to name a new record after: a recent record's name, or a default, in `folder`.

    No file need exist at that path.
    """
    if not series:
        return posixpath.join(folder, _FIRST_NAME)
    widths = Counter(len(record.name.digits) for record in series[-RECENT:] if record.name)
    padded = (record for record in reversed(series) if record.name and record.name.digits.startswith("0"))
    latest = next((record for record in padded if record.name and widths[len(record.name.digits)] > 1), series[-1])
    return posixpath.join(folder, latest.path.removeprefix(home_of(latest.path)).lstrip("/"))


def with_number(path: str, digits: str) -> str:
    """Returns a record's path with another number."""
    parts = name_parts(naming_path(path).rpartition("/")[2])
    return _renamed(path, parts.prefix + digits + parts.rest) if parts else path


def record_path(like: str, series: list[Record], title: str, digits: str, today: date) -> str:
    """Returns a new record's path, with its prefix, number or date, and title formatted as in the path `like`."""
    names = [naming_path(record.path).rpartition("/")[2] for record in series[-RECENT:]]
    if not (parts := name_parts(naming_path(like).rpartition("/")[2])) or not record_name(like):
        return _renamed(like, slug(title, names) or "decision")
    number = digits or today.strftime(parts.date_mark.join(("%Y", "%m", "%d")))
    rests = [found.rest for name in names if (found := name_parts(name))] or [parts.rest]
    if digits and not digits.isdecimal():
        rests = [rest[serial.end() :] if (serial := _SERIAL.match(rest)) else rest for rest in rests]
    titles = [rest.lstrip("-_ .–—") for rest in rests]
    if 2 * sum(map(bool, titles)) <= len(titles) or not (words := slug(title, [text for text in titles if text])):
        return _renamed(like, parts.prefix + number)
    joints = (rest.removesuffix(text) for rest, text in zip(rests, titles, strict=True) if text)
    return _renamed(like, parts.prefix + number + commonest(joints, "-") + words)


def _renamed(path: str, name: str) -> str:
    """Returns a record's path with a new name. If the record has a folder of its own, that folder is renamed."""
    old = naming_path(path)
    rest = path.removeprefix(old).replace(f"/{posixpath.basename(old)}.", f"/{name}.")
    return posixpath.join(home_of(path), name + rest)
