"""Writes a report's links as Markdown links for GitHub, or as wikilinks for Obsidian."""

import re
from urllib.parse import quote

from mindnet.model.graph import Node
from mindnet.model.note import note_name
from mindnet.notes.heading_slugs import slugs_of
from mindnet.reports.control_characters import visible
from mindnet.reports.markdown.markup import can_be_linked, escaped, wikilink
from mindnet.reports.render_options import RenderOptions

_NOT_IN_A_LABEL = re.compile(r"[#|^\[\]\\<>`*$]|%%|==|~~| @")


class LinkWriter:
    def __init__(self, options: RenderOptions, *, is_github: bool, in_table: bool = False) -> None:
        self._from_report, self._is_github, self._in_table = options.from_report, is_github, in_table

    def link(self, file: str, heading: str | None, label: str) -> str:
        if not self._is_github:
            link = wikilink(file, heading, label)
            return link.replace("|", "\\|") if self._in_table and can_be_linked(file) else link
        fragment = f"#{quote(next(slugs_of([heading])))}" if heading else ""
        return f"[{escaped(label)}]({quote(self._from_report(file), errors='surrogateescape')}{fragment})"

    def node(self, node: Node) -> str:
        return self.link(node.file, node.heading, node.label)

    def titled(self, file: str, title: str) -> str:
        """Returns a link labelled with the title. If a wikilink cannot hold the title, the title follows the link."""
        if self._is_github or not can_be_linked(file) or not _NOT_IN_A_LABEL.search(visible(title)):
            return self.link(file, None, title)
        name = note_name(file)
        return self.link(file, None, name) + ("" if title == name else f" · {escaped(title)}")
