"""After any edit, the engine and a run from the cache say what a fresh run says.

MINDNET_TEST_STEPS=100000 takes a long walk. Each seed then walks for 50 steps.
"""

import random

import pytest
from effort import LONG_STEPS, effort
from random_vault import RandomVault, apply
from support import Folder

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.snapshot import RunOptions
from mindnet.graph.edge_sources import notes_with_edges
from mindnet.queries.list_notes import list_notes
from mindnet.sources.vault_root import Root

STEPS_PER_SEED = effort(30, 50)
OPTIONS = [RunOptions(), RunOptions("decisioning"), RunOptions(include_candidates=True)]
OPTIONS.append(RunOptions(codes=frozenset({"missing_slot", "contradiction"})))
SEEDS = range(max(LONG_STEPS // STEPS_PER_SEED, len(OPTIONS)))
pytestmark = pytest.mark.usefixtures("parse_once")


def said(snapshot, paths=None):
    """Also note by note: in a report, one note's fresh finding can cover for another's stale one."""
    return snapshot.examined(paths), snapshot.findings(paths), snapshot.vault.notices


@pytest.mark.parametrize("seed", SEEDS)
def test_an_answer_never_depends_on_history(tmp_path, seed):
    model, options, habits = RandomVault(seed), OPTIONS[seed % len(OPTIONS)], random.Random(seed)
    # The engine's folder lags behind, by the edits that are still in buffers.
    saved, edited = (Folder(tmp_path / name).write(model.files()) for name in ("saved", "edited"))
    engine, unsaved = Engine(open_snapshot(Root(edited.path, ""), options)), {}
    for step in range(STEPS_PER_SEED):
        changes = model.step()
        apply(saved, changes)
        if all(path.endswith(".md") and text for path, text in changes.items()) and habits.random() < 0.4:
            unsaved |= changes
            engine.edit({path: text.encode() for path, text in changes.items()})
        else:
            apply(edited, unsaved)
            apply(edited, changes)
            engine.update(habits.choice([None, *[changes.keys() | unsaved.keys()] * 5]))
            if unsaved:
                engine.edit(dict.fromkeys(unsaved))
            unsaved = {}
        fresh = open_snapshot(Root(saved.path, ""), options, cache=False)
        some = sorted(habits.sample(fresh.vault.notes.included_paths, 2))
        # What was asked before, and what was not, must not show in a later answer.
        for paths in habits.choice([[None], [None], [None], [some, None], [some], []]):
            assert said(engine.snapshot, paths) == said(fresh, paths), f"the engine, at step {step}: {changes}"
        if step % 10 == 9:
            assert list_notes(engine.snapshot, [], None) == list_notes(fresh, [], None), f"the list, at step {step}"
            stating = set(filter(fresh.graph.written_in, fresh.vault.notes.paths))
            assert stating <= notes_with_edges(fresh.vault), f"the notes with edges, at step {step}"
        if habits.random() < 0.7:
            cached = open_snapshot(Root(saved.path, ""), options)
            assert said(cached) == said(fresh), f"the cache, at step {step}: {changes}"
