"""`mindnet lsp`, the language server. Only this package knows the protocol."""

import gc
from pathlib import Path

from mindnet.engine.snapshot import RunOptions
from mindnet.lsp.features import register
from mindnet.lsp.server import Server
from mindnet.lsp.session import SessionOptions
from mindnet.sources.vault_root import named_root


def serve(*, vault: Path | None, dictionary: Path | None, cache: bool, profile: str | None, candidates: bool) -> None:
    """Ends the process when the client leaves."""
    server = Server(SessionOptions(named_root(vault), RunOptions(profile, candidates), dictionary, cache))
    register(server)
    # The protocol's classes are many, and no collection need look at them again.
    gc.freeze()
    server.serve()
