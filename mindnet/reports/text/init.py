"""The report of `init`."""

from mindnet.model.wording import either, some
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.reports.text.shared_lines import notice_lines
from mindnet.writers.init_dictionary import Initialised


def init_lines(result: Initialised) -> list[Line]:
    lines = [line(Styled("Wrote ", "green"), file) for file in result.written]
    lines += [line(dim(f"Kept {file} as it is")) for file in result.kept]
    if result.new_names:
        what = "Added to the vocabulary" if result.names_were_added else "In use, but not in your vocabulary"
        lines.append(line(f"{what}: {some(result.new_names, 30)}."))
    if result.typos:
        lines.append(line(f"Left out, since they look like slips: {some(result.typos, 30)}."))
    return [*lines, *notice_lines(result.notices), line("Next: mindnet doctor")]


def upgraded_lines(file: str, templates: list[str]) -> list[Line]:
    if not templates:
        return [line("No template here is an older copy of a built-in one, so nothing was written.")]
    return [
        line(Styled("Wrote ", "green"), file),
        line(f"These now ask less: {either(templates, 'and')}."),
        line(dim("mindnet gaps --all still lists what is no longer asked.")),
    ]
