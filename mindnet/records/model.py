"""The data types for parsed decision records and for the word lists that parsing uses. See docs/records.md."""

import re
from typing import NamedTuple

from mindnet.model.names import fold
from mindnet.model.note import Link

CONTEXT, OPTIONS, DECISION, CONSEQUENCES = PARTS = ("context", "options", "decision", "consequences")
STATUS = "status"
SUPERSEDED = "superseded"
SUPERSEDES, SUPERSEDED_BY = "supersedes", "superseded_by"
DEPENDS_ON = "depends_on"
# The edge type that a supersession becomes if it is only partial.
IN_PART = {SUPERSEDES: "amends", SUPERSEDED_BY: "amended_by"}
# With fewer rows, a list of records is as likely to be a few examples as an index.
FEWEST_INDEX_ROWS = 5
WORD = re.compile(r"[^\W\d_]+|§")


def phrase_of(text: str) -> str:
    """Normalizes a heading or phrase for comparison: its words in lower case, without digits or punctuation."""
    return " ".join(WORD.findall(fold(text)))


class Phrases(NamedTuple):
    """Maps phrases to their meanings. An entry matches a whole phrase, or with a wildcard its start or end."""

    whole: dict[str, str]
    # These keys keep the space next to the wildcard: "related " for "related *".
    starts: dict[str, str]
    ends: dict[str, str]
    # The first word of each key of `whole`.
    first_words: frozenset[str]
    # Two-word phrases that enclose their target, as in "durch ADR-5 ersetzt".
    split: frozenset[str] = frozenset()

    def meaning(self, phrase: str) -> str | None:
        if phrase in self.whole:
            return self.whole[phrase]
        if not (phrase.startswith(tuple(self.starts)) or phrase.endswith(tuple(self.ends))):
            return None
        starting = (meaning for start, meaning in self.starts.items() if phrase.startswith(start))
        return next(starting, None) or next(meaning for end, meaning in self.ends.items() if phrase.endswith(end))


class Grammar(NamedTuple):
    """Function words such as "this", "and" and "of". Each field holds one word's equivalents in all languages."""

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
    none: frozenset[str]
    tickets: frozenset[str]


class RecordWords(NamedTuple):
    """The word lists of decision_records.yaml. Each field is named after its key in the file."""

    names: Phrases
    headings: Phrases
    everyday: frozenset[str]
    stages: frozenset[str]
    statuses: Phrases
    relations: Phrases
    reliance: frozenset[str]
    partly: Phrases
    grammar: Grammar
    placeholders: Phrases

    def is_status_label(self, phrase: str) -> bool:
        """Returns whether the phrase is a heading or label that announces the status."""
        return self.headings.whole.get(phrase) == STATUS

    def is_name(self, phrase: str) -> bool:
        """Returns whether the phrase is a word for a record, such as "adr" or "rfcs"."""
        return phrase in self.names.whole or phrase.removesuffix("s") in self.names.whole


class RecordName(NamedTuple):
    """The prefix and number in a record's name: `("adr",)` and "012" for `ADR-012-title`."""

    prefix: tuple[str, ...]
    # As written, and empty for a name that starts with a date.
    digits: str

    @property
    def number(self) -> int | None:
        return int(self.digits) if self.digits else None


class RecordReference(NamedTuple):
    """A mention of another record: a link, a number, a file name, or a file name with a number."""

    line: int
    column: int
    written: str
    link: Link | None = None
    name: RecordName | None = None
    # The file name in lower case, without `.md`. A web address has one too, as it may lead to the same repository.
    file: str = ""
    # Whether it is a number that links to the web, and so may be that of a pull request.
    is_on_the_web: bool = False
    # "owner/name", if the web address is that of a file in a hosted repository.
    repository: str = ""


class RecordRelation(NamedTuple):
    type: str
    spelled: str
    target: RecordReference
    # Whether it was written as a partial supersession, and so has become an amendment.
    is_partial: bool = False
    # Whether it states `depends_on` beside its own type, as "extends" does.
    also_depends: bool = False


class RecordStatus(NamedTuple):
    # The status in lower case, without dates, markup or targets.
    text: str
    # The standard status that it means, if decision_records.yaml knows it.
    meaning: str | None
    line: int
    # Where the status word starts, after any qualifier. If a link or a badge holds it, where that starts.
    column: int
    is_placeholder: bool = False


# A checksum of each line with real text, to recognize lines left from a template. None if there are too many.
LineChecksums = frozenset[int] | None


class RecordPart(NamedTuple):
    """The context, options, decision or consequences of a record."""

    kind: str
    # 0 for a part that has a label in place of a heading.
    section: int
    line: int
    # Whether ordinary notes use its heading too, as with "Background".
    is_everyday: bool
    lines: LineChecksums


class ParsedRecord(NamedTuple):
    """A record's status, relations and parts, as parsed from one note's text and the word lists alone."""

    status: RecordStatus | None
    relations: tuple[RecordRelation, ...]
    # The outermost first.
    parts: tuple[RecordPart, ...]
    lines: LineChecksums
    # Its word for itself: "se" from the title "SE-0012: Pots", or "rfc" from "this RFC". May be empty.
    called: str
    # Whether its first heading is its title.
    has_title: bool = False
