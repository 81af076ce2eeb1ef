import sys
from pathlib import Path
from typing import Annotated

import typer

from mindnet.agents import project_of
from mindnet.cli import options
from mindnet.cli.agent_hook import run_hook
from mindnet.cli.output import emit
from mindnet.model.errors import MindnetError
from mindnet.model.wording import counted
from mindnet.reports.text.agent_setup import setup_lines
from mindnet.reports.text.lines import BLANK, line
from mindnet.sources.vault_root import find_root
from mindnet.writers.agent_setup import AgentSetup, Host, plan_install, plan_uninstall, write_setup

app = options.command_app("agent")
Yes = Annotated[bool, typer.Option("--yes", help="Write the files without asking.")]
ProjectOption = Annotated[
    Path | None,
    typer.Option(
        "--vault", metavar="DIR", help="The folder in which the agent starts. Default: the vault or repository here."
    ),
]


@app.callback(no_args_is_help=True)
def agent() -> None:
    """Tell a coding agent what its edits undermine.

    \b
    Examples:
      mindnet agent install
      mindnet agent install --host codex --yes
      mindnet agent uninstall
    """


@app.command()
def install(
    host: Annotated[Host, typer.Option("--host", help="The program that runs the agent.")] = "claude",
    yes: Yes = False,
    vault: ProjectOption = None,
) -> None:
    """Add the hook and a skill to the project."""
    _confirm_and_write(plan_install(_project(vault), host), yes)


@app.command()
def uninstall(
    host: Annotated[Host | None, typer.Option("--host", help="Only this program's files. Default: all.")] = None,
    yes: Yes = False,
    vault: ProjectOption = None,
) -> None:
    """Take the hook and the skill out again."""
    _confirm_and_write(plan_uninstall(_project(vault), host), yes)


@app.command()
def hook() -> None:
    """Answer a host's event on standard input."""
    run_hook()


def _project(given: Path | None) -> Path:
    return (find_root(given) if given else project_of(Path.cwd())).path


def _confirm_and_write(setup: AgentSetup, yes: bool) -> None:
    emit(setup_lines(setup))
    if not setup.changes:
        return
    if not yes and not (sys.stdin and sys.stdin.isatty()):
        raise MindnetError("Nothing was changed. To make these changes, run this again with --yes.")
    if not yes and not typer.confirm("\nMake these changes?"):
        raise MindnetError("Nothing was changed.")
    write_setup(setup)
    emit([BLANK, line(f"Changed {counted(len(setup.changes), 'file')}. This takes effect in the next conversation.")])
