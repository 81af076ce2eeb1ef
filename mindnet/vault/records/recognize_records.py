"""The rules for whether a note looks like a decision record, and whether a folder is named for them."""

from collections.abc import Iterator

from mindnet.records.file_names import naming_path
from mindnet.records.model import CONTEXT, DECISION, ParsedRecord, RecordName, RecordWords, phrase_of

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
