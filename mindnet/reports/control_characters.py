"""Escapes control characters in users' text, so that it is safe to show in any format."""

import re

# Controls, line separators, marks that reorder text, and the stand-ins for bytes in a file name that are not UTF-8.
UNPRINTABLE_ABOVE_SPACE = "\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
# Not compiled here, since most runs never need it.
_UNPRINTABLE = f"[\x00-\x08\x0a-\x1f{UNPRINTABLE_ABOVE_SPACE}]"


def visible(text: str) -> str:
    """Returns the text with control characters written as escapes, so it cannot steer a terminal or break a line."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda found: ascii(found.group())[1:-1], text)
