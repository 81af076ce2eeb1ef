"""Reports the faults that the parser met in a note: bad YAML, unquoted links, bad callouts and unreadable bytes."""

import re
from collections.abc import Iterator
from functools import partial

from mindnet.model.finding import Finding
from mindnet.rules.rule import Rule, changes_from, is_record_or_log
from mindnet.rules.rule_input import Subject
from mindnet.rules.spans import Span, Spans, span_in_line


def _find(subject: Subject) -> Iterator[Finding]:
    for fault in subject.note.faults:
        # A fault of the properties or the encoding concerns every section.
        if fault.code != "malformed_callout" or subject.covers(fault.line):
            yield Finding(fault.code, subject.path, fault.line, fault.column, fault.message, (subject.path,))


def _find_in_log(subject: Subject) -> Iterator[Finding]:
    log = subject.vault.logs.get(subject.path)
    for fault in log.faults if log else ():
        if subject.covers(fault.line):
            yield Finding(fault.code, subject.path, fault.line, 0, fault.message, (subject.path, fault.message))


def _rest_of_line(spans: Spans, finding: Finding) -> Span:
    return spans.of_line(*finding.place)


def _unquoted_text(spans: Spans, finding: Finding) -> Span:
    path, line, column = finding.place
    for fault in spans.vault.note(path).faults:
        if (fault.line, fault.column) == (line, column) and fault.remedy:
            return span_in_line(path, line, column, column + len(fault.remedy[1]))
    return spans.of_place(finding.place)


def _callout_head(spans: Spans, finding: Finding) -> Span:
    for head in re.finditer(r"\[![^\[\]]*\]", spans.line(finding.file, finding.line)):
        if head.end() >= finding.column:
            return span_in_line(finding.file, finding.line, *head.span())
    return spans.of_place(finding.place)


_fault_rule = partial(Rule, scope="note", find=_find)
RULES = (
    _fault_rule(
        code="invalid_frontmatter",
        span=_rest_of_line,
        summary="A note's properties cannot be read.",
        details=(
            "The YAML is broken, repeats a key, or is past a limit. As in Obsidian, all of the note's properties are "
            "dropped, its type among them. The body is still read."
        ),
        failing={"Flood.md": "---\ntitle: Flood: day one\n---"},
        passing={"Flood.md": '---\ntitle: "Flood: day one"\n---'},
    ),
    _fault_rule(
        code="unquoted_link",
        span=_unquoted_text,
        changes=changes_from("parse_errors"),
        summary="A link in a property has no quotes, or curly ones.",
        details=(
            "mindnet reads the link, but Obsidian does not, and will not update it when the target is renamed. "
            "`mindnet fix` adds straight quotes."
        ),
        failing={"Flood.md": "---\ncaused_by: [[Storm]]\n---"},
        passing={"Flood.md": '---\ncaused_by: "[[Storm]]"\n---'},
    ),
    _fault_rule(
        code="malformed_callout",
        span=_callout_head,
        changes=changes_from("parse_errors"),
        summary="Obsidian will not show an edge or section callout as one.",
        details=(
            "`[!edge]` or `[!section]` must start its quote and have a space after it. mindnet reads the callout "
            "anyway, and `mindnet fix` mends it. An `[!edge]` without a type is reported too."
        ),
        failing={"Flood.md": "> [!edge] caused_by: [[Storm]]\n> [!edge] leads_to: [[Damp]]"},
        passing={"Flood.md": "> [!edge] caused_by: [[Storm]]\n\n> [!edge] leads_to: [[Damp]]"},
    ),
    _fault_rule(
        code="malformed_log",
        find=_find_in_log,
        only_if=is_record_or_log,
        span=_rest_of_line,
        summary="A line of a decision log was meant as an entry, but is not read or shown as one.",
        details=(
            "A heading lacks its space or its id, a row has no id or too many cells, a blank line cuts rows off from "
            "their table, or an unclosed code block or comment hides entries. The rest of the log is read."
        ),
        failing={"Decisions.md": "## D-1 Air the cellar\n\n## D-2 Seal the wall\n\n##D-3 Buy a pump"},
        passing={"Decisions.md": "## D-1 Air the cellar\n\n## D-2 Seal the wall\n\n## D-3 Buy a pump"},
    ),
    _fault_rule(
        code="unreadable_note",
        span=_rest_of_line,
        summary="A note could not be read, or not all of it.",
        details=(
            "The file is binary, past a limit, missing or not permitted. If it only has some bytes that are not "
            "UTF-8, the rest is read. Links to it still resolve."
        ),
        failing={"Flood.md": "Rain\u0000"},
        passing={"Flood.md": "Rain"},
    ),
)
