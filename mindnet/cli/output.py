"""Writes a command's report to a terminal, a pipe or a file, and its errors to stderr."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from mindnet.model.errors import MindnetError
from mindnet.model.note import is_note
from mindnet.reports.control_characters import visible
from mindnet.reports.renderers import Rendered
from mindnet.reports.text.lines import bounded, plain_text
from mindnet.text.broken_pipe import is_closed_pipe

_MOST_ERROR_LINES = 100
# These terminals print a link's escape sequence as text. Others that lack links ignore it.
_TERMINALS_WITHOUT_LINKS = ("linux", "dumb", "cons25", "vt100")


def use_utf8() -> None:
    """Makes stdout and stderr write UTF-8 with LF. On Windows, a pipe would get the ANSI code page and CRLF."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def write(text: str) -> bool:
    """Writes to stdout at once. Returns False if the reader has closed the pipe."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as problem:
        # Python flushes once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not is_closed_pipe(problem):
            raise MindnetError(f"The output cannot be written: {problem.strerror}.") from problem
        return False
    return True


def print_error(message: str) -> None:
    rows = message.split("\n")
    if len(rows) > _MOST_ERROR_LINES:
        rows[_MOST_ERROR_LINES:] = [f"… and {len(rows) - _MOST_ERROR_LINES:,} more."]
    with suppress(OSError):
        sys.stderr.write("mindnet: " + "".join(visible(row) + "\n" for row in rows))
        sys.stderr.flush()


def warn_in_terminal(warnings: list[str]) -> None:
    """Prints the warnings only if stderr is a terminal, since scripts take output on stderr for a failure."""
    if warnings and sys.stderr.isatty():
        print_error("\n".join(warnings))


def screen_width() -> int | None:
    if not sys.stdout.isatty():
        return None
    from rich.console import Console

    return Console().width


def emit(
    report: Rendered,
    root: Path | None = None,
    output: Path | None = None,
    *,
    truncate: bool = False,
    force: bool = False,
) -> None:
    """Prints the report, or saves it as `output` and prints that path. `truncate` shortens long text in a pipe."""
    if output and root and str(output) != "-":
        from mindnet.reports.markdown.markup import as_note
        from mindnet.writers.save_report import save_report

        text = report if isinstance(report, str) else plain_text(report)
        save_report(output, as_note(text) if is_note(output.name) else text, root, force=force)
        write(f"{visible(str(output))}\n")
    elif isinstance(report, str):
        write(report)
    elif sys.stdout.isatty():
        from rich.console import Console

        from mindnet.reports.text.terminal import draw

        can_link = os.environ.get("TERM") not in _TERMINALS_WITHOUT_LINKS
        draw(report, Console(), root.name if root and can_link else None)
    else:
        write(bounded(plain_text(report)) if truncate and not output else plain_text(report))
