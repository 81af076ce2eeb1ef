"""The interactive screens of `mindnet review`.

`session` holds the open questions and saves answers, `screens` says what each question shows and offers, `layout` fits
a screen to the window, and `terminal` reads the keys.
"""

import gc
from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from mindnet.engine.background_watcher import BackgroundWatcher
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.notes.reader import parse_note
from mindnet.queries.review.agenda import AgendaOptions, build_agenda
from mindnet.reports.renderers import Rendered, render
from mindnet.review.session import ReviewSession
from mindnet.review.summary import summary_lines
from mindnet.review.terminal import Terminal
from mindnet.sources.file_watcher import Batch


def walk(root: Path, open_vault: Callable[[], Snapshot], options: AgendaOptions, dictionary: Path | None) -> Rendered:
    """Runs the interactive review until the user quits, and returns a summary of what was done."""
    changes = deque[Batch]()
    # It starts first, so that no change is missed while a large vault is read.
    with closing(BackgroundWatcher(root, changes.append, lambda: None)) as watcher:
        snapshot = open_vault()
        agenda = build_agenda(snapshot, options)
        if not (agenda.items or agenda.proposals):
            return render(agenda)
        session = ReviewSession(snapshot, agenda, changes, watcher, dictionary)
        _load_ahead(session.graph)
        Terminal(session).run()
        return summary_lines(session)


def _load_ahead(graph: Graph) -> None:
    """Preloads the graph, the parser and the word lists, so that no key press has to wait for them."""
    graph.load_all()
    for path in graph.vault.notes.included_paths:
        graph.outline(path)
    parse_note("---\ntype: [note]\n---\n# Title\nbased_on:: [[Note]]\n")
    graph.vault.setup.records.words()
    # All this lives until the end, and a collection that scanned it would hold up a key.
    gc.freeze()
