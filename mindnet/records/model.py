"""Decision records: the words they are read by, their names, and what one says. docs/records.md explains them."""

import re
from typing import NamedTuple

from mindnet.model.names import fold
from mindnet.model.note import Link

CONTEXT, OPTIONS, DECISION, CONSEQUENCES = PARTS = ("context", "options", "decision", "consequences")
STATUS = "status"
SUPERSEDED = "superseded"
SUPERSEDES, SUPERSEDED_BY = "supersedes", "superseded_by"
# What a supersession is if it holds only in part.
IN_PART = {SUPERSEDES: "amends", SUPERSEDED_BY: "amended_by"}
WORD = re.compile(r"[^\W\d_]+|§")


def phrase_of(text: str) -> str:
    """The form in which headings and phrases are compared."""
    return " ".join(WORD.findall(fold(text)))


class Phrases(NamedTuple):
    """Phrases with their meanings. Some stand for all that start or end with them."""

    whole: dict[str, str]
    # With the space at which they are open.
    starts: dict[str, str]
    ends: dict[str, str]
    # The first word of each whole one.
    first_words: frozenset[str]
    # Whole ones of two words that stand on either side of their target, as in "durch ADR-5 ersetzt".
    split: frozenset[str] = frozenset()

    def meaning(self, phrase: str) -> str | None:
        if phrase in self.whole:
            return self.whole[phrase]
        starting = (meaning for start, meaning in self.starts.items() if phrase.startswith(start))
        ending = (meaning for end, meaning in self.ends.items() if phrase.endswith(end))
        return next(starting, None) or next(ending, None)


class Grammar(NamedTuple):
    this: frozenset[str]
    itself: frozenset[str]
    it: frozenset[str]
    which: frozenset[str]
    pieces: frozenset[str]
    and_: frozenset[str]
    of: frozenset[str]
    if_: frozenset[str]
    because: frozenset[str]
    padding: frozenset[str]
    is_: frozenset[str]
    for_: frozenset[str]
    remains: frozenset[str]
    formerly: frozenset[str]
    tickets: frozenset[str]


class RecordWords(NamedTuple):
    """The fields are named as in the file."""

    names: Phrases
    headings: Phrases
    everyday: frozenset[str]
    stages: frozenset[str]
    statuses: Phrases
    relations: Phrases
    partly: Phrases
    grammar: Grammar
    placeholders: Phrases

    def is_name(self, phrase: str) -> bool:
        return phrase in self.names.whole or phrase.removesuffix("s") in self.names.whole


class RecordName(NamedTuple):
    """What a name such as `ADR-012-title` says."""

    prefix: tuple[str, ...]
    # As written, and empty for a name that starts with a date.
    digits: str

    @property
    def number(self) -> int | None:
        return int(self.digits) if self.digits else None


class RecordReference(NamedTuple):
    """A way to name another record: a link, a number, a file's name, or both of the last two."""

    line: int
    column: int
    written: str
    link: Link | None = None
    name: RecordName | None = None
    # Folded and without `.md`. From a web address too, which may well be that of the record next door.
    file: str = ""
    # A number that is the text of a link to the web, and so may be that of a pull request.
    is_on_the_web: bool = False
    # "owner/name", if the web address is that of a file in a hosted repository.
    repository: str = ""


class RecordRelation(NamedTuple):
    type: str
    spelled: str
    target: RecordReference
    # A supersession that was qualified, and so has become an amendment.
    is_partial: bool = False


class RecordStatus(NamedTuple):
    # In lower case, without what stands around it.
    text: str
    # The dictionary's status for it, if it has one.
    meaning: str | None
    line: int
    # Where the status word starts, after any qualifier. If a link or a badge holds it, where that starts.
    column: int
    is_placeholder: bool = False


# A checksum of each line that says something, to tell a template's lines by. None if there are too many for that.
LineChecksums = frozenset[int] | None


class RecordPart(NamedTuple):
    kind: str
    # 0 for a part that has a label in place of a heading.
    section: int
    line: int
    is_everyday: bool
    lines: LineChecksums


class ParsedRecord(NamedTuple):
    """What a note says if it is taken for a record. It follows from the note's text and the words alone."""

    status: RecordStatus | None
    relations: tuple[RecordRelation, ...]
    # The outermost first.
    parts: tuple[RecordPart, ...]
    lines: LineChecksums
    # What it calls itself, as in the title "SE-0012: Pots" or in "this RFC". May be empty.
    called: str
    # Whether its first heading is its title.
    has_title: bool = False
