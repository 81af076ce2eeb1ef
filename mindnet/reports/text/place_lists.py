"""Lists of places in text reports: the citations of `show` and `impact`, and a repeated finding of `check`."""

from collections.abc import Sequence

from mindnet.analysis.citations import Citation
from mindnet.model.finding import Finding
from mindnet.model.note import is_note
from mindnet.model.wording import counted, some
from mindnet.reports.text.lines import Line, Styled, dim, heading, line
from mindnet.reports.text.shared_lines import code_span
from mindnet.reports.wording.citations import by_file, extent


def cited_by_lines(citations: Sequence[Citation], most: int | None, full_list: str = "--all") -> list[Line]:
    """Returns a heading and a line for each of the first `most` citing files, or nothing if there are none."""
    return [*heading(f"Cited by {extent(citations)}"), *_places(citations, most, full_list)] if citations else []


def repeated_finding_lines(group: list[Finding], most: int | None) -> list[Line]:
    """Returns a repeated finding's message once, followed by its places in up to `most` files."""
    first = group[0]
    is_citation = first.code == "cites_fallen"
    message = first.message.replace("This cites", f"{extent(group)} cite", 1) if is_citation else first.message
    count = dim("" if is_citation else f" ({extent(group)})")
    places = _places(group, most, "--format concise", "    ")
    return [line(code_span(group), f": {message}", count, lead="  • "), *places]


def _places(citations: Sequence[Citation | Finding], most: int | None, full_list: str, lead: str = "  ") -> list[Line]:
    files, lines = by_file(citations), []
    for file, (first, *others) in files[:most]:
        also = f", {some(list(map(str, others)), 4 if most else len(others))}" if others else ""
        lines.append(line(Styled(f"{file}:{first}", "", file if is_note(file) else None), dim(also), lead=lead))
    if rest := len(files) - len(files[:most]):
        lines.append(line(dim(f"… and {counted(rest, 'more file')}. {full_list} lists them."), lead=lead))
    return lines
