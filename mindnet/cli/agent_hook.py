"""Runs `mindnet agent hook`. A host starts it after every edit, so it does without typer."""

import sys

from mindnet.agents import answer_event
from mindnet.cli.output import print_error, write
from mindnet.model.errors import MindnetError


def run_hook() -> None:
    """Answers the event on standard input. Every failure is only printed, since exit code 2 would block the agent."""
    try:
        if not sys.stdin or sys.stdin.isatty():
            raise MindnetError("A coding agent's host runs this command. To set that up, run mindnet agent install.")
        write(answer_event(sys.stdin.buffer.read()))
    except Exception as problem:
        is_expected = isinstance(problem, MindnetError | OSError)
        if sys.stderr:
            print_error(str(problem) if is_expected else f"internal error: {problem!r}.")
