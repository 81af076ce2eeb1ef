"""Describes what a change does to one file, for `fix` and the other commands that write notes."""

from difflib import unified_diff

from mindnet.edits.note_in_memory import Draft
from mindnet.text.decoding import decode


def action_of(draft: Draft) -> str:
    return "created" if draft.original is None else "moved" if draft.moves_to else "edited"


def diff_rows(draft: Draft) -> list[str]:
    """Returns the lines of a unified diff of the file. There are none for a file that is only moved."""
    old_name = "/dev/null" if draft.original is None else f"a/{draft.path}"
    return unified_rows(decode(draft.original or b"").text, draft.text, old_name, f"b/{draft.moves_to or draft.path}")


def unified_rows(old_text: str, new_text: str, old_name: str, new_name: str) -> list[str]:
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (old_text, new_text))
    return list(unified_diff(old, new, old_name, new_name, n=2, lineterm=""))
