"""The README and the manual agree with the program, and with each other."""

import re
import shlex
import shutil

import pytest
from support import PROJECT, Folder

from mindnet.cli.app import COMMAND_GROUPS

README = (PROJECT / "README.md").read_text(encoding="utf-8")
PAGES = sorted((PROJECT / "docs").glob("*.md"))
# The commands that the manual runs on the demo, with the output that it shows. Pipes and files are left out.
EXAMPLES = [
    pytest.param(command, output, id=f"{page.stem}: {command.split()[0]}")
    for page in PAGES
    for command, output in re.findall(
        r"^\$ mindnet ([^\n]*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    if command.endswith("--vault vault_fixtures/demo") and "--output" not in command
]


@pytest.mark.parametrize(("command", "output"), EXAMPLES)
def test_an_example_on_the_demo_shows_real_output(command, output):
    real = " ".join(Folder(PROJECT).text(*shlex.split(command)).split())
    shown = (re.escape(" ".join(part.split())) for part in output.split("…"))
    assert re.fullmatch(".*".join(shown), real), real


def test_the_readme_and_the_help_have_the_same_commands_in_the_same_groups(vault):
    table = README.partition("| `mindnet …` |")[2].partition("\n\n")[0]
    in_readme = {
        title: tuple(
            name for cell in re.findall(r"\| (`.*?) \|", rows) for name in re.findall(r"`([a-z][a-z-]*)", cell)
        )
        for title, rows in re.findall(r"\*\*(\w+)\*\*([^*]*)", table)
    }
    in_help = {
        title: tuple(row.split()[0] for row in rows.splitlines())
        for title, rows in re.findall(r"^(\w+):\n((?:  [a-z].*\n)+)", vault.text("--help"), re.MULTILINE)
    }
    assert in_readme == in_help == COMMAND_GROUPS


def test_the_readme_lists_every_page():
    assert sorted(re.findall(r"\| \[.*?\]\(docs/(.*?)\) \|", README)) == [page.name for page in PAGES]


def test_no_link_or_anchor_of_the_manual_is_dead(vault):
    for name in ("docs", "dictionary", "mindnet/graph", "tests/reports/__snapshots__"):
        shutil.copytree(PROJECT / name, vault.path / name)
    pages = {name: (PROJECT / name).read_bytes() for name in ("README.md", "CHANGELOG.md")}
    vault.write(pages | {".mindnet.yaml": "linkStyle: github\n"})
    assert vault.findings("docs", *pages, "--select", "broken_link,broken_heading_link") == []
