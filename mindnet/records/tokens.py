"""Splits a passage of a record into tokens: words, punctuation, dates, links and record numbers.

It drops emphasis, emoji, footnote marks, struck-out text, the text after an empty checkbox, and former statuses.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple
from urllib.parse import unquote

from markdown_it.common.utils import normalizeReference

from mindnet.model.names import fold, nfc
from mindnet.model.note import Link, Note
from mindnet.notes.inline_scanner import scan_inline
from mindnet.records.file_names import naming_path, parse_record_name
from mindnet.records.model import WORD, Phrases, RecordName, RecordReference, RecordWords
from mindnet.records.split_passages import Passage

_MAX_PHRASE_WORDS = 6
# How long a former status, or the targets inside a split phrase, may be, in tokens.
_MAX_ASIDE_TOKENS = 40
# Chinese and Japanese put no space between a word and a number or a Latin name.
UNSPACED = r"[\u3041-\u30fa\u30fc\u3400-\u9fff]"
_EMPTY_BOX = r"(?:[☐□⬜🔲]|(?<!\S)\[ ?\](?![(\[]))"
_TICKED_BOX = r"(?:[☑☒✅✔✓■]|(?<!\S)\[x\](?![(\[:]))"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}+\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE_PATTERN = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?:19|20)\d\d-\d\d"
    rf"|(?:{_DAY} )?{_MONTH} (?:{_DAY},? )?\d{{4}})(?![\w-])"
)
_TOKEN = re.compile(
    r"(?P<dropped>\[\^[^\[\]\s]++\](?!:)|~~[^~]{1,500}+~~|<(?P<struck>del|s|strike)>[^<]{0,500}+</(?P=struck)>"
    rf"|{_TICKED_BOX}|{_EMPTY_BOX}(?:(?!{_TICKED_BOX})[^\n|])*+)"
    r"|(?:\[?!\[[^\[\]]{0,200}+\]\(|<img [^<>]{0,200}?)https?://img\.shields\.io/badge/(?P<badge>[^\s)\"]++)[^)>]{0,300}+.?"
    r"|\[(?P<text>[^\[\]]{0,300}+)\]\(\s*+(?P<address>[^\s)]{0,500}+)[^)]{0,200}+\)"
    r"|(?P<url>https?://[^\s<>()|,]++)"
    r"|(?P<cell></t[dh]>)|(?P<break><br ?/?>)"
    r"|(?P<tag></?(?:a|b|i|p|em|strong|span|div|font|sup|sub|code|pre|t[rdh]|table|tbody|thead)\b[^<>]{0,300}+>"
    r"|(?<!\w):[a-z_]{1,30}+:(?!\w)|&nbsp;)"
    rf"|(?P<date>{DATE_PATTERN})"
    rf"|(?P<chunk>{UNSPACED}++(?![-_]\d)|(?:\.\.?/)*+[^\W_]"
    rf"(?:(?!(?<=[a-z\d]){UNSPACED})[^\W_]|[\u0300-\u036f]|[-_.\u2010\u2011](?=[^\W_]))*+|§)"
    # A run of dashes or of "../" is taken whole. To try it again from each character would take quadratic time.
    r"|(?P<mark>-++>?|(?:\.\.?/)++|=>|[–—→⇒⟶➡:：,，、;；.。!?|·•/&#()（）\[\]{}<>\n])",
    re.IGNORECASE,
)
_WEB_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]++)\]:\s*+<?(https?:[^\s>]*+)", re.MULTILINE)
_REFERENCE_LINK = re.compile(r"\[([^\[\]]++)\](?:\[([^\[\]]*+)\])?")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HYPHENS = str.maketrans("\u2010\u2011", "--")
_SAME_MARKS = {"–": "-", "—": "-", "：": ":", "·": "|", "•": "|", "=>": "→", "!": ".", "?": "."}
_SAME_MARKS |= dict(zip("⇒⟶➡，、；。（）", "→→→,,;.()", strict=True))
# A file's page on GitHub, GitLab, Bitbucket or Gitea, or its raw text on GitHub.
_IN_A_REPOSITORY = re.compile(
    r"https?://(?:raw\.githubusercontent\.com/([^/]++/[^/]++)"
    r"|[^/]++/(?:(?:[^/]++/){0,20}?([^/]++/[^/]++)/-|([^/]++/[^/]++)/(?:blob|tree|raw|blame|src)))/"
)
# A site on GitHub Pages. Its first folder may or may not be a repository's name.
_ON_PAGES = re.compile(r"https?://([^./]++)\.github\.io(/)")
_ANCHOR_OR_ENDING = re.compile(r"(?:\.mdx?|\.markdown|\.html|/)?(?:[#?].*)?$", re.DOTALL)


class Token(NamedTuple):
    # "partly" is a qualifier such as "in part". A "link" may lead anywhere. A "number" may be a file name too.
    kind: Literal["word", "mark", "date", "link", "number", "partly"]
    # In lower case. For a link, the text that is shown.
    text: str
    line: int
    column: int
    is_capital: bool = False
    reference: RecordReference | None = None


END = Token("mark", ".", 0, 0)


class Tokens(list[Token]):
    """A list of tokens with methods that match words, marks and phrases at any position, even one out of range."""

    def at(self, position: int) -> Token:
        """Returns the token at this position, or a full stop if the position is out of range."""
        return self[position] if 0 <= position < len(self) else END

    def is_mark(self, position: int, marks: str) -> bool:
        token = self.at(position)
        return token.kind == "mark" and token.text in marks

    def is_word(self, position: int, words: Container[str]) -> bool:
        token = self.at(position)
        return token.kind == "word" and token.text in words

    def phrase_at(self, start: int, phrases: Phrases) -> tuple[str, int] | None:
        """Returns the longest known phrase that begins at `start`, and its end.

        Dates and qualifiers are skipped, so "Superseded in part on 1 May 2020 by" matches "superseded by".
        So does the field "Superseded: 1 May 2020 by".
        """
        if not self.is_word(start, phrases.first_words):
            return None
        words: list[str] = []
        found = None
        for position in range(start, start + 2 * _MAX_PHRASE_WORDS):
            token = self.at(position)
            if token.kind in ("date", "partly") or token.text == "\n":
                continue
            is_aside = self.at(position + 1).kind == "date" or self.at(position - 1).kind == "date"
            if token.kind != "word":
                is_in_field = token.text == ":" and self.at(position + 1 + is_aside).text == "by"
                if is_in_field or (is_aside and token.text in "()"):
                    continue
                break
            if (phrase := " ".join([*words, token.text])) in phrases.whole:
                found = phrase, position + 1
            elif words and self.at(position + 1).kind == "date":
                continue
            words.append(token.text)
        return found


def _repository_in(address: str) -> str:
    """Returns the "owner/name" of the repository at a web address, "owner/" for a site of that owner, or ""."""
    found = _ON_PAGES.match(address.lower()) or _IN_A_REPOSITORY.match(address.lower())
    return "".join(found.groups("")) if found else ""


def tokenizer(text: str, note: Note, words: RecordWords) -> Callable[[Passage], Tokens]:
    """Returns a function that splits a passage of this note into tokens. It drops a heading's `#` and numbering."""
    links = sorted(note.links, key=lambda link: link.line)
    addresses = {normalizeReference(label): address for label, address in _WEB_DEFINITION.findall(text)}

    def tokenize(passage: Passage) -> Tokens:
        lines = (passage.line, passage.line + passage.text.count("\n") + 1)
        first, last = (bisect_left(links, line, key=lambda link: link.line) for line in lines)
        tokens = tokens_of(passage, links[first:last], addresses, words)
        while passage.kind == "heading" and tokens and tokens[0].text.strip("#.0123456789") == "":
            del tokens[0]
        return tokens

    return tokenize


