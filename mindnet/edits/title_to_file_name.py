"""Turns a title that a user typed into a heading and a file name."""

import re
import unicodedata
from collections.abc import Sequence

from mindnet.edits.copy_style import commonest
from mindnet.model.errors import MindnetError
from mindnet.model.names import fold, nfc
from mindnet.model.wording import quoted

MAX_TITLE_LENGTH = 500
# Well below the 255 that disks allow, to leave room for a number and for Windows' limit on the whole path.
_MAX_NAME_BYTES = 120
# What some system forbids in a file name, and what would end a wikilink to it.
_UNSAFE = re.compile(r'[<>:"/\\|?*#^\[\]]|%%')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?= *\.|$)", re.IGNORECASE)
# A code span, or a character that would start a link, HTML, a tag, a block id, a comment or a field.
_CODE_OR_SYNTAX = re.compile(r"(`[^`]*+`)|[\[\]\\]|<(?=\S)|(?<!\S)[#^]|(?<=%)%|(?<=:):")
_ESCAPE = re.compile(r"\\(?=[^\w\s])")


def clean_title(title: str) -> str:
    """Returns the title on one line and without control characters. Raises MindnetError if it is empty or too long."""
    if len(title) > MAX_TITLE_LENGTH:
        raise MindnetError(f"The title has {len(title):,} characters, and the limit is {MAX_TITLE_LENGTH}.")
    printable = "".join(" " if unicodedata.category(mark) in ("Cc", "Cs") else mark for mark in nfc(title))
    if not printable.strip():
        raise MindnetError("The title is empty.")
    return " ".join(printable.split())


def as_heading(title: str) -> str:
    """Returns the title with Markdown's syntax escaped, except for code and emphasis."""
    return _CODE_OR_SYNTAX.sub(lambda found: found[1] or f"\\{found[0]}", title)


def title_key(title: str) -> str:
    """Returns a key that is equal for titles that differ only in case, spacing, emphasis, escapes or a full stop."""
    return " ".join(re.sub(r"[*`]", "", _ESCAPE.sub("", fold(title))).rstrip(". ").split())


def safe_name(title: str) -> str:
    """Returns the title as a file name, without a suffix, that every system allows and a wikilink can hold."""
    name = _shortened(_UNSAFE.sub(" ", title).lstrip(". ").split(), " ").rstrip(". ")
    if not name:
        raise MindnetError(f"No file can be named after the title {quoted(title)}. Put a word in it.")
    return _not_a_device(name)


def slug(title: str, like: Sequence[str]) -> str:
    """Returns the title's words, joined and capitalized as in these file names. It is empty if there are no words."""
    joint = commonest((max("-_ ", key=name.count) for name in like if re.search("[-_ ]", name)), "-")
    if joint == " ":
        return safe_name(title) if any(map(str.isalnum, title)) else ""
    text = re.sub(r"['’]", "", title)
    if all(name.isascii() for name in like):
        text = "".join(map(_without_accent, text.replace("ß", "ss")))
    # Combining marks are part of a word in scripts such as Devanagari.
    words = "".join(mark if unicodedata.category(mark)[0] in "LMN" else " " for mark in text).split()
    if 2 * sum(name[:1].isupper() for name in like) <= len(like):
        words = [word.lower() for word in words]
    return _not_a_device(_shortened(words, joint))


def note_file_name(title: str, like: Sequence[str]) -> str:
    """Returns a note's name without a suffix: a slug if most of these names are slugs, and else the title itself."""
    slugs = [name for name in like if name.islower() and re.fullmatch(r"[^\W_]+(?:[-_.][^\W_]+)+", name)]
    has_slugs = len(slugs) > 1 and len(slugs) > 2 * sum(" " in name or name.istitle() for name in like)
    return (slug(title, slugs) if has_slugs else "") or safe_name(title)


def _without_accent(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else letter


def _shortened(words: list[str], joint: str) -> str:
    """Joins the words, and cuts the result after the last whole word that fits in a file name."""
    name = joint.join(words)
    cut = name.encode()[: _MAX_NAME_BYTES + 1].decode(errors="ignore")
    return name if cut == name else cut.rpartition(joint)[0] or cut


def _not_a_device(name: str) -> str:
    return f"{found[0]}_{name[found.end() :]}" if (found := _DEVICE.match(name)) else name
