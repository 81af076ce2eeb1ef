"""`mindnet lsp`, the language server. Only this package knows the protocol."""

import gc
from pathlib import Path

from mindnet.engine.snapshot import RunOptions
from mindnet.lsp.features import register
from mindnet.lsp.server import Server
from mindnet.lsp.session import SessionOptions
from mindnet.sources.vault_root import named_root


def serve(*, vault: Path | None, dictionary: Path | None, cache: bool, profile: str | None, candidates: bool) -> None:
    """Runs the server on standard input and output, and ends the process when the editor disconnects."""
    server = Server(SessionOptions(named_root(vault), RunOptions(profile, candidates), dictionary, cache))
    register(server)
    # lsprotocol creates many long-lived objects, which the garbage collector need not scan again.
    gc.freeze()
    server.serve()
