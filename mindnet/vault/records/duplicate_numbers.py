"""Finds notes with the same record number, and tells duplicates from reviews, appendices and translations."""

import re
from collections import Counter
from collections.abc import Mapping

from mindnet.model.grouping import grouped
from mindnet.records.file_names import title_after_number
from mindnet.records.model import CONTEXT, DECISION, ParsedRecord, RecordName, phrase_of
from mindnet.vault.records.recognize_records import USUAL_PREFIXES, home_of

# A year, a year and a month, or a date with a short year.
_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])?|[1-9]\d(?:0[1-9]|1[0-2])[0-3]\d")
_SUB_NUMBER = re.compile(r"[-_](\d+)(?![^\W_])")
# Proposals carry these until they are merged and get a number.
_UNASSIGNED = (0, 9999)

# The prefix, the number, and the second number of a name such as `0012-1-dns`.
Number = tuple[tuple[str, ...], int, str]
_REVIEW_WORDS = frozenset(("review", "reviews", "critique", "critiques", "debate", "feedback", "comments"))
_COMPANION_WORDS = _REVIEW_WORDS.union(
    ("addendum", "amendment", "annex", "appendices", "appendix", "attachment", "errata", "supplement", "part"),
    ("implementation", "spec", "specification", "plan", "checklist", "runbook", "guide", "examples", "diagrams"),
    ("notes", "summary", "analysis", "research", "discussion", "log", "report", "faq", "translation"),
)
# Language codes that end no English title. Others, such as "it", count only after a dot or the original's title.
_LANGUAGES = frozenset(("de", "en", "es", "fr", "ja", "jp", "ko", "kr", "nl", "pt", "ru", "sv", "zh", "cn", "tw"))
_OTHER_LANGUAGES = frozenset(("ar", "cs", "da", "fa", "fi", "he", "hu", "id", "it", "no", "pl", "tr", "uk", "vi"))
_SUFFIX = re.compile(r"(?P<mark>[-_. (])(?P<code>[a-z]{2})(?:[-_](?:br|cn|gb|hans|hant|hk|pt|tw|us))?\)?$")


def sharing_a_number(names: Mapping[str, RecordName]) -> list[list[str]]:
    """Returns each group of paths with the same number. Folders with their own numbering are compared separately."""
    numbers = _numbers(names)
    apart = _counting_apart(numbers)
    groups = grouped(((home_of(path) if home_of(path) in apart else None, numbers[path]), path) for path in numbers)
    return [paths for paths in groups.values() if len(paths) > 1]


def numbers_counted_with(names: Mapping[str, RecordName], like: str) -> dict[str, int]:
    """Returns the number of each path in the same sequence as `like`. Years and numbers such as 9999 are left out."""
    numbers = _numbers(names)
    apart, home = _counting_apart(numbers), home_of(like)
    return {
        path: number
        for path, (prefix, number, _) in numbers.items()
        if prefix == _sequence_of(names[like]) and (home_of(path) == home or apart.isdisjoint((home, home_of(path))))
    }


def looks_like_date(digits: str) -> bool:
    """Whether the digits could be a year, a year and a month, or a date with a short year."""
    return _DATE.fullmatch(digits) is not None


def _sequence_of(name: RecordName) -> tuple[str, ...]:
    return () if USUAL_PREFIXES.issuperset(name.prefix) else name.prefix


def _numbers(names: Mapping[str, RecordName]) -> dict[str, Number]:
    # 2024 is a year, unless the count has got that far.
    highest = max((name.number or 0 for name in names.values() if not _DATE.fullmatch(name.digits)), default=0)
    numbers: dict[str, Number] = {}
    for path, name in names.items():
        if name.number is None or name.number in _UNASSIGNED:
            continue
        if name.number < highest or not _DATE.fullmatch(name.digits):
            second = _SUB_NUMBER.match(title_after_number(path))
            numbers[path] = _sequence_of(name), name.number, second[1] if second else ""
    return numbers


def _counting_apart(numbers: Mapping[str, Number]) -> set[str]:
    """Returns the folders with their own numbering: at least half of their numbers also occur in other folders."""
    held = {(home_of(path), number) for path, number in numbers.items()}
    folders = Counter(number for _, number in held)
    sizes = Counter(home for home, _ in held)
    shared = Counter(home for home, number in held if folders[number] > 1)
    return {home for home, count in shared.items() if 2 * count >= sizes[home]}


def is_called_review(home: str, name: RecordName) -> bool:
    """Whether the prefix or folder marks a note as a review, as in `REVIEW-PR-747` and `reviews/ADR-041-dns`."""
    folder = home.rpartition("/")[2].lower()
    return "review" in name.prefix or "critique" in name.prefix or folder in ("reviews", "critique", "critiques")


def ends_as_review(path: str) -> bool:
    """Whether the file's name ends like a review, as `-security-review` and `-debate-log` do."""
    return not _REVIEW_WORDS.isdisjoint(phrase_of(title_after_number(path)).split()[-2:])


def companions_among(namesakes: Mapping[str, ParsedRecord]) -> set[str]:
    """Returns the appendices, reviews and translations among notes that share a number.

    At least one note is always left out of the result, as the record itself.
    """
    titles = {path: phrase_of(title_after_number(path)) for path in namesakes}
    counts = Counter(titles.values())
    originals = {path: original for path in namesakes if (original := _untranslated(path, counts)) is not None}
    found = {path for path, title in titles.items() if _accompanies(title, namesakes[path], counts)}
    if namesakes.keys() - found - originals.keys():
        return found | originals.keys()
    # Where a title exists only with language codes, one version of it counts as the original.
    versions = sorted(originals.keys() - found, key=lambda path: (not titles[path].endswith(" en"), path))
    languages = Counter(titles[path].removeprefix(originals[path]) for path in versions)
    usual = max(languages, key=languages.__getitem__, default="")
    kept = {path for path in versions if titles[path].removeprefix(originals[path]) == usual}
    return namesakes.keys() - (kept or {min(namesakes, key=lambda path: (len(path), path))})


def _untranslated(path: str, titles: Counter[str]) -> str | None:
    """Returns the title without its language code, or None if it has no such code."""
    title = title_after_number(path)
    if (suffix := _SUFFIX.search(title)) is None:
        return None
    original, code = phrase_of(title[: suffix.start()]), suffix["code"]
    is_sure = code in _LANGUAGES or (code in _OTHER_LANGUAGES and (suffix["mark"] == "." or original in titles))
    return original if is_sure else None


def _accompanies(title: str, parsed: ParsedRecord, titles: Counter[str]) -> bool:
    """Whether the title marks a note as an appendix or the like, and its sections show no decision of its own."""
    # The letter of "appendix-a" is no word.
    words = [word for word in title.split() if len(word) > 1]
    if not words or _COMPANION_WORDS.isdisjoint((words[0], words[-1])):
        return False
    own = " ".join(word for word in words if word not in _COMPANION_WORDS)
    extends = any(" ".join(title.split()[:length]) in titles for length in range(1, len(title.split())))
    is_whole = {CONTEXT, DECISION} <= {part.kind for part in parsed.parts if not part.is_everyday}
    return not own or extends or not is_whole or title.endswith(("implementation spec", "implementation plan"))
