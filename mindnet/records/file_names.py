"""Parses file names such as `ADR-012-title.md`, and tells records from templates, indexes and daily notes."""

import re
from functools import lru_cache
from typing import NamedTuple

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.note import note_name
from mindnet.records.model import RecordName

_DATE = r"(?:19|20)\d\d(?P<dash>[-_.]?)(?:0[1-9]|1[0-2])(?P=dash)(?:[0-2]\d|3[01])"
_NAME = lazy_pattern(
    rf"(?P<prefix>(?:[^\W\d_]{{1,20}}+[-_ ]?){{0,4}}+)"
    rf"(?:(?P<date>{_DATE})|(?P<digits>\d{{1,6}}+))(?![^\W_])(?P<rest>.*)",
    re.DOTALL,
)
# A cheap filter, run on every path. Only some prefixes allow a space: "ADR 12" is a record and "Note 12" is not.
_MAY_BE_NUMBERED = lazy_pattern(
    r"/(?:(?:[^\W\d_]++[-_]?){0,4}+|[A-Z]{2,6}+ |(?i:adr|rfc|d[eé]cision|entscheidung|proposal) )\d"
)
_PREFIX_WORD = lazy_pattern(r"[^-_ ]+")
# The rest of 1.2.3 and of 0004-1.
_OUTLINE = lazy_pattern(r"\.\d|[-_ ]\d\d?$")
# What a date can start with. After any other number, such as 0004, "24-7-sprinklers" and "q3" are titles.
_START_OF_A_DATE = lazy_pattern(r"\d\d?|(?:19|20)\d\d|[1-9]\d{5}|")
# The rest of 05-01-2024 and 2024-W03, and of a day that is named with its weekday.
_CALENDAR = lazy_pattern(
    r"[-_]\d\d?[-_]\d|[-_ ][wq]\d\d?$"
    r"|\W*(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|daily(?: notes?)?|journal)\W*$",
    re.IGNORECASE,
)
_WORDS_FOR_TEMPLATE = ("template", "vorlage", "modèle", "gabarit", "plantilla")
_TEMPLATE = lazy_pattern(
    rf"(?:^|[\W_])(?:templates|{'|'.join(_WORDS_FOR_TEMPLATE)})(?:$|[\W_])|^(?:[a-z]+[-_])?(?:x{{3,}}|n{{3,}})\b",
    re.IGNORECASE,
)
_LETTERS = lazy_pattern(r"[^\W\d_]+")
_INDEXES = ("readme", "index", "_index")
_DIARIES = frozenset(("_posts", "_drafts", "posts", "blog", "daily", "daily notes", "journal", "journals", "diary"))
# A numbered file is a template only if its name has no other words. "0014-project-templates" is a record.
_TEMPLATE_NAME_WORDS = {*_WORDS_FOR_TEMPLATE, "adr", "madr", "rfc", "decision", "record", "short", "long"}


def parse_record_name(text: str) -> RecordName | None:
    """Returns the prefix and the number or date that the text starts with, or None if it is not named like a record."""
    found = _NAME.match(text)
    if not found or _OUTLINE.match(found["rest"]):
        return None
    if _CALENDAR.match(found["rest"]) and _START_OF_A_DATE.fullmatch(found["digits"] or ""):
        return None
    prefix = tuple(_PREFIX_WORD.findall(found["prefix"].lower()))
    if found["date"] and not prefix and not any(map(str.isalpha, found["rest"])):
        return None
    return RecordName(prefix, found["digits"] or "")


class NameParts(NamedTuple):
    """The text around the number or date in a record's name, as it is written."""

    prefix: str
    rest: str
    # What stands between the year, month and day of a date.
    date_mark: str


def name_parts(text: str) -> NameParts | None:
    found = _NAME.match(text)
    return found and NameParts(found["prefix"], found["rest"], found["dash"] or "")


def title_after_number(path: str) -> str:
    """Returns, in lower case, what follows the number in the name of a record's file or web page."""
    found = _NAME.match(naming_path(path.rstrip("/").removesuffix(".html")).rpartition("/")[2])
    return found["rest"].lower() if found else ""


def page_routes(path: str) -> set[str]:
    """Returns what a record's URL on a generated docs site may end in: "ADR-12-title" and "ADR-12"."""
    name = naming_path(path).rpartition("/")[2]
    found = _NAME.match(name)
    return {name, name[: found.start("rest")]} if found and found["prefix"] else {name}


@lru_cache(maxsize=16384)
def naming_path(path: str) -> str:
    """Returns the note's path without `.md`, or its folder if the note is the folder's main page.

    A main page is a README, an index, or a note with the folder's name: `adr/0007-dns/README.md` gives `adr/0007-dns`.
    """
    folder, name = path.rpartition("/")[0], note_name(path)
    stands_for_folder = name.lower() in _INDEXES or folder.rpartition("/")[2] == name
    return folder if folder and stands_for_folder else f"{folder}/{name}".removeprefix("/")


@lru_cache(maxsize=16384)
def record_name(path: str) -> RecordName | None:
    """Returns the prefix and number in a file's name. None if it has no number or date, or is a daily note or post."""
    folder, _, text = naming_path(path).rpartition("/")
    name = parse_record_name(text)
    if name is None or not _MAY_BE_NUMBERED.match(f"/{text}") or (text == name.digits and len(text) < 3):
        return None
    return None if not name.digits and not _DIARIES.isdisjoint(folder.lower().split("/")) else name


def may_be_numbered(path: str) -> bool:
    return _MAY_BE_NUMBERED.search(f"/{path}") is not None


def numbered_notes(paths: list[str]) -> dict[str, RecordName]:
    """Maps each path that is named like a record to its parsed name, sorted by path.

    Templates and indexes are left out. A record that is a folder is listed once, by its README or index if it has one.
    """
    chosen: dict[str, tuple[str, RecordName]] = {}
    for path in sorted(filter(may_be_numbered, paths)):
        if (name := record_name(path)) and not is_index(f"{naming_path(path)}.md") and not is_template(path):
            first = chosen.setdefault(naming_path(path), (path, name))[0]
            if is_index(path) and not is_index(first):
                chosen[naming_path(path)] = path, name
    return dict(sorted(chosen.values()))


def is_index(path: str) -> bool:
    name = note_name(path).lower()
    return name.lstrip("0-_ ") in (*_INDEXES, "toc", "summary", "contents")


def is_template(path: str) -> bool:
    folder, _, text = naming_path(path).rpartition("/")
    if folder.rpartition("/")[2].lower() in ("template", "templates"):
        return True
    name = parse_record_name(text)
    if name is None or name.number == 0:
        return bool(_TEMPLATE.search(text))
    words = set(_LETTERS.findall(text.lower()))
    return bool(_TEMPLATE.search(text)) and words - {*name.prefix} <= _TEMPLATE_NAME_WORDS


def padded_like(digits: str, number: int) -> str:
    """Formats `number` with the zero padding of the example `digits`: 8 is "008" for "012", and "8" for "12"."""
    return str(number).zfill(len(digits) if digits.startswith("0") else 0)
