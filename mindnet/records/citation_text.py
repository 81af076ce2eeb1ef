"""Finds record numbers ("ADR-12") and record paths in any text. It has few imports, so that hooks start quickly."""

import re
from collections.abc import Collection, Iterator

from mindnet.model.lazy_regex import lazy_pattern

# These prefixes match in upper or lower case. Any other, such as KEP or D, must be in capitals.
ANY_CASE_PREFIXES = ("adr", "madr", "rfc", "rfd", "decision", "décision", "entscheidung", "proposal")
_STANDARDS = "UTF|SHA|ISO|HTTP|AES|RSA|TLS|CVE|CWE|BASE|MD|ES|GPL|BSD"
_GAP = r"[-_ \xa0\u2010\u2011]"
# ADR 0007, adr-7, ADR7, ADRs 12, KEP-3, D-012, D12, D-AUTH-3 and DEC-2026-001. "A 4" and "UTF-8" are none.
NUMBER = lazy_pattern(
    rf"(?<![^\W_])(?P<prefix>(?i:{'|'.join(ANY_CASE_PREFIXES)})|(?!(?:{_STANDARDS})(?![A-Z]))[A-Z]{{2,8}}|[A-Z](?! ))"
    rf"(?P<plural>s?)(?P<area>-[A-Z]{{1,12}}+(?=-\d))?(?P<gap>{_GAP}?#?)"
    r"(?P<digits>\d{1,8}+)(?P<tail>(?:[-.]\d{1,6}+){0,3}+[a-z]?)(?![^\W_])"
)
_NEXT_IN_LIST = lazy_pattern(r"(?P<between> ?/ ?|,? (?:and|or|&|\+) |, ?)#?(?P<digits>\d{1,8}+)(?![^\W_]|[-.]\d)")
# A path that leads to a Markdown file, or to a number in a folder, as `adr/0007` does.
PATH = lazy_pattern(
    r"(?<![\w./\\%-])(?=[\w%-]*+[./\\])"
    r"(?=[\w./\\%-]*?(?:\.(?i:md|markdown)|[/\\](?:[^\W\d]{1,8}+-?)?\d{3}))[\w./\\%-]++"
)


def may_cite(text: str, words: Collection[str] | None = None) -> bool:
    """Returns whether the text may cite a record by number or path. This quick filter ignores wikilinks.

    `words` limits the test to one vault: its record prefixes, file names and folder names, in lower case.
    """
    if words is None:
        return NUMBER.search(text) is not None or PATH.search(text) is not None
    if any(found["prefix"].lower() in words for found in NUMBER.finditer(text)):
        return True
    paths = (found[0].lower().replace("\\", "/").rstrip("./-") for found in PATH.finditer(text))
    # A path with an escape or an accent may be spelled in several ways.
    return any(
        "%" in path or not path.isascii() or any(part in words for part in path.split("/")[-3:]) for path in paths
    )


def listed_after(first: re.Match[str]) -> Iterator[re.Match[str]]:
    """Yields the further numbers listed after a `NUMBER` match: 0029 in "ADR 0028/0029", 12 in "ADRs 9 and 12"."""
    position = first.end()
    while found := _NEXT_IN_LIST.match(first.string, position):
        is_alike = len(found["digits"]) == len(first["digits"]) and (found["digits"][0] == "0" or found[0][0] == "/")
        if not (is_alike or first["plural"]):
            return
        yield found
        position = found.end()
