"""A check of the whole vault reads the notes that the index names, so it must name all that state an edge."""

from pathlib import Path

import pytest
from effort import effort
from random_vault import RandomVault

from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import Root


def assert_none_is_missed(folder):
    graph = open_snapshot(Root(folder, ""), cache=False).graph
    stating = set(filter(graph.written_in, graph.vault.notes.paths))
    assert stating
    assert stating <= set(graph.notes_with_edges())


@pytest.mark.parametrize("seed", range(effort(8, 60)))
def test_in_a_random_vault(vault, seed):
    model = RandomVault(seed)
    for _ in range(40):
        model.step()
    assert_none_is_missed(vault.write(model.files()).path)


@pytest.mark.parametrize("name", ["demo", "german", "reading", "research"])
def test_in_a_sample_vault(name):
    assert_none_is_missed(Path(__file__).parents[2] / "vault_fixtures" / name)