def tokens_of(passage: Passage, links: list[Link], web_addresses: dict[str, str], words: RecordWords) -> Tokens:
    """Returns the tokens of a passage. `links` are the note's links that start in it."""
    tokens = _with_qualifiers_merged(Tokens(_scan(passage, links, web_addresses)), words.partly)
    _join_split_phrases(tokens, words.relations)
    return _without_former_statuses(tokens, words)


def _join_split_phrases(tokens: Tokens, phrases: Phrases) -> None:
    """Reorders "durch ADR-5 ersetzt" to "durch ersetzt ADR-5" in place, so that the target follows its phrase."""
    openers = {phrase.partition(" ")[0] for phrase in phrases.split}
    for start in [at for at, token in enumerate(tokens) if token.text in openers]:
        for end in range(start + 1, start + _MAX_ASIDE_TOKENS):
            if tokens.is_mark(end, ".;|"):
                break
            if f"{tokens[start].text} {tokens[end].text}" in phrases.split:
                tokens[start + 1 : end + 1] = [tokens[end], *tokens[start + 1 : end]]
                break


def _without_former_statuses(tokens: Tokens, words: RecordWords) -> Tokens:
    """Drops mentions of an earlier status, as in "Accepted (was: rejected)" and "Accepted, previously deprecated"."""
    dropped: set[int] = set()
    for start in [at for at, token in enumerate(tokens) if token.text in words.grammar.formerly]:
        is_bracketed, is_label = tokens.is_mark(start - 1, "("), tokens.at(start + 1).text == ":"
        # Outside brackets, "was superseded by" says what holds now.
        is_aside = start > 0 and tokens.is_mark(start - 1, ".,;-\n") and tokens[start].text not in words.grammar.is_
        is_status = tokens.phrase_at(start + 1, words.statuses) or tokens.at(start + 1).kind == "partly"
        if (is_label and tokens.at(start - 1).kind == "mark") or (is_status and (is_bracketed or is_aside)):
            depth = 0
            for position in range(start, start + _MAX_ASIDE_TOKENS):
                depth += tokens.is_mark(position, "(") - tokens.is_mark(position, ")")
                if depth < 0 or (depth == 0 and tokens.is_mark(position, ".;|" if is_bracketed else ".,;|\n")):
                    break
                dropped.add(position)
    return Tokens(token for at, token in enumerate(tokens) if at not in dropped) if dropped else tokens


