"""The text report of `check`: findings grouped by file, then a summary."""

from collections import Counter
from collections.abc import Iterator

from mindnet.engine.baseline import BASELINE_FILE
from mindnet.model.finding import SEVERITIES, Finding
from mindnet.model.grouping import grouped
from mindnet.model.wording import clipped, counted
from mindnet.queries.check import CheckResult
from mindnet.queries.collapse_findings import UnconnectedType
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line
from mindnet.reports.text.place_lists import repeated_finding_lines
from mindnet.reports.text.shared_lines import SEVERITY_STYLES, code_span, footer_lines
from mindnet.reports.wording.finding_groups import (
    by_severity,
    is_repeated,
    message_of,
    other_places,
    severity_counts,
    told_together,
)
from mindnet.reports.wording.gaps import NONE_PASSES
from mindnet.rules.registry import codes_in

_MOST_SHOWN, _MOST_FILES = 25, 3
# In a long report, more items of mere information would push the errors and warnings off the screen.
_MOST_INFO_BESIDE_WORSE = 5
_COMMANDS_FOR_CODES = (
    (codes_in("reason", "gap"), "mindnet review asks about reasons and gaps, and writes your answers."),
    (("stale_status",), "mindnet mark sets a status."),
    (("unquoted_link", "malformed_callout", "stale_index"), "mindnet fix shows what it can mend."),
)


def _most_important(groups: list[list[Finding]]) -> list[list[Finding]]:
    """Selects the groups of findings that fit on a screen, by severity.

    Within a severity it alternates between finding codes, so that a rare code appears too.
    """
    seen: Counter[str] = Counter()
    turns = []
    for index in sorted(range(len(groups)), key=lambda index: -_repeats(groups[index])):
        finding = groups[index][0]
        seen[finding.code] += 1
        turns.append((-SEVERITIES.index(finding.severity), seen[finding.code], index))
    worse = sum(group[0].severity != "info" for group in groups)
    is_crowded = worse and sum(map(len, groups)) > _MOST_SHOWN
    most = min(worse + _MOST_INFO_BESIDE_WORSE, _MOST_SHOWN) if is_crowded else _MOST_SHOWN
    return [groups[index] for index in sorted(index for *_, index in sorted(turns)[:most])]


def _repeats(group: list[Finding]) -> int:
    return len(group) if is_repeated(group) else 1


def _rank(group: list[Finding]) -> tuple[bool, int]:
    return not group[0].has_fallen_premise, -SEVERITIES.index(group[0].severity)


def _has_own_places(group: list[Finding]) -> bool:
    """Whether a repeated finding is shown once with a list of its places, instead of under one file's heading."""
    return is_repeated(group) and (group[0].code == "cites_fallen" or len({found.file for found in group}) > 1)


def _finding_lines(groups: list[list[Finding]], *, complete: bool) -> Iterator[Line]:
    """Yields the findings in paragraphs: one for each file, and others for findings that repeat across files.

    Paragraphs with a fallen premise come first, and the rest follow by severity.
    """
    in_files = grouped((group[0].file, group) for group in groups if not _has_own_places(group))
    repeated = filter(_has_own_places, groups)
    shared = grouped(((group[0].code == "cites_fallen", group[0].severity), group) for group in repeated)
    paragraphs = [(Styled(file, "bold", file), found) for file, found in in_files.items()]
    for (are_citations, _), found in shared.items():
        title = "Fallen, and still cited" if are_citations else "In several files"
        paragraphs.append((Styled(title, "bold"), sorted(found, key=len, reverse=True)))
    for heading, found in sorted(paragraphs, key=lambda paragraph: min(map(_rank, paragraph[1]))):
        yield line(heading)
        for group in sorted(found, key=lambda group: not group[0].has_fallen_premise):
            if _has_own_places(group):
                yield from repeated_finding_lines(group, None if complete else _MOST_FILES)
            else:
                yield _item(group, complete=complete)
        yield BLANK


def _item(group: list[Finding], *, complete: bool) -> Line:
    where = dim(f"{group[0].line}{other_places(group, None if complete else 4)}: ")
    return line(where, code_span(group), f": {message_of(group)}", lead="  • ")


def _how_to_begin(unconnected: UnconnectedType) -> Line:
    return line(
        code_span(unconnected.findings[:1]),
        f": None of the {unconnected.nodes:,} notes of the type {clipped(unconnected.name)} has an edge yet. ",
        "Begin with one that matters: mindnet gaps NOTE says what to add, and mindnet link writes the edge.",
        lead="• ",
    )


def _summary(checked: CheckResult) -> Styled:
    notes = counted(len(checked.paths), "note") + (" as staged" if checked.staged else "")
    since = checked.since
    if checked.findings:
        new_since = f", new since {since.ref}" if since else ""
        return Styled(f"{severity_counts(checked.findings)} in {notes}{new_since}", "bold")
    mark, style = ("✓", "bold green") if checked.has_chains else ("–", "bold")
    if since:
        return Styled(f"{mark} No new findings in {notes} since {since.ref}", style)
    return Styled(f"{mark} No {'new ' if checked.in_baseline else ''}findings in {notes}.", style)


def _next_commands(findings: list[Finding]) -> str:
    codes = {finding.code for finding in findings}
    helpful = [sentence for answered, sentence in _COMMANDS_FOR_CODES if codes.intersection(answered)]
    return " ".join([*helpful, "mindnet explain CODE says what a code means."])


def check_lines(checked: CheckResult, options: RenderOptions) -> list[Line]:
    findings, since = checked.findings, checked.since
    unconnected = () if options.complete else checked.unconnected
    summed_up = {id(finding) for each in unconnected for finding in each.findings}
    groups = told_together(finding for finding in findings if id(finding) not in summed_up)
    shown = groups if options.complete else _most_important(groups)
    lines = list(_finding_lines(shown, complete=options.complete))
    if unconnected:
        lines += [*map(_how_to_begin, unconnected), BLANK]
    if rest := len(findings) - len(summed_up) - sum(map(len, shown)):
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
    if checked.where and not checked.paths:
        lines.append(line(Styled(NONE_PASSES, "yellow")))
    elif not checked.has_chains:
        why = ", since none of these notes has a type that a template asks about. mindnet gaps says how to begin."
        lines.append(line(Styled("No chain of reasoning was checked", "yellow"), why))
    if findings:
        lines.append(line(dim(_next_commands(findings))))
    return [*lines, *footer_lines(checked.basis, has_only_records=checked.has_only_records)]
