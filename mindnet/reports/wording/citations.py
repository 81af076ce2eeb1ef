"""Groups and counts the citations of a node, for `show`, `impact` and `check`."""

from collections.abc import Sequence

from mindnet.analysis.citations import Citation
from mindnet.model.finding import Finding
from mindnet.model.wording import counted, some


def by_file(citations: Sequence[Citation | Finding]) -> list[tuple[str, list[int]]]:
    """Returns each citing file with its lines. The files that cite most come first."""
    lines: dict[str, dict[int, None]] = {}
    for citation in citations:
        lines.setdefault(citation.file, {})[citation.line] = None
    return sorted(((file, list(found)) for file, found in lines.items()), key=lambda pair: -len(pair[1]))


def extent(citations: Sequence[Citation | Finding]) -> str:
    """Returns a phrase such as "7 lines in 3 files"."""
    files = by_file(citations)
    return f"{counted(sum(len(lines) for _, lines in files), 'line')} in {counted(len(files), 'file')}"


def line_list(lines: list[int]) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {some(list(map(str, lines)))}"
