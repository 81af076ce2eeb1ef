"""Adds and verifies the checksum that shows a saved report to be unedited. docs/writing.md gives the format."""

import json
import re
from contextlib import suppress
from hashlib import sha256

_PREFIX = "mindnet-checksum-"
_DIGESTS = re.compile(rf"{_PREFIX}([0-9a-f]{{16}})")
_BLANK = "0" * 16
_EMPTY_LIST = "[]\n"
# The comment syntax of formats that do not allow a `#` line, by a pattern for how the report begins.
_COMMENTS = {
    r"<\?xml |<!doctype html>": "<!-- {} -->",
    r"flowchart \w+\n": "%% {}",
    r".+:\d+:\d+: |notice: ": "notice: {}",
}
# Obsidian and its plugins may add or drop these default values when they save a canvas.
_CANVAS_DEFAULTS = {"fromEnd": "none", "toEnd": "arrow", "color": "", "label": "", "styleAttributes": {}}


def with_checksum(text: str) -> str:
    """Returns the report with its checksum added. An empty report or an empty JSON list is returned unchanged."""
    if text in ("", _EMPTY_LIST):
        return text
    digest = _digest(_with_mark(text, _PREFIX + _BLANK))
    return _with_mark(text, _PREFIX + digest)


def has_checksum(text: str) -> bool:
    return bool(_DIGESTS.search(text))


def is_intact(text: str) -> bool:
    """Returns whether a saved report is unedited, by comparing it with the checksum in it.

    Only the first and last checksum in the text are tried, since a report may quote other reports.
    """
    if text == _EMPTY_LIST:
        return True
    digests = _DIGESTS.findall(text)
    return any(
        _digest(text.replace(_PREFIX + found, _PREFIX + _BLANK)) == found for found in digests[:1] + digests[-1:]
    )


def normalised(text: str) -> str:
    """Returns a canvas's JSON in a canonical form, since Obsidian reorders and respaces it. Other text is unchanged."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        canvas = json.loads(text)
        if "schemaVersion" not in canvas:
            for key in ("nodes", "edges"):
                items = sorted(canvas[key], key=lambda item: item["id"])
                canvas[key] = [_CANVAS_DEFAULTS | item for item in items]
            return json.dumps(canvas, sort_keys=True)
    return text


def _digest(text: str) -> str:
    return sha256(normalised(text).encode()).hexdigest()[: len(_BLANK)]


def _with_mark(text: str, mark: str) -> str:
    """Returns the report with the checksum text `mark` added as a property, a JSON field or a comment, by format."""
    if text.startswith("---\n") and "\n---\n" in text:
        return text.replace("\n---\n", f"\nchecksum: {mark}\n---\n", 1)
    if text.startswith("{\n") and text.endswith("\n}\n"):
        # SARIF allows a tool's own fields under this name only.
        return f'{text[:-3]},\n  "properties": {{"checksum": "{mark}"}}\n}}\n'
    if text.startswith("[\n") and text.endswith("\n  }\n]\n"):
        return f'{text[:-7]},\n    "properties": {{"checksum": "{mark}"}}\n  }}\n]\n'
    comment = next((form for start, form in _COMMENTS.items() if re.match(start, text)), "# {}")
    return text.removesuffix("\n") + f"\n{comment.format(mark)}\n"
