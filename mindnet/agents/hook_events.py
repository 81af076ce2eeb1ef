"""Parses the hook events of the hosts (Claude Code, Codex and Cursor), and formats answers as each expects them."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any, Literal, NamedTuple

from mindnet.model.errors import MindnetError

Kind = Literal["start", "read", "edit", "stop"]
# By the event's name in lower case, since Cursor begins it with a small letter.
_KINDS: dict[str, Kind] = {"sessionstart": "start", "posttooluse": "edit", "stop": "stop"}
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


class HookEvent(NamedTuple):
    """What a host reports to the hook: a conversation's start or stop, or that the agent read or edited files."""

    kind: Kind
    conversation: str
    folder: Path
    # The files that were read or edited. Empty if the host does not say.
    files: list[Path]
    # The lines that were read.
    lines: range
    # Whether the agent is stopping again, after a hook made it continue.
    is_retry: bool
    is_cursor: bool


def read_event(data: bytes) -> HookEvent | None:
    """Parses a host's JSON event. Returns None if it needs no answer, and raises MindnetError if it is malformed."""
    try:
        fields = json.loads(data)
    except ValueError as problem:
        raise MindnetError(f"Standard input must hold a host's event as JSON: {problem}.") from problem
    if not (name := _text(fields, "hook_event_name")):
        raise MindnetError("The event has no hook_event_name.")
    kind = _KINDS.get(name.lower())
    # Compacting is no new start, and a user who has interrupted the agent does not want it sent back.
    if kind is None or fields.get("source") == "compact" or fields.get("status") in ("aborted", "error"):
        return None
    if not (conversation := _text(fields, "conversation_id") or _text(fields, "session_id")):
        raise MindnetError("The event has neither a session_id nor a conversation_id.")
    roots = fields.get("workspace_roots") or [""]
    folder = Path(os.path.abspath(_text(fields, "cwd") or roots[0]))
    tool_input = fields.get("tool_input")
    return HookEvent(
        kind="read" if kind == "edit" and fields.get("tool_name") == "Read" else kind,
        conversation=conversation,
        folder=Path(os.path.realpath(folder)),
        files=[Path(os.path.realpath(folder / file)) for file in _file_names(tool_input)],
        lines=_lines(tool_input),
        is_retry=bool(fields.get("stop_hook_active") or fields.get("loop_count")),
        is_cursor="conversation_id" in fields,
    )


def _text(fields: Any, key: str) -> str:
    value = fields.get(key) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""


def _file_names(tool_input: Any) -> list[str]:
    if name := _text(tool_input, "file_path") or _text(tool_input, "path"):
        return [name]
    return [name.strip() for name in _PATCHED_FILE.findall(_text(tool_input, "command"))]


def _lines(tool_input: Any) -> range:
    offset, limit = map(tool_input.get, ("offset", "limit")) if isinstance(tool_input, dict) else (None, None)
    first = offset if isinstance(offset, int) else 1
    return range(first, first + limit if isinstance(limit, int) else sys.maxsize)


def answer_json(event: HookEvent, message: str) -> str:
    """Returns the JSON line that gives the message to the agent. At a stop, it also makes the agent continue."""
    answer: dict[str, object]
    if event.kind == "stop":
        answer = {"decision": "block", "reason": message}
    elif event.is_cursor:
        answer = {"additional_context": message}
    else:
        answer = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": message}}
    return json.dumps(answer, ensure_ascii=False) + "\n"
