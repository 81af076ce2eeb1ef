"""Finds links in frontmatter that lack straight quotes, and reads them from the source.

To YAML, `up: [[B]]` is a nested list or an error, and in `up: “[[B]]”` the curly quotes are part of the text.
"""

import json
import re
from typing import NamedTuple

from mindnet.model.lazy_regex import lazy_pattern

_LINK = r"\[\[(?![\d\s.,+-]*,[\d\s.,+-]*\]\])(?![\"'][^\[\]]*[\"']\]\])[^\[\]]++\]\]"
CURLY_QUOTES = "“”„‘’‚«»"
_ANY_LINK = rf"\[[^\[\]]*+\]\([^()]*+\)|{_LINK}"
_ITEM = rf"""(?:[{CURLY_QUOTES}]\s?(?:{_ANY_LINK})\s?[{CURLY_QUOTES}"']|{_LINK})"""
_OPENING = rf"(?:[{CURLY_QUOTES}]\s?)?\["
_VALUE_START = lazy_pattern(rf"[ \t]*+(?:-[ \t]++)*+(?:(?!{_OPENING})[^\s#][^:]*+:[ \t]++)?(?={_OPENING})")
_ONLY_LINKS = lazy_pattern(rf"({_ITEM}(?:[ \t,]*+{_ITEM})*+),?[ \t]*+(?:#.*)?")
_IN_FLOW_LIST = lazy_pattern(rf"""(?<=[\[,])[ \t]*+(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|({_ITEM})(?=[ \t]*+(?:[,\]]|$)))""")


class Unquoted(NamedTuple):
    """A property value that consists of links without straight quotes. Its line counts from 1 in the frontmatter."""

    line: int
    column: int
    text: str

    def links(self) -> list[tuple[int, str]]:
        return [(self.column + link.start(), link.group()) for link in re.finditer(_ANY_LINK, self.text)]

    def quoted(self) -> str:
        """Returns the value as valid YAML: a quoted link, or a list of them."""
        links = [text for _, text in self.links()]
        return json.dumps(links if len(links) > 1 else links[0], ensure_ascii=False)


def find_unquoted(lines: list[str]) -> list[Unquoted]:
    found = []
    for number, line in enumerate(lines, 1):
        if ("[[" not in line and "](" not in line) or not (start := _VALUE_START.match(line)):
            continue
        if row := _ONLY_LINKS.fullmatch(line, start.end()):
            found.append(Unquoted(number, row.start(), row[1]))
        else:
            items = _IN_FLOW_LIST.finditer(line, start.end())
            found += [Unquoted(number, item.start(1), item[1]) for item in items if item[1]]
    return found


def with_stand_ins(lines: list[str], values: list[Unquoted]) -> str:
    """Returns the YAML with each unquoted link overwritten by `x`s, so that it parses and no position shifts."""
    changed = {value.line: list(lines[value.line - 1]) for value in {value.line: value for value in values}.values()}
    for value in values:
        changed[value.line][value.column : value.column + len(value.text)] = "x" * len(value.text)
    return "\n".join("".join(changed.get(number, (line,))) for number, line in enumerate(lines, 1))
