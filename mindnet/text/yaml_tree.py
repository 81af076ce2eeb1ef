"""Parses YAML into a tree of values with their positions. Scalars stay strings, for the caller to interpret."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from mindnet.model.limits import MAX_NESTING, MAX_YAML_CHARACTERS, MAX_YAML_VALUES
from mindnet.model.note import PropertyValue
from mindnet.text.decoding import well_formed

NULLS = frozenset({"", "~", "null", "Null", "NULL"})
# YAML 1.2 takes these as ordinary characters, but ruamel.yaml breaks lines at them or skips them.
_TO_STAND_INS = {0x85: 0xF0000, 0x2028: 0xF0001, 0x2029: 0xF0002, 0xFEFF: 0xF0003}
_FROM_STAND_INS = {stand_in: original for original, stand_in in _TO_STAND_INS.items()}
_TAB_AS_SPACE = re.compile(r"(?<=[:-])\t|(?<![ \t])[ \t]++$|\t(?=#)", re.MULTILINE)


class YamlError(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


class YamlValue(NamedTuple):
    data: "str | list[YamlValue] | dict[str, YamlEntry] | None"
    line: int
    column: int
    end_line: int
    end_column: int

    def plain(self) -> PropertyValue:
        """Returns the value as plain strings, lists and dicts, without positions."""
        if isinstance(self.data, list):
            return [item.plain() for item in self.data]
        if isinstance(self.data, dict):
            return {key: entry.value.plain() for key, entry in self.data.items()}
        return self.data


class YamlEntry(NamedTuple):
    key: YamlValue
    value: YamlValue


# The built-in files are read for several purposes in one run.
@lru_cache(maxsize=8)
def parse_yaml(text: str) -> YamlValue:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError
    from ruamel.yaml.reader import ReaderError

    if len(text) > MAX_YAML_CHARACTERS:
        raise YamlError(1, f"it is longer than the limit of {MAX_YAML_CHARACTERS:,} characters")
    # ruamel.yaml refuses tabs in places where YAML allows them.
    source = _TAB_AS_SPACE.sub(lambda tabs: " " * len(tabs.group()), text).translate(_TO_STAND_INS)
    try:
        return _TreeBuilder(YAML(typ="safe", pure=True).parse(source)).document()
    except MarkedYAMLError as problem:
        mark = problem.problem_mark or problem.context_mark
        cause = problem.problem or problem.context
        if problem.context_mark and problem.context_mark.line < mark.line and "block" not in problem.context:
            mark, cause = problem.context_mark, f"{problem.context}, {cause}"
        raise YamlError(mark.line + 1, cause) from problem
    except ReaderError as problem:
        raise YamlError(text.count("\n", 0, problem.position) + 1, "it holds a control character") from problem
    except (YAMLError, ValueError, OverflowError, AssertionError) as problem:
        raise YamlError(1, "it is not valid YAML") from problem


class _TreeBuilder:
    """Builds the tree from parser events, checking size and depth before any alias is expanded."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[YamlValue, int, int]] = {}
        self._size = 0
        self._deepest = 0

    def document(self) -> YamlValue:
        documents = [self._value(next(self._events), 0) for event in self._events if _kind(event) == "DocumentStart"]
        filled = [document for document in documents if document.data is not None]
        if len(filled) > 1:
            raise YamlError(filled[1].line, "a second document starts here")
        return filled[0] if filled else YamlValue(None, 1, 0, 1, 0)

    def _value(self, event: Any, depth: int) -> YamlValue:
        line = event.start_mark.line + 1
        if _kind(event) == "Alias":
            if event.anchor not in self._anchors:
                raise YamlError(line, f"the alias *{event.anchor} names no finished anchor")
            value, size, height = self._anchors[event.anchor]
            self._check_limits(size, depth + height, line)
            return value
        size_before = self._size
        self._check_limits(1, depth, line)
        data, end = self._content(event, depth)
        value = YamlValue(data, line, event.start_mark.column, end.line + 1, end.column)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size_before, self._deepest - depth)
        return value

    def _check_limits(self, size: int, depth: int, line: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_NESTING:
            raise YamlError(line, f"it is nested deeper than the limit of {MAX_NESTING} levels")
        if self._size > MAX_YAML_VALUES:
            raise YamlError(line, f"it expands to more than the limit of {MAX_YAML_VALUES:,} values")

    def _content(self, event: Any, depth: int) -> tuple[str | list[YamlValue] | dict[str, YamlEntry] | None, Any]:
        if _kind(event) == "Scalar":
            is_null = not event.style and event.value in NULLS
            return (None if is_null else well_formed(event.value.translate(_FROM_STAND_INS))), event.end_mark
        items = []
        while not _kind(inner := next(self._events)).endswith("End"):
            items.append(self._value(inner, depth + 1))
        return (items if _kind(event) == "SequenceStart" else _mapping(items)), inner.end_mark


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def _mapping(items: list[YamlValue]) -> dict[str, YamlEntry]:
    entries: dict[str, YamlEntry] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        # A template's `{{date}}` is a mapping whose key is a mapping.
        name = key.data if isinstance(key.data, str) else f"?{len(entries)}"
        if name in entries:
            raise YamlError(key.line, f'the key "{name}" is repeated')
        entries[name] = YamlEntry(key, value)
    if merged := entries.pop("<<", None):
        for base in merged.value.data if isinstance(merged.value.data, list) else [merged.value]:
            if isinstance(base.data, dict):
                entries = base.data | entries
    return entries
