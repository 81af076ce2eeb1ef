from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.engine.snapshot import RunOptions


def command(
    opener: options.VaultOptions,
    profile: options.ProfileOption = None,
    include_candidates: options.CandidatesOption = False,
    # VS Code's client library always passes this flag.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,
) -> None:
    """Run the language server for an editor.

    It speaks the Language Server Protocol, on standard input and output.

    \b
    An editor starts it, and names the vault. Examples of the command to give it:
      mindnet lsp
      mindnet lsp --profile decisioning
    """
    from mindnet.lsp import serve

    serve(opener.vault, opener.dictionary, RunOptions(profile, include_candidates), cache=not opener.no_cache)
