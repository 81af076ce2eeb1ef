from typing import Annotated

import typer

from mindnet.cli import options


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

    serve(
        vault=opener.vault,
        dictionary=opener.dictionary,
        cache=not opener.no_cache,
        profile=profile,
        candidates=include_candidates,
    )
