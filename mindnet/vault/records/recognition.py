"""Which folders are collections of decision records."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from mindnet.model.wording import counted
from mindnet.records.file_names import naming_path
from mindnet.records.model import CONTEXT, DECISION, ParsedRecord, RecordName, RecordWords, phrase_of
from mindnet.vault.records.loader import paths_in


def home_of(path: str) -> str:
    """The folder that a record lies in, also where it has a folder to itself. The root is ""."""
    return naming_path(path).rpartition("/")[0]


def folders_around(folder: str) -> Iterator[str]:
    """The folder itself, then each above it up to the root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def is_called_so(folder: str, words: RecordWords) -> bool:
    return words.is_name(phrase_of(folder.rpartition("/")[2]))


def is_called_record(path: str, name: RecordName, words: RecordWords) -> bool:
    return any(map(words.is_name, name.prefix)) or is_called_so(home_of(path), words)


def looks_like_record(reading: ParsedRecord, words: RecordWords, *, is_dated: bool, is_called_one: bool) -> bool:
    status = reading.status.text if reading.status and reading.status.meaning else None
    # Drafts of anything have an introduction and a solution.
    is_verdict = status is not None and status not in words.everyday
    kinds = {part.kind for part in reading.parts if is_verdict or is_called_one or not part.is_everyday}
    if is_called_one and status and (kinds or not is_dated):
        return True
    if is_called_one and any(part.kind == DECISION and part.section and not part.is_everyday for part in reading.parts):
        return True
    return {CONTEXT, DECISION} <= kinds or (is_verdict and len(kinds) > 1)


def recognise(
    paths: list[str],
    counts: Callable[[str], bool],
    competes: Callable[[str, str], bool],
    alike: Mapping[str, ParsedRecord],
    words: RecordWords,
) -> dict[str, str]:
    """Each collection with the reason for it. `alike` are those of the sorted paths that look like records.

    They must outnumber a folder's other notes that `counts` accepts. In a folder that is plainly meant for records,
    they need only outnumber those that `competes` accepts there.
    """
    homes = Counter(home_of(path) for path in alike)
    records = Counter(folder for path in alike for folder in folders_around(home_of(path)))
    # One record alone makes a collection only if it has a status.
    with_status = {folder for path in alike if alike[path].status for folder in folders_around(home_of(path))}
    branches = Counter(folder.rpartition("/")[0] for folder in records if folder)
    called_so = {folder for folder in records if is_called_so(folder, words)}
    above_one_called_so = {above for folder in called_so for above in folders_around(folder)}
    found: dict[str, str] = {}
    for folder, number in sorted(records.items()):
        # Sub-folders by topic are one collection, but `adr` and `rfc` side by side are two.
        joins_topics = branches[folder] > 1 and folder not in above_one_called_so
        is_whole = folder in homes or folder in called_so or joins_topics
        if is_whole and (number > 1 or folder in with_status) and found.keys().isdisjoint(folders_around(folder)):
            # A stray record must not draw in a collection that lies below it.
            holds_most = 2 * homes[folder] > number and folder not in above_one_called_so
            others = (path for path in paths_in(folder, paths) if path not in alike and counts(path))
            if folder in called_so or holds_most:
                others = (path for path in others if competes(path, folder))
            # Where the folder's name speaks for the records, a tie is enough.
            too_many = number + (folder in called_so)
            if sum(1 for _ in islice(others, too_many)) < too_many:
                notes = sum(map(counts, paths_in(folder, paths)))
                verb = "looks like a record" if number == 1 else "look like records"
                found[folder] = f"{number:,} of its {counted(notes, 'note')} {verb}"
    return found
