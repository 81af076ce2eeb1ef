"""The list of citing places in the text reports of `show` and `impact`."""

from collections.abc import Sequence

from mindnet.analysis.citations import Citation
from mindnet.model.note import is_note
from mindnet.model.wording import counted, some
from mindnet.reports.text.lines import Line, Styled, dim, heading, line
from mindnet.reports.wording.citations import by_file, extent


def cited_by_lines(citations: Sequence[Citation], most: int | None, full_list: str = "--all") -> list[Line]:
    """Returns a heading and a line for each of the first `most` citing files, or nothing if there are none."""
    files = by_file(citations)
    lines = heading(f"Cited by {extent(citations)}") if files else []
    for file, (first, *others) in files[:most]:
        also = f", {some(list(map(str, others)), 4 if most else len(others))}" if others else ""
        lines.append(line(Styled(f"{file}:{first}", "", file if is_note(file) else None), dim(also), lead="  "))
    if rest := len(files) - len(files[:most]):
        lines.append(line(dim(f"… and {counted(rest, 'more file')}. {full_list} lists them."), lead="  "))
    return lines
