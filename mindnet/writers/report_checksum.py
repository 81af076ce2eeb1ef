"""The checksum that a saved report carries, as proof that all of it is mindnet's. docs/writing.md gives the format."""

import json
import re
from contextlib import suppress
from hashlib import sha256

_MARK = "mindnet-checksum-"
_DIGESTS = re.compile(rf"{_MARK}([0-9a-f]{{16}})")
_BLANK = "0" * 16
_EMPTY_LIST = "[]\n"
# By how a text begins: the syntaxes whose readers would stumble over a last line that starts with `#`.
_COMMENTS = {
    r"<\?xml ": "<!-- {} -->",
    r"flowchart \w+\n": "%% {}",
    r".+:\d+:\d+: |notice: ": "notice: {}",
}
# Obsidian and its plugins may write these out or leave them away.
_CANVAS_DEFAULTS = {"fromEnd": "none", "toEnd": "arrow", "color": "", "label": "", "styleAttributes": {}}


def sealed(text: str) -> str:
    """An empty report stays empty, for scripts that test its size, and an empty list has no room for a seal."""
    if text in ("", _EMPTY_LIST):
        return text
    digest = _digest(_marked(text, _MARK + _BLANK))
    return _marked(text, _MARK + digest)


def has_seal(text: str) -> bool:
    return bool(_DIGESTS.search(text))


def is_intact(text: str) -> bool:
    """The seal is the first or the last of its kind: a report may quote others."""
    if text == _EMPTY_LIST:
        return True
    digests = _DIGESTS.findall(text)
    return any(_digest(text.replace(_MARK + found, _MARK + _BLANK)) == found for found in digests[:1] + digests[-1:])


def content_of(text: str) -> str:
    """The text itself, but for a canvas, which Obsidian saves in a spacing and an order of its own."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        canvas = json.loads(text)
        if "schemaVersion" not in canvas:
            for key in ("nodes", "edges"):
                items = sorted(canvas[key], key=lambda item: item["id"])
                canvas[key] = [_CANVAS_DEFAULTS | item for item in items]
            return json.dumps(canvas, sort_keys=True)
    return text


def _digest(text: str) -> str:
    return sha256(content_of(text).encode()).hexdigest()[: len(_BLANK)]


def _marked(text: str, mark: str) -> str:
    if text.startswith("---\n") and "\n---\n" in text:
        return text.replace("\n---\n", f"\nchecksum: {mark}\n---\n", 1)
    if text.startswith("{\n") and text.endswith("\n}\n"):
        # SARIF allows a tool's own fields under this name only.
        return f'{text[:-3]},\n  "properties": {{"checksum": "{mark}"}}\n}}\n'
    if text.startswith("[\n") and text.endswith("\n  }\n]\n"):
        return f'{text[:-7]},\n    "properties": {{"checksum": "{mark}"}}\n  }}\n]\n'
    comment = next((form for start, form in _COMMENTS.items() if re.match(start, text)), "# {}")
    return text.removesuffix("\n") + f"\n{comment.format(mark)}\n"
