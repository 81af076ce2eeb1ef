"""The front ends for coding agents: the hook that a host runs on its events, and the MCP server."""

import os
from typing import TYPE_CHECKING

from mindnet.agents.find_project import project_of
from mindnet.agents.hook import answer_event

if TYPE_CHECKING:
    from mindnet.engine.snapshot import Snapshot

__all__ = ["answer_event", "project_of", "serve_mcp"]


def serve_mcp(snapshot: "Snapshot", *, may_write: bool) -> None:
    """Serves the vault over standard input and output, until the client closes them. It needs the extra `mcp`."""
    from mindnet.agents.mcp_server import build_server

    # A client cannot see the working folder, so names must count from the vault's root.
    os.chdir(snapshot.vault.root)
    build_server(snapshot, may_write=may_write).run("stdio")
