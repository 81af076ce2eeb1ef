"""The list of citing places in the Markdown reports of `show` and `impact`."""

from collections.abc import Sequence

from mindnet.analysis.citations import Citation
from mindnet.model.note import is_note
from mindnet.reports.markdown.link_writer import LinkWriter
from mindnet.reports.markdown.markup import code, section
from mindnet.reports.wording.citations import by_file, extent


def cited_by_section(citations: Sequence[Citation], links: LinkWriter) -> list[str]:
    """Returns a section with each citing file and its lines. Obsidian can open only the notes among them."""
    items = [
        f"- {links.link(file, None, file) if is_note(file) and file[0] != '.' else code(file)}"
        f" · {'line' if len(lines) == 1 else 'lines'} {', '.join(map(str, lines))}"
        for file, lines in by_file(citations)
    ]
    return section(f"Cited by {extent(citations)}", items)
