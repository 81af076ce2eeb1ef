"""Where a command's output goes: a terminal, a pipe or a file."""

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
from mindnet.text.pipes import is_closed_pipe

_MOST_COMPLAINTS = 100
# These print a link's escape sequence, where others that cannot link skip it.
_TERMINALS_WITHOUT_LINKS = ("linux", "dumb", "cons25", "vt100")


def use_utf8() -> None:
    """Piped Python on Windows would write the ANSI code page and CRLF."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def write(text: str) -> bool:
    """False if the reader has gone."""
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


def complain(message: str) -> None:
    rows = message.split("\n")
    if len(rows) > _MOST_COMPLAINTS:
        rows[_MOST_COMPLAINTS:] = [f"… and {len(rows) - _MOST_COMPLAINTS:,} more."]
    with suppress(OSError):
        sys.stderr.write("mindnet: " + "".join(visible(row) + "\n" for row in rows))
        sys.stderr.flush()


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
    bound: bool = False,
    force: bool = False,
) -> None:
    """After writing a file it prints the file's path, which Obsidian's Shell commands plugin can open."""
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
        write(bounded(plain_text(report)) if bound and not output else plain_text(report))
