"""Reports the progress of indexing a vault to the editor."""

from collections.abc import Callable, Iterator
from uuid import uuid4

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mindnet.index.parsing import Parsed


def with_progress(
    server: LanguageServer, check_connected: Callable[[], None], parsed: Iterator[Parsed], total: int
) -> Iterator[Parsed]:
    """Yields the parsed notes while it reports progress. `check_connected` is called after each, and may raise."""
    title, token, progress = f"Reading {total:,} notes", str(uuid4()), server.work_done_progress
    window = server.client_capabilities.window
    is_shown = bool(window and window.work_done_progress)
    if is_shown:
        # The reply cannot be awaited while indexing blocks this thread, but editors read messages in order.
        server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
        progress.begin(token, types.WorkDoneProgressBegin(title, percentage=0))
    else:
        server.window_log_message(types.LogMessageParams(types.MessageType.Info, title))
    try:
        for done, note in enumerate(parsed, 1):
            yield note
            check_connected()
            if is_shown and done % (total // 20 + 1) == 0:
                progress.report(token, types.WorkDoneProgressReport(percentage=100 * done // total))
    finally:
        if is_shown:
            progress.end(token, types.WorkDoneProgressEnd())
