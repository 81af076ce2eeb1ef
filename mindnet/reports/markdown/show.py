"""The Markdown reports of `show`."""

import re

from mindnet.queries.show import Described, Quoted, ShownFile, ShownNode
from mindnet.reports.markdown.citations import cited_by_section
from mindnet.reports.markdown.link_writer import LinkWriter
from mindnet.reports.markdown.markup import code, escaped, report_note, section
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.citations import line_list
from mindnet.reports.wording.show import by_decision, facts, file_summary, lists_of, remarks, state_of, warning


def node_markdown(shown: ShownNode, options: RenderOptions) -> str:
    links = LinkWriter(options, is_github=shown.is_github)
    lines = [f"**{escaped(text)}**", ""] if (text := warning(shown)) else []
    lines.append(f"# {_link(shown.described, links)}")
    lines += ["", escaped(" · ".join(known))] if (known := facts(shown.described)) else []
    lines += ["", *_quotation(shown.summary)] if shown.summary else []
    lines += section("Why", _quotation(shown.context) if shown.context != shown.summary else [])
    lines += section("Its status says", _quotation(shown.status_text))
    lines += section("What holds now", [found for now in shown.holds_now for found in _quoted(now, links)])
    for title, items in lists_of(shown):
        lines += section(title, [_item(item.described, item.state, links) for item in items])
    lines += cited_by_section(shown.cited_by, links)
    lines += [text for remark in remarks(shown) for text in ("", escaped(remark))]
    return report_note(lines, shown.notices)


def file_markdown(shown: ShownFile, options: RenderOptions) -> str:
    links = LinkWriter(options, is_github=shown.is_github)
    lines = [f"# Decisions in {escaped(shown.file)}", "", escaped(file_summary(shown))]
    for cited, numbers in by_decision(shown):
        items = _quoted(cited.quoted, links)
        if cited.holds_now:
            items += ["", "What holds now:", "", *(found for now in cited.holds_now for found in _quoted(now, links))]
        lines += section(line_list(numbers).capitalize(), items)
    return report_note(lines, shown.notices)


def _link(described: Described, links: LinkWriter) -> str:
    node = described.node
    return (
        links.link(node.file, node.heading, described.name) if node.section else links.titled(node.file, described.name)
    )


def _item(described: Described, state: str, links: LinkWriter) -> str:
    return f"- {_link(described, links)}{escaped(f' · {state}') if state else ''}"


def _quoted(quoted: Quoted, links: LinkWriter) -> list[str]:
    described, summary = quoted
    return [_item(described, state_of(described), links), *(f"  {text}" for text in _quotation(summary))]


def _quotation(text: str | None) -> list[str]:
    return "\n>\n".join(f"> {_with_code(part)}" for part in text.split("\n")).split("\n") if text else []


def _with_code(text: str) -> str:
    """Escapes text for Markdown, but keeps its inline code.

    Code that starts with `=` or `$` is escaped too, since Obsidian's Dataview plugin would run it.
    """
    pieces = re.split(r"(?<!`)`([^`\s=$][^`]*+)`(?!`)", text)
    return "".join(code(piece) if at % 2 else escaped(piece) for at, piece in enumerate(pieces))
