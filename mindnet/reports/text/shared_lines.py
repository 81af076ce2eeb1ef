"""The lines and spans that several text reports use: node names, finding codes, repairs, notices and the profile."""

from collections.abc import Iterable, Iterator

from mindnet.model.finding import Finding, Repair
from mindnet.model.graph import Node
from mindnet.model.wording import clipped
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line, place, verbatim
from mindnet.reports.wording.finding_groups import above_line, codes_of
from mindnet.reports.wording.profile_and_dictionary import profile_sentence, sources_sentence
from mindnet.vault.config.report_provenance import ReportBasis

SEVERITY_STYLES = {"error": "bold red", "warning": "yellow", "info": "blue"}


def node_span(node: Node, style: str = "") -> Styled:
    return Styled(clipped(node.label), style, node.file if node.heading is None else f"{node.file}#{node.heading}")


def place_from(reported_file: str | None, file: str, number: int) -> Styled:
    """Returns "line N" for a place in the reported file, and "file:N" for any other."""
    return Styled(f"line {number}", "dim", file) if file == reported_file else place(file, number)


def code_span(group: list[Finding]) -> Styled:
    style = "bold red" if group[0].has_fallen_premise else SEVERITY_STYLES[group[0].severity]
    return Styled(f"{group[0].severity} {codes_of(group)}", style)


def repair_lines(repairs: Iterable[Repair], lead: str, reported_file: str | None = None) -> Iterator[Line]:
    for repair in repairs:
        evidence = place_from(reported_file, repair.evidence.file, repair.evidence.line)
        into = node_span(repair.edge.source)
        yield line(f"{repair.reason} (", evidence, "). Paste into ", into, f"{above_line(repair)}:", lead=lead)
        # Copied with an indent, it would be a code block.
        yield verbatim(repair.edge.text, "green")


def notice_lines(notices: Iterable[str]) -> list[Line]:
    return [line(Styled("Notice: ", "yellow"), notice) for notice in notices]


def basis_lines(basis: ReportBasis, *, briefly: bool = False) -> list[Line]:
    is_implied = briefly and all(source.origin == "builtin" for source in basis.sources.values())
    return [
        line(dim(f"Profile {profile_sentence(basis.profile)}")),
        *([] if is_implied else [line(dim(f"Dictionary: {sources_sentence(basis.sources)}"))]),
        *notice_lines(basis.notices),
    ]


def footer_lines(basis: ReportBasis, *, has_only_records: bool) -> list[Line]:
    """Returns a report's footer: the profile and dictionary that were used, and any notices.

    A report on decision records alone gets only the notices, since profiles do not apply to records.
    """
    lines = notice_lines(basis.notices) if has_only_records else basis_lines(basis)
    return [BLANK, *lines] if lines else []
