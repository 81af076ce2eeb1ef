"""Edits that give a link another target and keep the rest of it."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import quote

from mindnet.model.note import Link
from mindnet.records.file_names import naming_path, padded_like, record_name
from mindnet.records.model import RecordName
from mindnet.text.edits import Edit
from mindnet.vault.state import VaultState

_WIKILINK = re.compile(r"\[\[(?P<rel>\s*rel:[^|]*\|)?(?P<target>[^|]*?)(?:\\?\|(?P<label>.*))?\]\]", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\[(?P<label>.*)\]\(\s*(?P<target><[^<>]*>|\S+?)(?:\s+[\"'].*)?\s*\)", re.DOTALL)
_NUMBER = re.compile(
    r"(?<![^\W_])(?<!\d[-./])(?:(?P<word>[^\W\d_]++)[-_#\s]{0,3})?(?P<digits>\d{1,6}+)(?![^\W_]|[.,]\d)"
)
_MARKUP = "*_`#[( "
# After a number that starts a label, as in "2. Use Redis", and not as in "2 replicas".
_ENDS_A_NUMBER = re.compile(r"[*_`\])]*+(?:$|[.:)]|\s+[-\u2013\u2014]\s)")


def link_parts(source: str) -> re.Match[str] | None:
    """Matches the text of a wikilink or an inline Markdown link, with the groups `target` and `label`."""
    return _WIKILINK.fullmatch(source) or _MARKDOWN_LINK.fullmatch(source)


def link_edit(
    line: str, link: Link, target: str, relabel: Callable[[str], str], display: str = "", *, is_encoded: bool = False
) -> Edit | None:
    """Returns the edit that gives a link in this line a new target and label, or None if its form cannot be edited.

    `relabel` maps the old label to the new one. `display` is appended to the target of a wikilink that has no label.
    `is_encoded` says that `target` is already percent-encoded.
    """
    source = line[link.column : link.column + link.length]
    if found := _WIKILINK.fullmatch(source):
        target += "" if found["rel"] or found["label"] is not None else display
    elif found := _MARKDOWN_LINK.fullmatch(source):
        if found["target"].startswith("<"):
            target = f"<{target}>"
        elif not is_encoded:
            target = re.sub(r"[ ()%<>]", lambda mark: quote(mark[0]), target)
    else:
        return None
    changes = [(*found.span("target"), target)]
    if found["label"] and (label := relabel(found["label"])) != found["label"]:
        changes.append((*found.span("label"), label))
    (start, end, new), *later = sorted(changes)
    for next_start, next_end, text in later:
        new, end = new + source[end:next_start] + text, next_end
    return Edit.replace(source[start:end], new, at=(link.line, link.column + start))


def update_label(vault: VaultState, old: str, new: str, label: str) -> str:
    """Returns a link's label with the file name or record number of `old` replaced by that of `new`."""
    # Without its ending, the name of a note that is no record is just a word of the sentence.
    names = [(posixpath.basename(old), posixpath.basename(new))] if posixpath.splitext(old)[1] else []
    if record_name(old) and record_name(new):
        names.append((posixpath.basename(naming_path(old)), posixpath.basename(naming_path(new))))
    for before, after in names:
        if len(pieces := re.split(rf"(?<![\w.-]){re.escape(before)}(?![\w-])", label)) > 1:
            return after.join(_renumbered(vault, old, new, piece) for piece in pieces)
    return _renumbered(vault, old, new, label)


def _renumbered(vault: VaultState, old: str, new: str, label: str) -> str:
    """Returns the label with each number that clearly means the old record replaced by the new record's."""
    was, now = record_name(old), record_name(new)
    if not was or not now or was.number is None or now.number in (None, was.number):
        return label
    record = vault.record(new)

    def renumbered(found: re.Match[str]) -> str:
        word, digits = (found["word"] or "").lower(), found["digits"]
        has_record_prefix = word in ("adr", *was.prefix) or (
            record and record.collection.could_have(RecordName((word,), digits))
        )
        starts_label = (
            not word and not label[: found.start()].strip(_MARKUP) and _ENDS_A_NUMBER.match(label, found.end())
        )
        # "see 0002" means this record, and "RFC 0002" another series.
        is_same_padding = digits.startswith("0") and digits == was.digits and not (found["word"] or "").isupper()
        if int(digits) != was.number or not (has_record_prefix or starts_label or is_same_padding):
            return found[0]
        return found[0].removesuffix(digits) + padded_like(digits, int(now.digits))

    return _NUMBER.sub(renumbered, label)
