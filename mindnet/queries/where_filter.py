"""Parses and applies `--where` filters. A filter becomes small functions, and is never evaluated as Python."""

import operator
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, NoReturn, TypeAlias

from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError, Option
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.limits import MAX_NESTING
from mindnet.model.names import as_name, closest, did_you_mean, fold, one_typo_apart, value_name
from mindnet.model.note import note_name
from mindnet.model.wording import quoted, terminal_width
from mindnet.queries.titles import title_of
from mindnet.text.yaml_config_values import TRUTH
from mindnet.vault.records.dates import dates_of, entry_dates, first_date
from mindnet.vault.state import VaultState

_TOKEN = lazy_pattern(r"""\s*+("(?:[^"\\]|\\.)*+"|'[^']*+'|[=!<>]=|[<>()]|[^\s"'=!<>()]++|\S)""")
_NUMBER = lazy_pattern(r"[+-]?(?:\d+\.?\d*|\.\d+)")
_MONTH = lazy_pattern(r"\d{4}-\d\d")
_MEANT_AS_A_DAY = lazy_pattern(r"\d{4}-\d\d?-\d\d?")
# A link to a daily note is a date too.
_DAY = lazy_pattern(r"(?:\[\[(?:[^\]|]*/)?)?(\d{4}-\d\d-\d\d)(?!\d)")
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_OPERATORS = ("==", "!=", *_ORDERINGS, "contains", "startsWith", "isEmpty", "isNotEmpty")
_KEYWORDS = ("and", "or", "not")
_BUILT_IN = ("type", "status", "tags", "tag", "path", "title", "date")


class FilterValues(NamedTuple):
    """A node's values of one property or field, as a filter tests them."""

    values: list[str]
    is_list: bool


class _Wanted(NamedTuple):
    text: str
    is_quoted: bool = False


Test: TypeAlias = Callable[[Callable[[str], FilterValues]], bool]


class Filter(NamedTuple):
    test: Test
    names: tuple[str, ...]
    # None unless the filter says `today`, so that other reports are the same on every day.
    today: date | None

    @property
    def notices(self) -> tuple[str, ...]:
        return (f"In the filter, today is {self.today}.",) if self.today else ()


def parse_filter(source: str, today: date) -> Filter:
    return _FilterParser(source, today).parse()


def field_of(graph: Graph, node_id: str, name: str) -> FilterValues:
    """Returns a node's values of a property or inline field. A section that lacks the field takes its note's."""
    node = graph.node(node_id)
    path, note = node.file, graph.vault.note(node.file)
    if name == "type":
        return FilterValues([name for name in node.types if name != UNKNOWN_TYPE], True)
    if name == "status":
        return _status_field(graph, node)
    if name in ("tags", "tag"):
        parts = (tag.split("/") for tag in note.tags)
        return FilterValues(["/".join(tag[:depth]) for tag in parts for depth in range(len(tag), 0, -1)], True)
    if name == "title" and (node.section or not note.values(name)):
        return FilterValues([title_of(graph.vault, node)], False)
    if name == "path":
        return FilterValues([path], False)
    # An ordinary note's `date` property stays as written, since it may hold a time or only a month.
    is_parsed = name == "date" and (node.section or node.is_record or name not in note.properties)
    if is_parsed and ((days := days_of(graph, node)) or node.is_entry):
        return FilterValues(days, False)
    return _written_field(graph, node, name)


def days_of(graph: Graph, node: Node) -> list[str]:
    """Returns the node's date as YYYY-MM-DD: two dates if day and month could be swapped, and none if it has none."""
    if entry := graph.vault.logs.entry_of(node):
        return entry_dates(entry) or first_date(node.heading or "")
    if node.section:
        own = next(filter(None, map(first_date, (*section_values(graph, node, "date"), node.heading or ""))), [])
        return own or days_of(graph, graph.node(node.file))
    if record := graph.vault.record(node.file):
        return dates_of(graph.vault, record)
    texts = (*_written_field(graph, node, "date").values, note_name(node.file))
    return next(filter(None, map(first_date, texts)), [])


def _written_field(graph: Graph, node: Node, name: str) -> FilterValues:
    note = graph.vault.note(node.file)
    if node.section and (own := section_values(graph, node, name)):
        return FilterValues(own, len(own) > 1)
    if name in note.properties:
        return FilterValues(note.values(name), isinstance(note.properties[name], list))
    inline = [field.value for field in note.fields if field.key == name and note.is_at_head(field)]
    return FilterValues(inline, len(inline) > 1)


