"""The list of citing places in the text reports of `show`, `impact` and `check`."""

from collections.abc import Iterable, Sequence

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


def by_fallen_node(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Returns the findings `cites_fallen` in a group for each fallen node, the largest group first."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.code == "cites_fallen":
            groups.setdefault(finding.about[-1], []).append(finding)
    return sorted(groups.values(), key=len, reverse=True)


def fallen_node_lines(group: list[Finding], most: int | None) -> list[Line]:
    """Returns one item for all the citations of a fallen node, and their places."""
    message = group[0].message.replace("This cites", f"{extent(group)} cite", 1)
    places = _places(group, most, "--format concise", "    ")
    return [line(code_span(group[:1]), f": {message}", lead="  • "), *places]


def _places(citations: Sequence[Citation | Finding], most: int | None, full_list: str, lead: str = "  ") -> list[Line]:
    files, lines = by_file(citations), []
    for file, (first, *others) in files[:most]:
        also = f", {some(list(map(str, others)), 4 if most else len(others))}" if others else ""
        lines.append(line(Styled(f"{file}:{first}", "", file if is_note(file) else None), dim(also), lead=lead))
    if rest := len(files) - len(files[:most]):
        lines.append(line(dim(f"… and {counted(rest, 'more file')}. {full_list} lists them."), lead=lead))
    return lines
