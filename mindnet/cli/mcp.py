from importlib.util import find_spec
from typing import Annotated

import typer

from mindnet.agents import serve_mcp
from mindnet.cli import options
from mindnet.model.errors import MindnetError

# The bare name is never suggested, since on PyPI it belongs to another project.
_NEEDS_EXTRA = """The MCP server needs the extra "mcp". Install mindnet again with it, from its clone or its git URL:
  pipx install --force '/path/to/clone[mcp]'
  pipx install --force 'mindnet[mcp] @ git+URL'"""


def command(
    opener: options.VaultOptions,
    write: Annotated[bool, typer.Option("--write", help="Also offer the tools new, link and mark.")] = False,
) -> None:
    """Run the MCP server for an agent that has no shell.

    It speaks the Model Context Protocol, on standard input and output.

    \b
    A host starts it. Examples of the command to give it:
      mindnet mcp --vault ~/notes
      mindnet mcp --write
    """
    if find_spec("mcp") is None:
        raise MindnetError(_NEEDS_EXTRA)
    serve_mcp(opener.open(), may_write=write)