def _status_field(graph: Graph, node: Node) -> FilterValues:
    """Returns the values that a filter on `status` tests: the property as written, and the parsed status."""
    note, outline = graph.vault.note(node.file), graph.outline(node.file)
    status = outline.status_of(node)
    if status is None:
        return FilterValues([], False)
    if status is not outline.status or status.form in ("field", "banner"):
        return FilterValues([status.text], False)
    read = [status.text] if status.form == "record" or outline.nodes[0].is_record else []
    return FilterValues([*note.values("status"), *read], isinstance(note.properties.get("status"), list))


def section_values(graph: Graph, node: Node, name: str) -> list[str]:
    """Returns the values of the field `name` in a section, including sub-sections that are not nodes of their own."""
    if node.is_entry and (entry := graph.vault.logs.entry_of(node)) and (value := entry.fields.get(name)):
        return [value]
    note, owners = graph.vault.note(node.file), graph.outline(node.file).owners
    lines = (node.line, note.sections[node.section].last_line + 1)
    start, stop = (bisect_left(note.fields, line, key=lambda field: field.line) for line in lines)
    return [field.value for field in note.fields[start:stop] if field.key == name and owners[field.section] is node]


def notes_where(graph: Graph, node_ids: list[str], where: Filter | None) -> list[str]:
    """Returns the notes or sections that pass the filter."""
    return list(filter(node_test(graph, where), node_ids)) if where else node_ids


def node_test(graph: Graph, where: Filter) -> Callable[[str], bool]:
    """Returns a function that tells whether the node with an id passes the filter."""
    for name in where.names:
        refuse_misspelt(graph.vault, name, Option("where"))
    return lambda node_id: where.test(partial(field_of, graph, node_id))


def refuse_misspelt(vault: VaultState, name: str, option: Option, other_names: Iterable[str] = ()) -> None:
    """Raises if no note in the whole vault has this property, but one with a similar name exists."""
    known = {*_BUILT_IN, *other_names}
    if name in known or any(name in _keys(vault, path) for path in vault.notes.paths):
        return
    known.update(key for path in vault.notes.paths for key in _keys(vault, path))
    typos = (other for other in sorted(known) if len(name) > 2 and one_typo_apart(name, other))
    if near := next(typos, None) or closest(name, known, cutoff=0.8):
        raise MindnetError(option, f": no note has the property {quoted(name)}. Did you mean {quoted(near)}?")


def _keys(vault: VaultState, path: str) -> set[str]:
    note = vault.note(path)
    entries = log.by_section.values() if (log := vault.logs.get(path)) else ()
    return {
        *note.properties,
        *(field.key for field in note.fields),
        *(key for entry in entries for key in entry.fields),
    }


