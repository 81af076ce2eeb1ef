"""Tells from a path or a line of text that citing a fallen decision there is harmless."""

import re

from mindnet.model.graph import Node
from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.note import is_note, note_name
from mindnet.records.file_names import is_template
from mindnet.records.model import phrase_of

_DATA_SUFFIXES = (
    *(".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".svg", ".snap", ".golden", ".canvas", ".log", ".patch", ".diff"),
    *(".lock", "-lock.yaml", ".sum", ".map", ".min.js", ".min.css"),
)
# Folders of history, data and other people's work, whatever is in them.
_UNKEPT_FOLDERS = lazy_pattern(
    r"(?:^|/)[\d_.\- ]*+(?:plans|archive[sd]?|research|blog|vendor|vendored|third[-_]party|fixtures?|testdata"
    r"|snapshots|migrations?|changelogs?|changesets?|release[-_ ]notes)_*/"
)
# These hold history only if the file is prose. Programs have modules of the same names.
_HISTORY_FOLDERS = lazy_pattern(
    r"(?:^|/)[\d_.\- ]*+(?:plan|planning|posts|releases|history|journals?|daily(?: notes)?|diary|logs?|meetings?"
    r"|sessions?|retros?|retrospectives?|post-?mortems?|incidents|brainstorms?|reviews?|audits?|reports?|critiques?|analysis"
    r"|investigations?|spikes?|handoffs?|completed|done|deprecated|superseded|legacy|old|templates?"
    r"|specs/(?:feat|fix|\d++)-[^/]*+)/"
)
_HISTORY_NAME = lazy_pattern(
    r"^(?:changes|history|news|releases?|journal|log)$|change[-_ ]?log|release[-_ ]notes|work[-_ ]?log|archive(?:d|$)"
    r"|(?<![a-z])(?:review|analysis|retrospective|post-?mortem|handoff)(?![a-z])"
)
_INDEX_NAME = lazy_pattern(r"^(?:toc|summary|contents|_sidebar)$|(?:^|\W)moc(?:$|\W)|\Windex$")
_ARCHIVE = lazy_pattern(r"(?:^|/)[\d_.\- ]*+archive[sd]?/", re.IGNORECASE)
_DATE = lazy_pattern(
    r"(?<!\d)(?:19|20)\d\d(?:([-_./]?)(?:0[1-9]|1[0-2])\1(?:[0-2]\d|3[01])|-(?:0[1-9]|1[0-2]|[wq]\d\d?))(?!\d)"
)
_TEST = lazy_pattern(r"(?:^|[/._-])(?:tests?|specs?|e2e)(?:[/._-]|$)|[a-z]Tests?[./]")
_FALL_WORD = lazy_pattern(
    r"\b(?:super[sc]e+d\w*|supersession|replac(?:ed|es|ing|ement)|retir\w+|remov(?:ed|al)|former(?:ly)?|legacy|old"
    r"|previous(?:ly)?|no longer|(?<!is )(?<!are )(?<!be )used to|deprecat\w+|obsolet\w+|reject\w+|withdr[ae]wn?"
    r"|abandon\w*|revert\w+|revers(?:ed|es|al|ing)|refuted|disproved|overturn\w*|cancell?ed|dropped|outdated|revoked"
    r"|invalidated|historic(?:al|ally)?|original(?:ly)?|(?:extracted|adapted) from|predecessor|instead of|fallen"
    r"|ersetzt\w*|abgelöst|veraltet\w*|überholt|verworfen|widerlegt|früher\w*|ehemal\w+|nicht mehr"
    r"|remplac\w+|obsolète|ancien(?:ne)?s?|vervangen|reemplazad\w+)\b|~~|\bpre-(?=adr)",
    re.IGNORECASE,
)
# Link targets and paths, whose words are not the author's.
_NO_WORDS = lazy_pattern(r"\]\([^()\s]*+\)|(?<![\w./-])[\w./-]++(?<=\.md)")
_SENTENCE_BREAK = lazy_pattern(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bcf)(?<!\bvs)[.!?][*_)\"”]*+\s++(?=[\W_]*+[A-ZÀ-Þ])")
_STRING_OR_COMMENT = lazy_pattern(r"""(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`)|//|/\*|#|^\s*+\*""")
# How far a sentence or a string is followed from a citation, so that a huge one is not read again for each.
_MOST_LINES, _REACH = 12, 600
_IGNORE = lazy_pattern(r"mindnet\s*+:\s*+ignore\b[\w, ]*?\bcites_fallen\b")


def is_history_or_data(path: str) -> bool:
    """Whether the path suggests a file that nobody would update: a changelog, an archive, data or vendored code."""
    lower = path.lower()
    if lower.endswith(_DATA_SUFFIXES) or _UNKEPT_FOLDERS.search(lower) or _DATE.search(lower):
        return True
    name = lower.rpartition("/")[2]
    if not (is_note(name) or name.endswith((".txt", ".rst", ".adoc")) or "." not in name):
        return False
    return bool(_HISTORY_FOLDERS.search(lower) or _HISTORY_NAME.search(name.partition(".")[0]) or is_template(path))


def is_archived(path: str) -> bool:
    return _ARCHIVE.search(path) is not None


def is_named_as_index(path: str) -> bool:
    """Whether the file is named like a table of contents. README and `index.md` are not, as they are often pages."""
    return _INDEX_NAME.search(note_name(path).lower()) is not None


def speaks_of_fall(text: str, node: Node) -> bool:
    """Whether the text says that the node is no longer valid, by its status or a word such as "formerly".

    Words that are part of the node's own name do not count.
    """
    text, in_name = _NO_WORDS.sub(" ", text), phrase_of(node.label).split()
    status = phrase_of(node.inactive_as_written or "")
    words = [found[0].lower() for found in _FALL_WORD.finditer(text)]
    words += [status] if status and f" {status} " in f" {phrase_of(text)} " else []
    return any(word not in in_name for word in words)


def sentence_at(lines: list[str], index: int, column: int) -> str:
    """Returns the sentence around `lines[index][column]`, where `lines` are the lines of a paragraph."""
    before = " ".join([*lines[max(index - _MOST_LINES, 0) : index], lines[index][:column]])[-_REACH:]
    after = " ".join([lines[index][column:], *lines[index + 1 : index + _MOST_LINES]])[:_REACH]
    text, position, start = before + after, len(before), 0
    for found in _SENTENCE_BREAK.finditer(text):
        if found.end() > position:
            return " ".join(text[start : found.end()].split())
        start = found.end()
    return " ".join(text[start:].split())


def is_string_in_test(path: str, line: str, column: int) -> bool:
    """Whether the column lies in a quoted string in a test, where a record's number is only sample data."""
    for found in _STRING_OR_COMMENT.finditer(line, 0, min(column, _REACH) + _REACH) if _TEST.search(path) else ():
        if not found["string"] or found.start() > column:
            break
        if column < found.end():
            return not line.startswith('"""', max(found.start() - 2, 0))
    return False


def has_ignore(line: str) -> bool:
    """Whether a line of code has the comment `mindnet: ignore cites_fallen`."""
    return _IGNORE.search(line) is not None