def _with_qualifiers_merged(tokens: Tokens, phrases: Phrases) -> Tokens:
    """Turns each phrase such as "in part" into one token, unless a capital in mid-sentence marks it as a title."""
    merged, position = Tokens(), 0
    while position < len(tokens):
        token = tokens[position]
        found = tokens.phrase_at(position, phrases) if token.text in phrases.first_words else None
        if found and not (token.is_capital and tokens.at(position - 1).kind == "word" and len(tokens) > 4):
            token, position = token._replace(kind="partly", text=found[0]), found[1] - 1
        merged.append(token)
        position += 1
    return merged


def _scan(passage: Passage, links: list[Link], web_addresses: dict[str, str]) -> Iterator[Token]:
    text = passage.text
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def place(offset: int) -> tuple[int, int]:
        index = bisect_right(line_starts, offset) - 1
        return passage.line + index, offset - line_starts[index]

    link_at = {line_starts[link.line - passage.line] + link.column: link for link in links}
    # The note's links lack those inside a longer property value, but these can name a record too.
    for start, end, target in scan_inline(text).links if passage.is_property else ():
        link_at.setdefault(start, Link(*place(start), end - start, 0, target.path, target.subpath, ()))
    address_at = {
        offset: address
        for found in (_REFERENCE_LINK.finditer(text) if web_addresses else ())
        if (address := web_addresses.get(normalizeReference(found[2] or found[1])))
        for offset in range(*found.span())
    }
    position = 0
    while found := _TOKEN.search(text, position):
        start, position = found.span()
        line, column = place(start)
        if link := link_at.get(start):
            position = start + max(link.length, 1)
            shown = text[start:position].lstrip("[").partition("]")[0].rpartition("|")[2]
            yield Token("link", fold(shown), line, column, True, RecordReference(line, column, link.written, link))
            continue
        for token in _tokens(found, line, column):
            if token.reference and (address := address_at.get(start)):
                reference = token.reference._replace(is_on_the_web=True, repository=_repository_in(address[:500]))
                token = token._replace(reference=reference)
            yield token


def _tokens(found: re.Match[str], line: int, column: int) -> Iterator[Token]:
    if chunk := found["chunk"]:
        if chunk.isalpha() and (chunk[1:].islower() or chunk[0].isupper()):
            yield Token("word", fold(chunk), line, column, chunk[0].isupper())
        elif any(map(str.isdigit, chunk)):
            yield _number(chunk, line, column)
        else:
            for word in WORD.findall(_CAMEL_CASE_BOUNDARY.sub(" ", nfc(chunk))):
                yield Token("word", fold(word), line, column, word[0].isupper())
    elif mark := found["mark"]:
        yield Token("mark", "→" if mark.endswith("->") else _SAME_MARKS.get(mark, mark[0]), line, column)
    elif found["date"]:
        yield Token("date", found["date"], line, column)
    elif found["cell"] or found["break"]:
        yield Token("mark", "|" if found["cell"] else "\n", line, column)
    elif found["badge"]:
        label, _, rest = unquote(found["badge"]).replace("--", " ").replace("_", " ").partition("-")
        for inner in _TOKEN.finditer(f"\n{label}: {rest.partition('-')[0]}\n"):
            yield from _tokens(inner, line, column)
    elif (address := found["address"] or found["url"]) is not None:
        file = naming_path(_ANCHOR_OR_ENDING.sub("", fold(unquote(address)), count=1) + ".md").rpartition("/")[2]
        reference = RecordReference(line, column, address, file=file, repository=_repository_in(address))
        yield Token("link", fold(found["text"] or ""), line, column, True, reference)


def _number(chunk: str, line: int, column: int) -> Token:
    file = _ANCHOR_OR_ENDING.sub("", fold(chunk).lstrip("./").translate(_HYPHENS), count=1)
    name = RecordName((), file) if file.isdecimal() and len(file) <= 6 else parse_record_name(file)
    if name is None:
        return Token("word", file, line, column)
    return Token("number", file, line, column, True, RecordReference(line, column, chunk, None, name, file))