class _FilterParser:
    def __init__(self, source: str, today: date) -> None:
        self._source = re.sub(r"\s", " ", source)
        self._tokens = [(found[1], found.start(1)) for found in _TOKEN.finditer(self._source)] + [("", len(source))]
        self._position = 0
        self._names: dict[str, None] = {}
        self._today = today
        self._uses_today = False

    def parse(self) -> Filter:
        test = self._joined("or", 0)
        if self._current:
            self._fail('expected "and", "or" or the end. A value with spaces needs quotes.')
        return Filter(test, tuple(self._names), self._today if self._uses_today else None)

    @property
    def _current(self) -> str:
        return self._tokens[self._position][0]

    def _accept(self, word: str) -> bool:
        found = self._current.lower() == word.lower()
        self._position += found
        return found

    def _fail(self, message: str) -> NoReturn:
        width = terminal_width(self._source[: self._tokens[self._position][1]])
        raise MindnetError(Option("where"), f": {message}\n  {self._source}\n  {' ' * width}^")

    def _joined(self, word: str, depth: int) -> Test:
        tests: list[Test] = []
        while not tests or self._accept(word):
            tests.append(self._joined("and", depth) if word == "or" else self._single(depth))
        combine = any if word == "or" else all
        return tests[0] if len(tests) == 1 else lambda field: combine(test(field) for test in tests)

    def _single(self, depth: int) -> Test:
        if depth > MAX_NESTING:
            self._fail(f"this is nested deeper than {MAX_NESTING} levels.")
        if self._accept("not"):
            negated = self._single(depth + 1)
            return lambda field: not negated(field)
        if self._accept("("):
            test = self._joined("or", depth + 1)
            if not self._accept(")"):
                self._fail('expected ")".')
            return test
        name = as_name(self._text("a property, type, tags or path"))
        word = next((word for word in _OPERATORS if self._accept(word)), None)
        if word is None:
            hint = did_you_mean(self._current * 2 if self._current == "=" else self._current, _OPERATORS)
            self._fail(f"expected one of {' '.join(_OPERATORS)}.{hint}")
        self._names[name] = None
        wanted = _Wanted("") if word.endswith("Empty") else self._wanted(name, word)
        return lambda field: _passes(field(name), word, wanted)

    def _wanted(self, name: str, word: str) -> _Wanted:
        token = self._current.lower()
        if word in _ORDERINGS:
            if _MEANT_AS_A_DAY.fullmatch(token) and not day_of(token):
                self._fail("there is no such date. Write it as YYYY-MM-DD.")
            if token in ("now", "yesterday", "tomorrow") or one_typo_apart(token, "today"):
                self._fail("a date is YYYY-MM-DD or today. To compare with this word, put it in quotes.")
        text = self._text("a value")
        if name in ("tags", "tag"):
            text = text.removeprefix("#")
        elif name == "type":
            text = "" if text == UNKNOWN_TYPE else text
        elif token == "today":
            text, self._uses_today = self._today.isoformat(), True
        return _Wanted(text, token[0] in "\"'")

    def _text(self, what: str) -> str:
        token = self._current
        if token in ('"', "'"):
            self._fail("this quote is never closed.")
        if not token or token[0] in "=!<>()" or token.lower() in _KEYWORDS:
            self._fail(f"expected {what}.")
        self._position += 1
        if token[0] == '"':
            return re.sub(r'\\(["\\])', r"\1", token[1:-1])
        return token[1:-1] if token[0] == "'" else token


def _passes(field: FilterValues, word: str, wanted: _Wanted) -> bool:
    """Returns whether the field passes one comparison. A list passes if any item does; for `!=`, if none is equal."""
    if word.endswith("Empty"):
        return bool(field.values) == (word == "isNotEmpty")
    if word in _ORDERINGS:
        pairs = (_comparable(value, wanted) for value in field.values)
        return any(pair and _ORDERINGS[word](*pair) for pair in pairs)
    part = fold(wanted.text)
    if word == "startsWith":
        return any(fold(text).startswith(part) for value in field.values for text in (value, value.lstrip("[")))
    if word == "contains" and not field.is_list:
        return any(part in fold(value) for value in field.values)
    return any(_equal(value, wanted) for value in field.values or [""]) != (word == "!=")


def _equal(value: str, wanted: _Wanted) -> bool:
    if not wanted.is_quoted:
        if wanted.text.lower() in ("true", "false"):
            return TRUTH.get(value.lower()) == TRUTH[wanted.text.lower()]
        if (pair := _comparable(value, wanted)) and not isinstance(pair[0], str):
            return pair[0] == pair[1]
    return value_name(value) == value_name(wanted.text)


def _comparable(value: str, wanted: _Wanted) -> tuple[Decimal, Decimal] | tuple[date, date] | tuple[str, str] | None:
    """Returns both values as numbers, dates or text, or None if their kinds differ, as with "TBD" and a date."""
    text, day = wanted.text, day_of(value)
    if not wanted.is_quoted and _NUMBER.fullmatch(text):
        if _NUMBER.fullmatch(value):
            return Decimal(value), Decimal(text)
        return (Decimal(day.year), Decimal(text)) if day else None
    if not wanted.is_quoted and _MEANT_AS_A_DAY.fullmatch(text) and (wanted_day := day_of(text)):
        # A time of day must not put a note after its own date.
        return (day, wanted_day) if day else None
    # A month or a time sorts rightly as text, but only among its like.
    if (_MONTH.match(text) and not _MONTH.match(value)) or (day and not text[:1].isdigit()):
        return None
    return fold(value), fold(text)


def day_of(text: str) -> date | None:
    """Returns the date with which a value begins, also as a link to a daily note, or None."""
    try:
        return date.fromisoformat(found[1]) if (found := _DAY.match(text)) else None
    except ValueError:
        return None
