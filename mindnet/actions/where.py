"""The language of `--where`. It is parsed into small functions, and never evaluated as Python."""

import operator
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, NoReturn, TypeAlias

from mindnet.files.yaml_reader import TRUTH
from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError
from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.limits import MAX_NESTING
from mindnet.model.names import as_name, did_you_mean, fold, value_name

_TOKEN = re.compile(r"""\s*+("(?:[^"\\]|\\.)*+"|'[^']*+'|[=!<>]=|[<>()]|[^\s"'=!<>()]++|\S)""")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_OPERATORS = ("==", "!=", *_ORDERINGS, "contains", "startsWith", "isEmpty", "isNotEmpty")
_KEYWORDS = ("and", "or", "not")


class Field(NamedTuple):
    values: list[str]
    is_list: bool


Test: TypeAlias = Callable[[Callable[[str], Field]], bool]


def field_of(graph: Graph, path: str, name: str) -> Field:
    note = graph.vault.note(path)
    if name == "type":
        return Field([name for name in graph.node(path).types if name != UNKNOWN_TYPE], True)
    if name in ("tags", "tag"):
        parts = (tag.split("/") for tag in note.tags)
        return Field(["/".join(tag[:depth]) for tag in parts for depth in range(len(tag), 0, -1)], True)
    if name == "path":
        return Field([path], False)
    return Field(note.values(name), isinstance(note.properties.get(name), list))


def notes_where(graph: Graph, paths: list[str], source: str | None) -> list[str]:
    if source is None:
        return paths
    test = _Parser(source).parse()
    return [path for path in paths if test(partial(field_of, graph, path))]


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = re.sub(r"\s", " ", source)
        self._tokens = [(found[1], found.start(1)) for found in _TOKEN.finditer(self._source)] + [("", len(source))]
        self._position = 0

    def parse(self) -> Test:
        test = self._joined("or", 0)
        if self._current:
            self._fail('expected "and", "or" or the end. A value with spaces needs quotes.')
        return test

    @property
    def _current(self) -> str:
        return self._tokens[self._position][0]

    def _accept(self, word: str) -> bool:
        found = self._current.lower() == word.lower()
        self._position += found
        return found

    def _fail(self, message: str) -> NoReturn:
        before = self._source[: self._tokens[self._position][1]]
        width = sum(
            2 if unicodedata.east_asian_width(mark) in "WF" else not unicodedata.combining(mark) for mark in before
        )
        raise MindnetError(f"--where: {message}\n  {self._source}\n  {' ' * width}^")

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
        wanted = "" if word.endswith("Empty") else self._text("a value")
        wanted = wanted.removeprefix("#") if name in ("tags", "tag") else wanted
        wanted = "" if name == "type" and wanted == UNKNOWN_TYPE else wanted
        return lambda field: _holds(field(name), word, wanted)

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


def _holds(field: Field, word: str, wanted: str) -> bool:
    """A test on a list holds if it holds for any item."""
    if word.endswith("Empty"):
        return bool(field.values) == (word == "isNotEmpty")
    if word in _ORDERINGS:
        pairs = (_comparable(value, wanted) for value in field.values)
        return any(pair and _ORDERINGS[word](*pair) for pair in pairs)
    if word == "startsWith":
        return any(fold(text).startswith(fold(wanted)) for value in field.values for text in (value, value.lstrip("[")))
    if word == "contains" and not field.is_list:
        return any(fold(wanted) in fold(value) for value in field.values)
    return any(_equal(value, wanted) for value in field.values or [""]) != (word == "!=")


def _equal(value: str, wanted: str) -> bool:
    if wanted.lower() in ("true", "false"):
        return TRUTH.get(value.lower()) == TRUTH[wanted.lower()]
    pair = _comparable(value, wanted)
    return pair is not None and (
        pair[0] == pair[1] or (isinstance(pair[0], str) and value_name(value) == value_name(wanted))
    )


def _comparable(value: str, wanted: str) -> tuple[float, float] | tuple[str, str] | None:
    if _NUMBER.fullmatch(wanted):
        if _NUMBER.fullmatch(value):
            return float(value), float(wanted)
        return (float(value[:4]), float(wanted)) if _DAY.match(value) else None
    # A time of day must not put a note after its own date.
    return (value[:10], wanted) if _DAY.fullmatch(wanted) and _DAY.match(value) else (fold(value), fold(wanted))
