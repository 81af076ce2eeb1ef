"""Parses metadata in a note's body: `key:: value` fields, `Status:` and `Date:` lines, and "Superseded" banners.

A banner is a bold line, heading or quote that starts with "Superseded". The parsers read the masked text, where code
and the text inside links cannot be mistaken for syntax.
"""

import re
from collections.abc import Iterator

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import as_name, undecorated
from mindnet.model.note import Field, FieldForm
from mindnet.notes.blocks import LINE_PREFIX, TextBlock
from mindnet.notes.inline_fields import fields_in_line
from mindnet.notes.inline_scanner import HIDDEN, LINK

_SYMBOLS = rf"(?:[^\w{HIDDEN}{LINK}]|[_\u2139])"
_LABEL = lazy_pattern(rf"(?:^|[·•|]){_SYMBOLS}{{0,12}}?(status|date)[*_]{{0,2}}\s?:(?!:)([^·•]*+)", re.IGNORECASE)
_LABEL_KEY = lazy_pattern(r"(?:status|date)[*_]{0,2}\s?:")
_TOP_LEVEL_BULLET = lazy_pattern(r"(?: ?>)*+ ?[-+*][ \t]++")
_CHECKBOX = lazy_pattern(r"\[.\] ")
_LEADING_SYMBOLS = lazy_pattern(rf"(?:[^\w{LINK}\[]|[_\u2139])*+")
_JOINING_WORDS = "by|on|as|at|since|after|because|due|with|see|until|in favou?r"
# The status words at a value's start. A template's "proposed | accepted" is kept whole, so it matches no status.
_STATUS_WORDS = lazy_pattern(
    rf"[^\W_]++(?:(?:[-_\s]|\s?[|/]\s?)(?!(?:{_JOINING_WORDS})\b|\d)[^\W_]++)*+", re.IGNORECASE
)
_IN_PART = lazy_pattern(r"[\W_]{0,6}(?:in parts?|partly|partial(?:ly)?)\b", re.IGNORECASE)
_BANNER = lazy_pattern(
    rf"(?P<heading>#{{1,6}}\s)?(?:\[!(?!superseded)[^\]]{{1,40}}\])?(?P<lead>(?:{_SYMBOLS}){{0,12}}?)"
    rf"(?P<word>superseded)(?=[*_]{{0,2}}(?:\s*+(?:$|[^\w\s?]|\d)|\s++(?:{_JOINING_WORDS})\b))",
    re.IGNORECASE,
)
# The value of a template's field that nobody has filled in: nothing, "none" or a placeholder such as "<link>".
UNFILLED = lazy_pattern(
    rf"\W{{0,4}}?[<{{]|{_SYMBOLS}*+(?:$|(?:n ?/? ?a|no|none|nothing|nobody|null|false|not|tbd)\b)", re.IGNORECASE
)
_TO_VALUE = lazy_pattern(r"[*_]*+(?:\s++(?:by|on)\b[*_]*+:?|:|\s*+[-–—](?=\s*\w))", re.IGNORECASE)
_TO_SUCCESSOR = lazy_pattern(
    rf"[^.;{LINK}]{{0,40}}?(?:\bby(?![^\W_])|\bin favou?r of\b|→|->)[^.;(—{LINK}]{{0,40}}+(?={LINK})", re.IGNORECASE
)
_LINK_IN_LIST = lazy_pattern(rf"{LINK}++(?:[\s*_,&+]|\band\b)*+")
_REPLACED = ("superseded", "replaced")
_REPLACED_BY = lazy_pattern(
    rf"{_SYMBOLS}{{0,12}}?({'|'.join(_REPLACED)})[\s:]++(?:by\b|in favou?r of\b|→|->)", re.IGNORECASE
)


def may_hold_fields(folded: str) -> bool:
    """Whether a text, given in lower case, may have a field or a banner."""
    has_label = ("status" in folded or "date" in folded) and _LABEL_KEY.search(folded) is not None
    return has_label or "::" in folded or "superseded" in folded


