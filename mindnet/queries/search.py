"""Finds the notes and sections that hold some words, and ranks them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError, Option
from mindnet.model.graph import Node
from mindnet.model.names import ESCAPABLE, nfc
from mindnet.model.note import note_name
from mindnet.queries.titles import title_of
from mindnet.records.model import DECISION
from mindnet.text.decoding import Unreadable, decode

MOST_WORDS = 50
# More occurrences of a word do not raise the score noticeably.
_MOST_COUNTED = 20
# A text of this many characters needs a word twice for the same score as a very short one.
_USUAL_LENGTH = 3000
_TITLE_SCORE, _SAME_LINE_SCORE, _DECISION_FACTOR = 2.0, 1.0, 1.5
_EXCERPT_LENGTH, _EXCERPT_LEAD = 160, 40
_PUNCTUATION = "\"'“”‘’,;:?!()"
_ESCAPING_BACKSLASH = re.compile(rf"\\(?={ESCAPABLE})")
_JOINERS = re.compile(r"(?<=[^\W_])([-_'’])(?=[^\W_])")
# What a text may spell with ß, İ or a ligature.
_FOLDED_FROM_NON_ASCII = re.compile("s+[st]|f+[fil]|i\u0307")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD_CHARACTER = rf"[^\W_{_UNSPACED}]"


class SearchMatch(NamedTuple):
    """How well a node matches, and the line of it that matches best. A long line is cut around the words."""

    score: float
    line: int
    text: str


def search_nodes(graph: Graph, paths: Iterable[str], query: str) -> Iterator[tuple[Node, SearchMatch]]:
    """Yields each node in these notes whose title or own text holds all the words, with its match."""
    words = _word_patterns(query)
    needles, read = _ascii_parts(query), graph.vault.source.read
    for path in paths:
        try:
            data = read(path)
            # Most notes end here, before they are decoded. UTF-16 holds no ASCII words, and starts with 0xFE or 0xFF.
            raw = data.lower() + path.encode(errors="replace").lower()
            if not all(map(raw.__contains__, needles)) and data[:1] < b"\xfe":
                continue
            text = decode(data).text
        except Unreadable:
            continue
        folded, name = _folded(text), _folded(note_name(path))
        if all(word.search(folded) or word.search(name) for word in words):
            yield from _matches_in(graph, path, text, folded, words)


def _ascii_parts(query: str) -> list[bytes]:
    """Returns the ASCII substrings of the query, longest first, for ruling out files before they are decoded."""
    parts = re.findall("[a-z0-9]{2,}", _FOLDED_FROM_NON_ASCII.sub(" ", _folded(query)))
    return sorted({part.encode() for part in parts}, key=len, reverse=True)


def _folded(text: str) -> str:
    return _ESCAPING_BACKSLASH.sub("", nfc(text)).casefold()


def _word_patterns(query: str) -> list[re.Pattern[str]]:
    """Returns a pattern for each word that finds it at the start of a word. "sign-in" also finds "sign in"."""
    words = dict.fromkeys(word.strip(_PUNCTUATION).removesuffix(".") or word for word in _folded(query).split())
    if not words:
        raise MindnetError(Option("search"), " needs at least one word.")
    if len(words) > MOST_WORDS:
        raise MindnetError(Option("search"), f" takes at most {MOST_WORDS} words.")
    patterns = []
    for word in words:
        first, *rest = _JOINERS.split(word)
        # The test for a word's start comes after the text, which lets the search skip ahead.
        start = rf"(?<!{_WORD_CHARACTER}.{{{len(first)}}})" if re.match(_WORD_CHARACTER, first) else ""
        joined = (
            (r"[-_\s]" if joiner in "-_" else "['’]") + re.escape(part)
            for joiner, part in zip(rest[::2], rest[1::2], strict=True)
        )
        patterns.append(re.compile(re.escape(first) + start + "".join(joined)))
    return patterns


def _matches_in(
    graph: Graph, path: str, text: str, folded: str, words: list[re.Pattern[str]]
) -> Iterator[tuple[Node, SearchMatch]]:
    lines, folded_lines = text.split("\n"), folded.split("\n")
    # `frontmatter_length` would load the parser.
    fences = (index for index, line in enumerate(lines) if index and line.startswith("---"))
    body_start = next(fences, 0) + 1 if graph.vault.note(path).properties else 0
    for node, indexes in _own_lines(graph, path, len(lines)):
        own_text = folded if len(indexes) == len(lines) else "\n".join(folded_lines[index] for index in indexes)
        title = title_of(graph.vault, node)
        names = _folded(title if node.section else f"{title}\n{note_name(path)}")
        score, words_by_line = 0.0, Counter[int]()
        for word in words:
            hits, is_in_title = _lines_of_hits(word, own_text), word.search(names) is not None
            if not hits and not is_in_title:
                break
            score += _TITLE_SCORE * is_in_title + len(hits) / (len(hits) + 1 + len(own_text) / _USUAL_LENGTH)
            words_by_line.update({indexes[hit] for hit in hits})
        else:
            # Of the lines with most words, prose says more than a heading or a property.
            best = min(
                words_by_line,
                key=lambda at: (-words_by_line[at], at < body_start, lines[at].startswith("#"), at),
                default=None,
            )
            score += _SAME_LINE_SCORE * max(words_by_line.values(), default=0) / len(words)
            score *= _DECISION_FACTOR if DECISION in node.types else 1
            place = (node.line, title) if best is None else (best + 1, _excerpt(lines[best], words))
            yield node, SearchMatch(score, *place)


def _own_lines(graph: Graph, path: str, count: int) -> Iterable[tuple[Node, list[int] | range]]:
    """Returns each node with the indexes of its lines, without those of the nodes inside it."""
    outline, sections = graph.outline(path), graph.vault.note(path).sections
    if len(outline.nodes) == len(outline.parts) + 1:
        return [(outline.nodes[0], range(count))]
    own: dict[Node, list[int]] = defaultdict(list)
    ends = [*(section.line - 1 for section in sections[1:]), count]
    for section, owner, end in zip(sections, outline.owners, ends, strict=True):
        # The text after a table's last row is not that row's.
        last = min(section.last_line, end, count)
        own[owner] += range(section.line - 1, last)
        own[outline.owners[section.parent]] += range(last, min(end, count))
    return own.items()


def _lines_of_hits(word: re.Pattern[str], text: str) -> list[int]:
    """Returns the zero-based line of each occurrence of the word, up to `_MOST_COUNTED` occurrences."""
    indexes, index, counted = [], 0, 0
    for hit in islice(word.finditer(text), _MOST_COUNTED):
        index, counted = index + text.count("\n", counted, hit.start()), hit.start()
        indexes.append(index)
    return indexes


def _excerpt(line: str, words: list[re.Pattern[str]]) -> str:
    line = " ".join(line.split())
    if len(line) <= _EXCERPT_LENGTH:
        return line
    folded = _folded(line)
    first = min((hit.start() for word in words if (hit := word.search(folded))), default=0)
    start = max(min(first - _EXCERPT_LEAD, len(line) - _EXCERPT_LENGTH), 0)
    start = line.find(" ", start, first) + 1 or start if start else 0
    end = start + _EXCERPT_LENGTH
    return "…" * (start > 0) + line[start:end] + "…" * (end < len(line))
