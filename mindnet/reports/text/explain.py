"""The text report of `explain`."""

from mindnet.queries.explain import Explanation, Manual
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line, verbatim
from mindnet.reports.text.shared_lines import SEVERITY_STYLES, notice_lines
from mindnet.reports.wording.explain import GlossaryEntry, entry_of, sample_caption, sample_diff
from mindnet.rules.rule import Rule


def _title(entry: Rule) -> Line:
    return line(
        Styled(entry.code, "bold"),
        Styled(f" ({entry.severity})", SEVERITY_STYLES[entry.severity]),
        f": {entry.summary}",
    )


def index_lines(manual: Manual, _: RenderOptions) -> list[Line]:
    lines = [*map(_title, manual.rules), BLANK]
    if glossary := manual.glossary:
        kinds = {
            "Templates": [template.name for template in glossary.dictionary.templates],
            "Profiles": glossary.profiles,
            "Edge types": glossary.edge_types,
            "Node types": glossary.node_types,
        }
        lines += [line(Styled(kind, "bold"), f": {', '.join(names)}") for kind, names in kinds.items() if names]
    return [*lines, *notice_lines(manual.notices), BLANK, line(dim("mindnet explain NAME says more of each."))]


def explanation_lines(explanation: Explanation, _: RenderOptions) -> list[Line]:
    lines = []
    for meaning in explanation.meanings:
        if isinstance(meaning, Rule):
            lines += [BLANK, *_rule_lines(meaning)]
        elif explanation.glossary:
            lines += [BLANK, *_entry_lines(entry_of(meaning, explanation.asked, explanation.glossary))]
    return lines[1:]


def _rule_lines(entry: Rule) -> list[Line]:
    lines = [_title(entry), BLANK, line(entry.details)]
    lines += heading(sample_caption(entry))
    for path, rows in sample_diff(entry).items():
        lines.append(line(Styled(path, "cyan"), lead="  "))
        lines += [verbatim(row, {"-": "red", "+": "green"}.get(row[:1], ""), lead="  ") for row in rows]
    return lines


def _entry_lines(entry: GlossaryEntry) -> list[Line]:
    summary = f": {entry.summary}" if entry.summary else ""
    lines = [line(Styled(entry.name, "bold"), dim(f" ({entry.kind})"), summary)]
    lines += [BLANK, *map(line, entry.facts)] if entry.facts else []
    for caption, items in entry.lists.items():
        lines += [*heading(caption), *(line(item, lead="  • ") for item in items)]
    caption, rows = entry.example
    return [*lines, *heading(caption), *(verbatim(row, "green") for row in rows)]
