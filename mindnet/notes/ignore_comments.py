"""The syntax of the comments that silence a finding: `%% mindnet: ignore CODE %%` and its HTML form."""

import re

_DIRECTIVE = r"mindnet\s*+:\s*+ignore\b"
# GitHub shows `%%` as text, so the HTML form exists too. Either matches up to its closing mark, if it has one.
IGNORE_COMMENT = re.compile(
    rf"%%\s*+{_DIRECTIVE}([^%]*+)(?:%%)?|<!--\s*+{_DIRECTIVE}((?:(?!-->|<!--).)*+)(?:-->)?", re.IGNORECASE | re.DOTALL
)
# What stands directly before the codes, in a comment or in the property `mindnet_ignore`.
BEFORE_IGNORED_CODES = re.compile(rf"{_DIRECTIVE}|mindnet[ _-]ignore\s*:", re.IGNORECASE)


def may_hold_ignores(folded: str) -> bool:
    """Whether a text, given in lower case, may have an ignore comment."""
    # Only the end of "mindnet" is searched for, since `IGNORE_COMMENT` also takes the Turkish forms of its "i".
    return "ndnet" in folded


def ignored_codes(comment: re.Match[str]) -> list[str]:
    """Returns the finding codes in a match of `IGNORE_COMMENT`, or one empty code if it names none."""
    before_reason = re.split(r"\bbecause\b", (comment[1] or comment[2] or "").lower(), maxsplit=1)[0]
    return re.findall(r"[\w-]+", before_reason) or [""]


def closed_ignore_comment(line: str) -> re.Match[str] | None:
    """Returns the first ignore comment that both opens and closes in this line."""
    return next((found for found in IGNORE_COMMENT.finditer(line) if found[0].endswith(("%%", "-->"))), None)
