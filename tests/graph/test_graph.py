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


def test_a_section_of_a_note_that_was_not_read_is_refused_with_that_cause(vault):
    vault.write({"a.md": "# Title\0\n\n## Why\n"})
    assert "was not read" in vault.refusal("inspect-chains", "a.md", "--section", "2")
