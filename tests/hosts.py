"""A stand-in for a coding agent's host, and a small project for it to work in."""

import io
import json
from unittest.mock import patch

from mindnet.agents import answer_event


def record(number, title, status="Accepted", decision="We do it.", relation=""):
    head = f"# {number}. {title}\n\nDate: 2024-01-0{number}\n\n## Status\n\n{status}\n\n"
    return (
        head + (f"{relation}\n\n" if relation else "") + f"## Context\n\nIt was needed.\n\n## Decision\n\n{decision}\n"
    )


REDIS, CACHE, VALKEY = "doc/adr/0001-use-redis.md", "doc/adr/0002-cache-pages.md", "doc/adr/0003-use-valkey.md"
PROJECT = {
    REDIS: record(1, "Use Redis", decision="Sessions live in Redis."),
    CACHE: record(2, "Cache pages", relation="Depends on [1. Use Redis](0001-use-redis.md)"),
    "src/app.py": "print('hello')\n",
}
REPLACED = {
    REDIS: record(1, "Use Redis", "Superseded by [3. Use Valkey](0003-use-valkey.md)", "Sessions live in Redis."),
    VALKEY: record(3, "Use Valkey", decision="Sessions live in Valkey."),
}


class Host:
    """Sends events as Claude Code does, and returns the message for the agent, or "" if there is none."""

    def __init__(self, project, session="one"):
        self.project, self.session, self.folder = project, session, project.path

    def event(self, name, **fields):
        return {"hook_event_name": name, "session_id": self.session, "cwd": str(self.folder), **fields}

    def send(self, name, **fields):
        output = answer_event(json.dumps(self.event(name, **fields)).encode())
        if not output:
            return ""
        assert len(output) < 2000
        answer = json.loads(output)
        # Codex refuses any key that it does not know, so the shapes must be exactly these.
        if name == "Stop":
            assert answer == {"decision": "block", "reason": answer["reason"]}
            return answer["reason"]
        message = answer["hookSpecificOutput"]["additionalContext"]
        assert answer == {"hookSpecificOutput": {"hookEventName": name, "additionalContext": message}}
        return message

    def start(self, source="startup"):
        assert self.send("SessionStart", source=source) == ""
        return self

    def edit(self, files):
        """Writes the files, and reports an edit of the last."""
        self.project.write(files)
        file = self.project.path / list(files)[-1]
        return self.send("PostToolUse", tool_name="Write", tool_input={"file_path": str(file)})

    def read(self, name, **part):
        return self.send(
            "PostToolUse", tool_name="Read", tool_input={"file_path": str(self.project.path / name), **part}
        )

    def stop(self, again=False):
        return self.send("Stop", stop_hook_active=again)


def with_input(data):
    """Makes these bytes the standard input of a command that runs in this process."""
    return patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
