"""Runs `mindnet agent hook`. A coding agent runs it after every edit, so it avoids the cost of importing typer."""

import sys

from mindnet.agents import answer_event
from mindnet.cli.output import print_error, write
from mindnet.model.errors import MindnetError


def run_hook() -> None:
    """Reads a coding agent's hook event from stdin, and writes the reply to stdout.

    Errors are printed and never raised, since exit code 2 would block the agent.
    """
    try:
        if not sys.stdin or sys.stdin.isatty():
            raise MindnetError("A coding agent's host runs this command. To set that up, run mindnet agent install.")
        write(answer_event(sys.stdin.buffer.read()))
    except Exception as problem:
        is_expected = isinstance(problem, MindnetError | OSError)
        if sys.stderr:
            print_error(str(problem) if is_expected else f"internal error: {problem!r}.")
