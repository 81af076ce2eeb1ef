"""The Markdown report of `explain`, which also generates docs/findings.md."""

import textwrap

from mindnet.queries.explain import Explanation, Manual
from mindnet.reports.control_characters import visible
from mindnet.reports.markdown.markup import escaped, fenced
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.explain import GlossaryEntry, entry_of, sample_caption, sample_diff
from mindnet.rules.rule import Rule


def explanation_markdown(explanation: Explanation, _: RenderOptions) -> str:
    sections = []
    for meaning in explanation.meanings:
        if isinstance(meaning, Rule):
            sections.append(_rule_markdown(meaning))
        elif explanation.glossary:
            sections.append(_entry_markdown(entry_of(meaning, explanation.asked, explanation.glossary)))
    return "\n".join(sections)


def _entry_markdown(entry: GlossaryEntry) -> str:
    lines = [f"## {escaped(f'{entry.name} ({entry.kind})')}"]
    if prose := " ".join(filter(None, [entry.summary, *entry.facts])):
        lines += ["", escaped(prose)]
    for caption, items in entry.lists.items():
        lines += ["", f"{caption}:", "", *(f"- {escaped(item)}" for item in items)]
    caption, rows = entry.example
    return "\n".join([*lines, "", f"{caption}:", "", *fenced("\n".join(map(visible, rows)), "text")]) + "\n"


def _rule_markdown(entry: Rule) -> str:
    lines = [f"## {entry.code}", "", textwrap.fill(f"{entry.summary} {entry.details}", 120, break_on_hyphens=False)]
    sample = [row for path, rows in sample_diff(entry).items() for row in (f"── {path}", *map(visible, rows))]
    lines += ["", sample_caption(entry), "", *fenced("\n".join(sample), "diff")]
    return "\n".join(lines) + "\n"


def manual_markdown(manual: Manual, _: RenderOptions) -> str:
    """Returns the reference page of all findings. It omits the dictionary, so it is the same in every vault."""
    rows = "".join(
        f"| [`{entry.code}`](#{entry.code}) | {entry.severity} | {entry.summary} |\n" for entry in manual.rules
    )
    made_by = "`mindnet explain CODE` shows one of these, and `mindnet explain --format markdown` prints this page."
    return "\n".join(
        [
            f"# Findings\n\n{made_by}\n\n| Code | Severity | Meaning |\n|---|---|---|\n{rows}",
            *map(_rule_markdown, manual.rules),
        ]
    )
