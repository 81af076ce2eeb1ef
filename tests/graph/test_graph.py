from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root


def test_an_edit_leaves_the_earlier_graph_loaded_and_unchanged(vault):
    vault.write({"A.md": "causes:: [[B]]", "B.md": "", "C.md": ""})
    engine = Engine(open_snapshot(Root(vault.path, ""), cache=False))
    earlier = engine.snapshot.graph
    edges, statements = earlier.all_edges(), earlier.written_in("A.md")
    later = engine.edit({"C.md": b"causes:: [[B]]"}).graph
    assert len(later.edges_at("B.md")) == 2
    assert earlier.edges_at("B.md") == edges
    assert earlier.written_in("A.md") is later.written_in("A.md") is statements
