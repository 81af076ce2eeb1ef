"""The rules for whether a note looks like a decision record, and whether a folder is a collection of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from mindnet.model.wording import counted
from mindnet.records.file_names import naming_path
from mindnet.records.model import CONTEXT, DECISION, ParsedRecord, RecordName, RecordWords, phrase_of
from mindnet.vault.records.loader import paths_in

# The prefixes by which people refer to records whose files have a bare number.
USUAL_PREFIXES = frozenset(("adr", "decision", "record"))


def home_of(path: str) -> str:
    """Returns the folder that holds a record, skipping a folder that the record has to itself. The root is ""."""
    return naming_path(path).rpartition("/")[0]


def folders_around(folder: str) -> Iterator[str]:
    """Yields the folder, and then each folder above it up to the root."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def is_records_folder(folder: str, words: RecordWords) -> bool:
    """Whether the folder's name is a word for records, such as "adr" or "decisions"."""
    return words.is_name(phrase_of(folder.rpartition("/")[2]))


def is_called_record(path: str, name: RecordName, words: RecordWords) -> bool:
    """Whether the note's prefix or its folder's name is a word like "adr" or "decisions"."""
    return any(map(words.is_name, name.prefix)) or is_records_folder(home_of(path), words)


def looks_like_record(parsed: ParsedRecord, words: RecordWords, *, is_dated: bool, is_called_one: bool) -> bool:
    status = parsed.status.text if parsed.status and parsed.status.meaning else None
    # Any draft has an introduction and a solution, so those count only beside a status such as "accepted".
    is_verdict = status is not None and status not in words.everyday
    kinds = {part.kind for part in parsed.parts if is_verdict or is_called_one or not part.is_everyday}
    if is_called_one and status and (kinds or not is_dated):
        return True
    if is_called_one and any(part.kind == DECISION and part.section and not part.is_everyday for part in parsed.parts):
        return True
    return {CONTEXT, DECISION} <= kinds or (is_verdict and len(kinds) > 1)


def recognize_collections(
    paths: list[str],
    is_counted: Callable[[str], bool],
    counts_against: Callable[[str, str], bool],
    lookalikes: Mapping[str, ParsedRecord],
    words: RecordWords,
) -> dict[str, str]:
    """Maps each folder that is a collection of records to the reason, as text for the user.

    A folder qualifies if it has more `lookalikes` (notes that look like records) than other notes. Notes that
    `is_counted` rejects are ignored. So are those that `counts_against` rejects, if the folder is named for records
    or holds most of its lookalikes directly.
    """
    homes = Counter(home_of(path) for path in lookalikes)
    records = Counter(folder for path in lookalikes for folder in folders_around(home_of(path)))
    # One record alone makes a collection only if it has a status.
    with_status = {folder for path in lookalikes if lookalikes[path].status for folder in folders_around(home_of(path))}
    branches = Counter(folder.rpartition("/")[0] for folder in records if folder)
    named_for_records = {folder for folder in records if is_records_folder(folder, words)}
    above_named = {above for folder in named_for_records for above in folders_around(folder)}
    found: dict[str, str] = {}
    for folder, number in sorted(records.items()):
        # Sub-folders by topic are one collection, but `adr` and `rfc` side by side are two.
        joins_topics = branches[folder] > 1 and folder not in above_named
        is_whole = folder in homes or folder in named_for_records or joins_topics
        if is_whole and (number > 1 or folder in with_status) and found.keys().isdisjoint(folders_around(folder)):
            # A stray record must not draw in a collection that lies below it.
            holds_most = 2 * homes[folder] > number and folder not in above_named
            others = (path for path in paths_in(folder, paths) if path not in lookalikes and is_counted(path))
            if folder in named_for_records or holds_most:
                others = (path for path in others if counts_against(path, folder))
            # If the folder's name is a word for records, a tie is enough.
            too_many = number + (folder in named_for_records)
            if sum(1 for _ in islice(others, too_many)) < too_many:
                notes = sum(map(is_counted, paths_in(folder, paths)))
                verb = "looks like a record" if number == 1 else "look like records"
                found[folder] = f"{number:,} of its {counted(notes, 'note')} {verb}"
    return found