def fields_in(block: TextBlock, source: str, masked: str) -> Iterator[Field]:
    """Yields the block's `key:: value` fields, `Status:` and `Date:` lines, and possible "Superseded" banners.

    Each field's `section` is left at 0 for the caller to set.
    """
    lines, masked_lines = source.split("\n"), masked.split("\n")
    is_in_list = block.kind == "inner paragraph" and not block.quotes
    for index, (line, masked_line) in enumerate(zip(lines, masked_lines, strict=True)):
        prefix = LINE_PREFIX.match(masked_line)
        start = prefix.end() if prefix else 0
        is_item = bool(masked_line[:start].strip("> \t"))
        is_in_list = is_in_list or is_item
        if is_item:
            # Such a line describes its section only if it is nothing but a field: "- Status: accepted".
            if not _TOP_LEVEL_BULLET.fullmatch(masked_line, 0, start) or _CHECKBOX.match(masked_line, start):
                continue
        elif is_in_list and masked_line[:start].lstrip(">").startswith(("  ", "\t")):
            continue
        text = _Line(block.start + index + 1, line, masked_lines[index : index + 2], is_item)
        for key, first, last in fields_in_line(masked_line, start, is_list_item=is_item):
            yield from text.field(as_name(undecorated(key)), first, last, "field")
        if block.kind != "table row" and not block.title:
            for label in _LABEL.finditer(masked_line[start:]):
                yield from text.field(label[1].lower(), start + label.start(2), start + label.end(2), "label")
        if not is_item and block.kind != "table row":
            yield from text.banner(start, is_set_off=bool(block.quotes or block.title))


def replaced_status(field: Field, masked: str) -> Field:
    """Splits a status like "superseded by [[B]]" into the value "superseded" and the positions of its links.

    Any other status is returned unchanged. `masked` is the value as `scan_inline` masks it. The value must appear
    verbatim at the field's line and column.
    """
    if not (word := _REPLACED_BY.match(masked)):
        return field
    indent = " " * field.column
    text = _Line(field.line, indent + field.value, [indent + masked], False)
    column = field.column + word.start(1)
    return field._replace(value=word[1], column=column, successors=text.successors(column + len(word[1])))


class _Line:
    """Extracts fields and a "Superseded" banner from one line of a note."""

    def __init__(self, number: int, text: str, masked_with_next: list[str], is_list_item: bool) -> None:
        self._number, self._text, self._is_list_item = number, text, is_list_item
        self._masked = masked_with_next[0]
        # A sentence may go on in the next line.
        self._sentence = "\n".join(masked_with_next)

    def field(self, key: str, first: int, last: int, form: FieldForm) -> Iterator[Field]:
        """Yields a `Field` with the value between the columns `first` and `last`, unless that is empty.

        A status is cut down to its status words, and gets the positions of the links after "superseded by".
        """
        written = self._text[first:last].partition("<!--")[0].partition(" ^")[0]
        value = written.strip().strip("*_\"'“”").strip()
        column = first + written.find(value)
        successors: tuple[tuple[int, int], ...] = ()
        if key == "status":
            lead = _LEADING_SYMBOLS.match(value)
            words = _STATUS_WORDS.match(value, lead.end() if lead else 0)
            if words and (qualifier := _IN_PART.match(value, words.end())):
                value = value[words.start() : qualifier.end() + value.startswith(")", qualifier.end())]
                column += words.start()
            elif words:
                value, column = words.group(), column + words.start()
                successors = self.successors(column + len(value)) if value.lower() in _REPLACED else ()
        if key and value:
            yield Field(key, value, self._number, column, form, 0, self._is_list_item, successors)

    def banner(self, start: int, *, is_set_off: bool) -> Iterator[Field]:
        """Yields a status field if the line starts with "Superseded" and is bold, a heading or a quote."""
        found = _BANNER.match(self._masked, start)
        if found and (is_set_off or "**" in found["lead"] or "__" in found["lead"]):
            end = found.end()
            successors = self.successors(end)
            label = _TO_VALUE.match(self._masked, end)
            is_unfilled = not successors and label and UNFILLED.match(self._masked, label.end())
            if not (is_unfilled or _IN_PART.match(self._masked, end) or "::" in self._masked[end : end + 8]):
                yield Field("status", found["word"], self._number, found.start("word"), "banner", 0, False, successors)

    def successors(self, column: int) -> tuple[tuple[int, int], ...]:
        """Returns the line and column of each link in "superseded by [[B]] and [[C]]". `column` ends "superseded"."""
        places = []
        found = _TO_SUCCESSOR.match(self._sentence, column)
        width = len(self._masked) + 1
        if found and "by" not in found.group().partition("\n")[2].lower().lstrip("> *_")[:2]:
            # The next line continues the sentence only with "by", or straight away with the link.
            found = None if found.group().partition("\n")[2].strip("> *_") else found
        while found and (found := _LINK_IN_LIST.match(self._sentence, found.end())):
            at = found.start()
            places.append((self._number, at) if at < width else (self._number + 1, at - width))
            if "\n" in found.group():
                break
        return tuple(places)
