"""The text report of `check`: findings grouped by file, then a summary."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse, groupby

from mindnet.engine.baseline import BASELINE_FILE
from mindnet.model.finding import SEVERITIES, Finding
from mindnet.model.wording import counted
from mindnet.queries.check import CheckResult
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.citations import by_fallen_node, fallen_node_lines
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line
from mindnet.reports.text.shared_lines import SEVERITY_STYLES, basis_lines, code_span, notice_lines
from mindnet.reports.wording.findings import by_chain, by_severity, message_of, severity_counts
from mindnet.writers.save_baseline import BaselineWritten

_MOST_SHOWN, _MOST_CITING_FILES = 25, 5


def _most_important(groups: list[list[Finding]]) -> list[list[Finding]]:
    """Returns the groups to show on a screen: the most severe, taking codes in turn so that a rare one appears too."""
    seen: Counter[str] = Counter()
    turns = []
    for index, (finding, *_) in enumerate(groups):
        seen[finding.code] += 1
        if seen[finding.code] <= _MOST_SHOWN:
            turns.append((-SEVERITIES.index(finding.severity), seen[finding.code], index))
    return [groups[index] for index in sorted(index for *_, index in sorted(turns)[:_MOST_SHOWN])]


def _rank(group: list[Finding]) -> bool:
    return not group[0].has_fallen_premise


def _file_lines(groups: list[list[Finding]]) -> Iterator[Line]:
    """Yields the findings under their file names. Fallen premises, and the files that have them, come first."""
    files = [list(found) for _, found in groupby(groups, key=lambda group: group[0].file)]
    for found in sorted(files, key=lambda found: min(map(_rank, found))):
        yield line(Styled(found[0][0].file, "bold", found[0][0].file))
        for group in sorted(found, key=_rank):
            yield line(dim(f"{group[0].line}: "), code_span(group), f": {message_of(group)}", lead="  • ")
        yield BLANK


def _summary(checked: CheckResult) -> Styled:
    notes = counted(len(checked.paths), "note") + (" as staged" if checked.staged else "")
    since = checked.since
    if checked.findings:
        return Styled(
            f"{severity_counts(checked.findings)} in {notes}{f', new since {since.ref}' if since else ''}", "bold"
        )
    mark, style = ("✓", "bold green") if checked.has_chains else ("–", "bold")
    if since:
        return Styled(f"{mark} No new findings in {notes} since {since.ref}", style)
    return Styled(f"{mark} No {'new ' if checked.in_baseline else ''}findings in {notes}.", style)


def check_lines(checked: CheckResult, options: RenderOptions) -> list[Line]:
    findings, since = checked.findings, checked.since
    repeated = {group[0].about[-1]: group for group in by_fallen_node(findings) if len(group) > 1}

    def is_repeated(finding: Finding) -> bool:
        return finding.code == "cites_fallen" and finding.about[-1] in repeated

    groups = [*by_chain(filterfalse(is_repeated, findings)), *repeated.values()]
    shown = groups if options.complete else _most_important(groups)
    lines = list(_file_lines([group for group in shown if not is_repeated(group[0])]))
    if cited := [group for group in shown if is_repeated(group[0])]:
        most = None if options.complete else _MOST_CITING_FILES
        items = (item for group in cited for item in fallen_node_lines(group, most))
        lines += [line(Styled("Fallen, and still cited", "bold")), *items, BLANK]
    if rest := len(findings) - sum(map(len, shown)):
        lines += [line(f"… and {rest:,} more. Narrow with --select or a path, or use --format concise."), BLANK]
    lines.append(line(_summary(checked)))
    for (code, severity), count in Counter((found.code, found.severity) for found in by_severity(findings)).items():
        lines.append(line(f"{count:,} ", Styled(code, SEVERITY_STYLES[severity]), lead="  "))
    omitted = {
        f"{counted(checked.withheld, 'gap')} withheld by the profile (see mindnet gaps)": checked.withheld,
        f"{checked.silenced:,} silenced by ignores or settings": checked.silenced,
        f"{checked.in_baseline:,} in {BASELINE_FILE}": checked.in_baseline,
    }
    if since:
        omitted[f"{since.earlier:,} that {since.ref} has too"] = since.earlier
    if any(omitted.values()):
        lines.append(line(f"Not shown: {', '.join(text for text, count in omitted.items() if count)}."))
    if not checked.has_chains:
        why = ", since none of these notes has a type that a template asks about. mindnet gaps says how to begin."
        lines.append(line(Styled("No chain of reasoning was checked", "yellow"), why))
    if findings:
        lines.append(line(dim("mindnet explain CODE says what a code means.")))
    return [*lines, BLANK, *basis_lines(checked.basis)]


def accepted_lines(accepted: BaselineWritten, _: RenderOptions) -> list[Line]:
    notices = notice_lines(accepted.where.notices if accepted.where else ())
    return [line(f"{counted(accepted.findings, 'finding')} accepted in {accepted.file}"), *notices]
