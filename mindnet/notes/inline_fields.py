"""Parses inline fields and typed list items: `key:: [[A]]`, `[key:: [[A]]]`, `- key [[A]]` and `type:: decision`.

All of it reads the masked line, where code and the text inside links cannot be mistaken for syntax.
"""

import re
from bisect import bisect_left

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import as_name, undecorated, value_name
from mindnet.model.note import TypeLabel
from mindnet.notes.inline_scanner import HIDDEN, LINK

# `::` must be followed by a space or a link, perhaps after closing bold marks. This rules out `std::vector`.
_VALUE_STARTS = rf"(?=(?:\*\*|__|~~|==)?\s|[*_~=\"'!(\[]{{0,4}}+[ \t{HIDDEN}]*+{LINK})"
_NAME = rf"([^:\[\](){{}}<>|,.;!?\"#$%`\\{HIDDEN}{LINK}]{{1,100}}+)::"
_KEY = f"{_NAME}{_VALUE_STARTS}"
_LINE_START = r"(?:#{1,6} )?[ \t]*+(?:\[.\] )?"
_LINE_FIELD = lazy_pattern(f"{_LINE_START}{_KEY}")
_BRACKET = lazy_pattern(rf"([\[(])(?:{_KEY})?|[\])]")
_LIST_ITEM = lazy_pattern(
    rf"""(?:"([^"{LINK}]++)"|([^\s"{LINK}]++))[ \t]++({LINK}++(?:[ \t,]++{LINK}++)*+)[ \t]*+"""
    r"(?:\(.*\)[ \t]*+)?(?:\^[A-Za-z0-9-]++[ \t]*+)?"
)
TYPE_FIELD = lazy_pattern(r"type[\W_]{0,20}?::", re.IGNORECASE)
_WHOLE_LINE_VALUE = lazy_pattern(f"{_LINE_START}{_NAME}([^%]*+)")
_BRACKETED_VALUE = lazy_pattern(rf"[\[(]{_NAME}([^\[\]()]*+)[\])]")
_VALUE_ITEM = lazy_pattern(rf"{LINK}++|[^,{LINK}{HIDDEN}]++")
_CODE = lazy_pattern(r"[(){};=<>]|::")


def type_labels_in_line(
    masked: str, start: int, columns: list[int], *, is_list_item: bool
) -> dict[int, list[TypeLabel]]:
    """Maps the column of each typed link to its candidate edge types, nearest first.

    `columns` has the column of every link in the line, and `start` is the column after any bullets and quote marks.
    """
    type_labels: dict[int, list[TypeLabel]] = {}

    def label_between(first: int, last: int, label: TypeLabel) -> None:
        if as_name(label[1]):
            for index in range(bisect_left(columns, first), bisect_left(columns, last)):
                type_labels.setdefault(columns[index], []).append(label)

    if "::" in masked:
        for index, key in _bracketed_fields(masked, columns):
            type_labels.setdefault(columns[index], []).append(("field", key))
        for first, last in _field_ranges(masked, start):
            if field := _LINE_FIELD.match(masked, first, last):
                label_between(field.end(), last, ("field", field[1].strip()))
    if is_list_item and (item := _LIST_ITEM.fullmatch(masked, start)):
        label_between(*item.span(3), ("list", item[1] or item[2]))
    return type_labels


def fields_in_line(masked: str, start: int, *, is_list_item: bool) -> list[tuple[str, int, int]]:
    """Returns the key, and the value's start and end column, of each `key:: value` field in the line.

    A `[key:: value]` in a list item with other text is left out, since it describes only that item.
    """
    if "::" not in masked:
        return []
    whole = (_WHOLE_LINE_VALUE.match(masked, first, last) for first, last in _field_ranges(masked, start))
    fields = list(filter(None, whole))
    if not is_list_item or not _BRACKETED_VALUE.sub("", masked[start:]).strip(" \t%"):
        fields += _BRACKETED_VALUE.finditer(masked)
    return [(field[1], *field.span(2)) for field in fields]


def type_names(line: str, masked: str, start: int, *, is_list_item: bool) -> list[str]:
    """Returns the values of the line's `type::` fields."""
    names = []
    for key, first, last in fields_in_line(masked, start, is_list_item=is_list_item):
        for item in _VALUE_ITEM.finditer(masked, first, last) if as_name(undecorated(key)) == "type" else ():
            text = line[item.start() : item.end()]
            if LINK in item.group():
                names.append(value_name(text))
            elif any(map(str.isalnum, text)) and not _CODE.search(text):
                names.append(as_name(undecorated(text.partition(" ^")[0].strip(" \t\"'"))))
    return list(filter(None, names))


def _field_ranges(masked: str, start: int) -> list[tuple[int, int]]:
    """Returns the column ranges in which to look for a field: the text after each `%%`, then the whole line."""
    marks = [mark.start() for mark in re.finditer("%%", masked)]
    after_marks = [(mark + 2, end) for mark, end in zip(marks, [*marks[1:], len(masked)], strict=False)]
    return [*after_marks, (start, len(masked))]


def _bracketed_fields(masked: str, columns: list[int]) -> list[tuple[int, str]]:
    """Finds the links inside `[key:: …]` or `(key:: …)`. Returns each one's index in `columns` and innermost key."""
    found: list[tuple[int, str]] = []
    opened: dict[str, list[tuple[int, str | None]]] = {"[": [], "(": []}
    unclaimed: list[int] = []
    passed = 0
    for bracket in _BRACKET.finditer(masked):
        while passed < len(columns) and columns[passed] < bracket.start():
            unclaimed.append(passed)
            passed += 1
        if bracket[1]:
            opened[bracket[1]].append((bracket.start(), bracket[2]))
        elif stack := opened["[" if bracket.group() == "]" else "("]:
            start, key = stack.pop()
            while key and as_name(key) and unclaimed and columns[unclaimed[-1]] > start:
                found.append((unclaimed.pop(), key.strip()))
    return found
