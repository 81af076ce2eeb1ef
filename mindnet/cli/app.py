"""The list of subcommands, and the top-level options.

Each subcommand is a module of this package, which is imported only when it is needed. It defines a function `command`,
or a Typer `app` if it has subcommands of its own.
"""

from collections.abc import Callable
from importlib import import_module
from inspect import Signature, signature
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from mindnet.cli.output import write
from mindnet.model.errors import MindnetError
from mindnet.model.names import did_you_mean
from mindnet.model.version import VERSION

# The headings of `--help`, which the README's table of commands follows.
COMMAND_GROUPS = {
    "Check": ("doctor", "check", "gaps", "inspect-chains", "diff", "explain"),
    "Read": ("list", "show", "impact", "export", "council", "links", "sections"),
    "Write": ("review", "new", "link", "mark", "mv", "fix"),
    "Connect": ("hook", "lsp", "watch", "agent", "mcp"),
    "Configure": ("config", "init"),
}
COMMANDS = tuple(name for names in COMMAND_GROUPS.values() for name in names)


def _with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Wraps a command so that typer sees each shared option group as separate options.

    An option group is a parameter `Annotated[Value, build]`. The wrapper takes the parameters of `build` in its place,
    calls `build` with their values, and passes the result to the command.
    """
    parameters = dict(signature(command).parameters)
    metadata = {name: getattr(each.annotation, "__metadata__", [None])[-1] for name, each in parameters.items()}
    groups = {name: (build, signature(build).parameters) for name, build in metadata.items() if callable(build)}
    for name, (_, options) in groups.items():
        del parameters[name]
        parameters |= options

    def run(**values: object) -> None:
        built = {name: build(**{key: values.pop(key) for key in options}) for name, (build, options) in groups.items()}
        command(**values, **built)

    run.__doc__, run.__annotations__ = command.__doc__, {name: each.annotation for name, each in parameters.items()}
    run.__signature__ = Signature(list(parameters.values()))  # type: ignore[attr-defined]
    return run


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, names in COMMAND_GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), self.get_command(ctx, name).help.partition("\n")[0]) for name in names]
                )

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            raise MindnetError(
                f'There is no command "{cmd_name}".{did_you_mean(cmd_name, COMMANDS)} See mindnet --help.'
            )
        module = import_module(f"mindnet.cli.{cmd_name.replace('-', '_')}")
        if hasattr(module, "app"):
            return typer.main.get_command(module.app)
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name)(_with_option_groups(module.command))
        return typer.main.get_command(single)


app = typer.Typer(
    cls=_LazyGroup,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        write(f"mindnet {VERSION}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the decisions that have no reason, or whose reason is no longer true, in an Obsidian vault or a folder of
    decision records.

    \b
    Examples:
      mindnet doctor
      mindnet check docs/adr
      mindnet show ADR-12
      mindnet review

    Exit codes: 0 it ran, 1 a finding reached --fail-on, 2 wrong use or a failure.
    """
