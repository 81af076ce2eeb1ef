import gc
import tracemalloc
import weakref
from functools import lru_cache

import pytest
from support import PROJECT, Folder, note

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.run_rules import RuleRunner
from mindnet.sources.vault_root import Root

CHAIN = {
    "Flood.md": note("experience", "causes:: [[Wet]]"),
    "Wet.md": note("insight"),
}


def opened(vault, **options):
    return open_snapshot(Root(vault.path, ""), **options)


def codes(snapshot, *paths):
    return [finding.code for finding in snapshot.findings(paths or None).reported]


@pytest.fixture
def examined(monkeypatch):
    paths, examine = [], RuleRunner.examine
    monkeypatch.setattr(RuleRunner, "examine", lambda self, path: paths.append(path) or examine(self, path))
    return paths


def islands(count):
    return {
        f"{number}{path}": text.replace("[[", f"[[{number}") for number in range(count) for path, text in CHAIN.items()
    }


def test_an_edit_examines_only_what_it_can_affect(vault, examined):
    engine = Engine(opened(vault.write(islands(30))))
    engine.snapshot.findings()
    examined.clear()
    engine.edit({"7Wet.md": note("insight", "causes:: [[Nowhere]]").encode()}).findings()
    assert sorted(examined) == ["7Flood.md", "7Wet.md"]


def test_a_second_run_examines_only_what_an_edit_can_affect(vault, examined):
    opened(vault.write(islands(30))).findings()
    examined.clear()
    vault.write({"7Wet.md": note("insight", "causes:: [[Nowhere]]")})
    assert "dangling_target" in codes(opened(vault))
    assert sorted(examined) == ["7Flood.md", "7Wet.md"]


def test_an_ignore_reaches_the_other_notes_of_its_chain(vault):
    # These ask every note of a chain, not only the one that the chain is about.
    templates = "_system/dictionary/chain_templates.yaml"
    vault.write({templates: (PROJECT / "tests/released/vault" / templates).read_bytes()})
    engine = Engine(
        opened(
            vault.write(CHAIN | {"Flood.md": note("experience"), "Wet.md": note("insight", "caused by:: [[Flood]]")})
        )
    )
    far = {"Move.md": note("decision", "caused by:: [[Wet]]\nrelated to:: [[Dry]]"), "Dry.md": note("event")}
    vault.write(far)
    before = engine.update(far).findings(["Flood.md"])
    vault.write({"Move.md": far["Move.md"] + "%% mindnet: ignore missing_slot %%"})
    fresh = opened(vault, cache=False).findings(["Flood.md"])
    assert engine.update(["Move.md"]).findings(["Flood.md"]) == fresh != before


def test_a_type_reaches_the_note_that_an_edge_leads_to(vault):
    files = {"A.md": note("idea", "consists of:: [[B]]"), "B.md": note("part")}
    schema = "## Source: `whole`\n| Target-Note-type | Typical Edge-Types | Prohibited Edge-Types |\n|-|-|-|\n"
    files["dictionary/graph_schema.md"] = schema + "| `part` | - | `consists_of` |\n"
    files["B.md"] += "part of:: [[A]]"
    engine = Engine(opened(vault.write(files)))
    assert codes(engine.snapshot, "B.md") == []
    assert codes(engine.edit({"A.md": note("whole", "consists of:: [[B]]").encode()}), "B.md") == ["prohibited_edge"]


def test_buffers_never_reach_the_cache(vault, cache_folder):
    def cached():
        return b"".join(file.read_bytes() for file in sorted(cache_folder.glob("*.sqlite*")))

    engine = Engine(opened(vault.write(CHAIN | {"Saved.md": "# Savedword"})))
    unsaved = engine.edit({"Wet.md": b"# Secretword\ncauses:: [[Nowhere]]", "New.md": b"# Secretword"})
    assert "dangling_target" in codes(unsaved)
    assert b"Savedword" in cached()
    assert b"Secretword" not in cached()
    assert "dangling_target" not in codes(opened(vault))


def test_a_closed_buffer_gives_way_to_the_file(vault):
    engine = Engine(opened(vault.write(CHAIN)))
    engine.edit({"Wet.md": b"causes:: [[Nowhere]]"})
    vault.write({"Wet.md": "[[Elsewhere]]"})
    assert "dangling_target" in codes(engine.update(["Wet.md"]))
    assert codes(engine.edit({"Wet.md": None}), "Wet.md") == ["broken_link"]


def test_an_earlier_snapshot_keeps_its_answers(vault):
    engine = Engine(opened(vault.write(CHAIN)))
    expected, earlier = opened(vault, cache=False).findings(), engine.snapshot
    (vault.path / "Wet.md").unlink()
    assert "dangling_target" in codes(engine.update(["Wet.md"]))
    assert earlier.findings() == expected


@pytest.mark.parametrize("broken", ["exclude: [", "templateMatchingProfile: nonesuch"])
def test_broken_settings_leave_the_last_good_ones_in_use(vault, broken):
    engine = Engine(opened(vault.write({".mindnet.yaml": "exclude: [Old]", "Old/A.md": "[[Gone]]"})))
    vault.write({".mindnet.yaml": broken, "B.md": "causes:: [[Gone]]"})
    assert codes(engine.update([".mindnet.yaml", "B.md"])) == ["dangling_target"]
    assert engine.problem
    vault.write({".mindnet.yaml": ""})
    assert codes(engine.update([".mindnet.yaml"])) == ["dangling_target", "broken_link"]
    assert engine.problem is None


def test_nothing_holds_on_to_an_earlier_state(vault):
    engine = Engine(opened(vault.write(CHAIN)))
    engine.snapshot.findings()
    earlier = [weakref.ref(part) for part in (engine.snapshot, engine.snapshot.graph, engine.snapshot.vault)]
    engine.edit({"Wet.md": b"Words"}).findings()
    gc.collect()
    assert [part() for part in earlier] == [None] * 3


def test_memory_stays_level(tmp_path):
    """Each edit brings new names, as typing does. benchmarks/engine.py makes 10,000 of them."""
    # Not the fixture `vault`, which keeps every parsed text.
    engine, cache_type = Engine(opened(Folder(tmp_path).write(CHAIN))), type(lru_cache(len))

    def blocks_after(numbers):
        for number in numbers:
            name = f"{number:01500}"
            engine.edit(
                {"Wet.md": note("insight", f"# {name}\ncauses:: [[{name}]] [[Flood#{name}]]").encode()}
            ).findings()
        # Caches with a limit may fill up to it.
        for cache in (found for found in gc.get_objects() if type(found) is cache_type):
            if cache.cache_parameters()["maxsize"]:
                cache.cache_clear()
        gc.collect()
        # Only blocks that can hold a name count. The small ones, such as the index's buckets, fill up to a limit too.
        return sum(trace.size >= 1500 for trace in tracemalloc.take_snapshot().traces)

    # conftest.py has frozen the caches, and gc.get_objects leaves out what is frozen.
    gc.unfreeze()
    tracemalloc.start()
    try:
        first = blocks_after(range(10))
        assert blocks_after(range(10, 50)) - first < 20
    finally:
        tracemalloc.stop()
        gc.freeze()
