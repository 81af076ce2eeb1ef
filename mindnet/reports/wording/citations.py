"""Groups and counts the citations of a node, for `show`, `impact` and `check`."""

from collections.abc import Sequence

from mindnet.analysis.citations import Citation
from mindnet.model.finding import Finding
from mindnet.model.grouping import grouped
from mindnet.model.wording import counted, some
from mindnet.rules.citation_exemptions import is_history_or_data


def by_file(citations: Sequence[Citation | Finding]) -> list[tuple[str, list[int]]]:
    """Returns each citing file with its lines. The files that cite most come first, and history and data last."""
    lines = grouped(dict.fromkeys((citation.file, citation.line) for citation in citations))
    files = sorted(lines, key=lambda file: (is_history_or_data(file), -len(lines[file])))
    return [(file, lines[file]) for file in files]


def extent(citations: Sequence[Citation | Finding]) -> str:
    """Returns a phrase such as "7 lines in 3 files"."""
    files = by_file(citations)
    return f"{counted(sum(len(lines) for _, lines in files), 'line')} in {counted(len(files), 'file')}"


def line_list(lines: list[int]) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {some(list(map(str, lines)))}"
