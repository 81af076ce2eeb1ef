"""Builds Markdown for reports: escaped text, code, wikilinks and sections. All of users' text must pass through it."""

import re
from collections.abc import Iterable

from mindnet.model.finding import Repair
from mindnet.model.graph import Node
from mindnet.model.note import note_name
from mindnet.reports.control_characters import visible
from mindnet.reports.wording.finding_groups import above_line
from mindnet.reports.wording.profile_and_dictionary import profile_sentence, sources_sentence
from mindnet.vault.config.report_provenance import ReportBasis
from mindnet.vault.links.broken_link_hints import heading_text

# The status keeps a report that is saved in the vault out of its graph.
REPORT_PROPERTIES = "---\nstatus: system\ngenerator: mindnet report\n---\n"
# An underscore inside a word and a single `=` or `%` mean nothing to Markdown, and stay readable.
_MARKUP = re.compile(r"[\\`*\[\]<>#|$~^&]|(?<![^\W_])_|_(?![^\W_])|=(?==)|(?<==)=|%(?=%)|(?<=%)%|(?<=:):|^[-+]")
_NOT_IN_A_LINK = re.compile(r"[#|^\[\]\\]|%%")


def escaped(text: str) -> str:
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", visible(text)))


def code(text: str) -> str:
    text = visible(text)
    ticks = _longer_ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"{ticks}{text}{ticks}"


def fenced(text: str, language: str) -> list[str]:
    ticks = _longer_ticks(text, 3)
    return [ticks + language, *text.rstrip("\n").split("\n"), ticks]


def as_note(report: str) -> str:
    """Returns a report of any format as a Markdown note, with the properties that keep it out of the graph."""
    if report.startswith(REPORT_PROPERTIES):
        return report
    return REPORT_PROPERTIES + "\n".join(fenced(report, "mermaid" if report.startswith("flowchart") else "text")) + "\n"


def _longer_ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def can_be_linked(file: str) -> bool:
    return not _NOT_IN_A_LINK.search(file) and visible(file) == file


def wikilink(file: str, heading: str | None = None, label: str | None = None) -> str:
    """Returns a wikilink by full path, which works from any folder, or plain text if no link can name the file."""
    label = label or note_name(file)
    if not can_be_linked(file):
        return escaped(label)
    # With a dot in the name, dropping `.md` could make it the name of an attachment.
    target = file if "." in note_name(file) else file.removesuffix(".md")
    target += f"#{heading_text(visible(heading))}" if heading else ""
    shown = heading_text(visible(label)).replace("<", "‹").replace(">", "›").replace(" @", " ＠")
    return f"[[{target}]]" if shown == target else f"[[{target}|{shown}]]"


def node_link(node: Node) -> str:
    return wikilink(node.file, node.heading, node.label)


def place_link(file: str, line: int) -> str:
    return f"{wikilink(file)}, line {line}"


def repair_items(repairs: Iterable[Repair]) -> list[str]:
    return [
        f"    - {escaped(repair.reason)} ({place_link(repair.evidence.file, repair.evidence.line)})."
        f" Paste into {node_link(repair.edge.source)}{above_line(repair)}: {code(repair.edge.text)}"
        for repair in repairs
    ]


def section(title: str, items: list[str]) -> list[str]:
    return ["", f"## {title}", "", *items] if items else []


def report_note(lines: list[str], notices: Iterable[str] = ()) -> str:
    """Joins a report's lines into a note, with frontmatter that keeps it out of the graph, and any notices last."""
    ending = section("Notices", [f"- {escaped(notice)}" for notice in notices])
    return REPORT_PROPERTIES + "\n".join([*lines, *ending]) + "\n"


def report_with_basis(lines: list[str], basis: ReportBasis) -> str:
    facts = [f"Profile {profile_sentence(basis.profile)}", f"Dictionary: {sources_sentence(basis.sources)}"]
    facts += (f"Notice: {text}" for text in basis.notices)
    return report_note([*lines, *section("Basis", [f"- {escaped(text)}" for text in facts])])
