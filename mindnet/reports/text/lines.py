"""Text reports as lines of styled spans, so that one layout serves a terminal and a pipe."""

from collections.abc import Iterable
from typing import NamedTuple

from mindnet.reports.control_characters import visible

# Obsidian's Shell commands plugin reads output only after the exit, and may cut or hang on more than 16 KiB.
PIPE_LIMIT = 15_000


class Styled(NamedTuple):
    """A piece of a line, with its style in a terminal."""

    text: str
    style: str = ""
    # A vault path, with `#Heading` if any, for terminals that can link.
    note: str | None = None


class Line(NamedTuple):
    spans: tuple[Styled, ...]
    lead: str = ""
    # A line that is meant to be copied must not be broken.
    wraps: bool = True


BLANK = Line(())


def line(*parts: str | Styled, lead: str = "") -> Line:
    return Line(tuple(Styled(part) if isinstance(part, str) else part for part in parts), lead)


def verbatim(text: str, style: str = "", lead: str = "") -> Line:
    return Line((Styled(text, style),), lead, wraps=False)


def heading(text: str) -> list[Line]:
    return [BLANK, line(Styled(text, "bold"))]


def dim(text: str) -> Styled:
    return Styled(text, "dim")


def place(file: str, number: int) -> Styled:
    return Styled(f"{file}:{number}", "dim", file)


def plain_text(lines: Iterable[Line]) -> str:
    return "".join((item.lead + visible("".join(span.text for span in item.spans))).rstrip() + "\n" for item in lines)


def bounded(text: str) -> str:
    """Cuts text to `PIPE_LIMIT` bytes, keeping its start and its last paragraph, which names the profile."""
    data = text.encode()
    if len(data) <= PIPE_LIMIT:
        return text
    end = text.rpartition("\n\n")[2].encode()[: PIPE_LIMIT // 5].decode(errors="ignore").rstrip("\n")
    start = data[: PIPE_LIMIT - PIPE_LIMIT // 5].decode(errors="ignore")
    start = start.rpartition("\n")[0] or start
    return f"{start}\n… The report is cut here. --output FILE writes all of it.\n\n{end}\n"
