"""Fixes that only add: quotes, the line between two callouts, and headings."""

import re
from collections.abc import Iterator
from functools import partial

from mindnet.graph.outline import zone_of
from mindnet.model.names import as_name
from mindnet.model.note import Note
from mindnet.model.wording import quoted
from mindnet.notes.reader import body_blocks
from mindnet.text.edits import Edit, append
from mindnet.vault.links.anchors import Anchors
from mindnet.vault.vault import Vault
from mindnet.writers.fixing.draft import Draft, Fix

_DESCRIPTIONS = {"unquoted_link": "quote a link in a property", "malformed_callout": "mend a callout's head"}
_GERMAN_ZONES = ("kandidaten", "unzugeordnete_kanten")
_NESTED_LIST = re.compile(r"\[\[(-?[\d.]+|true|false|null|[^\[\]|#,]*+,[^\[\]|#]*+)\]\]")


def fault_fixes(draft: Draft, code: str) -> Iterator[Fix]:
    for fault in draft.note.faults:
        if fault.code == code and fault.remedy:
            yield Fix(Edit(fault.line, *fault.remedy), _DESCRIPTIONS[code])


def may_be_data(vault: Vault, path: str, value: str) -> bool:
    """Whether a property's unquoted value, such as `[[3]]` or `[[a, b]]`, is a good nested list and names no note."""
    found = _NESTED_LIST.fullmatch(value)
    return found is not None and not vault.resolver.resolve(found[1], path).path


def zones_to_promote(vault: Vault, path: str, note: Note) -> list[int]:
    """The candidate zones that hold a typed link."""
    typed_lines = [link.line for link in note.links if vault.resolve(path, link).type]
    return [
        number
        for number, section in enumerate(note.sections)
        if number not in (0, note.title)
        and zone_of(section.heading) == "candidate"
        and any(section.line < line <= section.last_line for line in typed_lines)
    ]


def promotion_fixes(vault: Vault, draft: Draft) -> Iterator[Fix]:
    """A new heading takes over all that stood in the zone, which stays behind empty. No text moves or goes."""
    last_lines = {run.start + 1: run.end for run in body_blocks(draft.text)}
    for number in zones_to_promote(vault, draft.path, draft.note):
        section = draft.note.sections[number]
        name = "Note-Verbindungen" if as_name(section.heading) in _GERMAN_ZONES else "Note links"
        edit = Edit(last_lines[section.line] + 1, 0, "", f"\n{'#' * section.level} {name}\n")
        yield Fix(edit, f"promote the edges under {quoted(section.heading)}")


def heading_fixes(draft: Draft, headings: list[str]) -> Iterator[Fix]:
    """All go to the end, to be proved by one reading of the note."""
    known, anchors = draft.note, Anchors(draft.note)

    def has_heading(heading: str, note: Note) -> bool:
        nonlocal known, anchors
        if note is not known:
            known, anchors = note, Anchors(note)
        return anchors.find(heading) is not None

    gap = "" if draft.text.endswith("\n\n") or not draft.text else "\n" if draft.text.endswith("\n") else "\n\n"
    end = append(draft.text, "")
    for heading in headings:
        edit = end._replace(new=f"{gap}## {heading}\n")
        yield Fix(edit, f"add the heading {quoted(heading)}", partial(has_heading, heading))
        gap = "\n"
