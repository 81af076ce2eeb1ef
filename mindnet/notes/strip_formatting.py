"""Reduces Markdown to its words, so that two versions can be compared regardless of formatting."""

import re
from collections.abc import Iterator

from mindnet.model.names import fold
from mindnet.notes.blocks import LINE_PREFIX

_COMMENT = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
# A rule, an underline, the line under a table's head, or a fence with its language.
_LAYOUT_LINE = re.compile(r"[-=*_:| \t]*+|(?:```|~~~).*")
_MARKUP = re.compile(r"^#++|[*_`|\\\[\]]|==|</?(?:b|br|em|i|p|strong|u) ?/?>|(?<!\S)(?:#++|\^[\w-]++)$", re.IGNORECASE)
_PLAIN = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."})
_WORD = re.compile(r"\w+|\S")


def plain_words(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yields the line number (from 1) and lower-case text of each word and punctuation mark, without markup.

    Comments are skipped. Strike-through marks (`~~`) are kept, since they change the meaning.
    """
    text = _COMMENT.sub(lambda comment: "\n" * comment.group().count("\n"), "\n".join(lines))
    for number, line in enumerate(text.split("\n"), 1):
        own = LINE_PREFIX.sub("", line, count=1).rstrip()
        if not _LAYOUT_LINE.fullmatch(own):
            yield from ((number, word) for word in _WORD.findall(_MARKUP.sub(" ", fold(own).translate(_PLAIN))))
