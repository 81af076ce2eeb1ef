"""After any edit of decision records, the engine and a run from the cache say what a fresh run says."""

import random

import pytest
from effort import effort
from random_vault import apply
from records import record, sound_records
from support import Folder, whole_chains

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root
from mindnet.vault.records.parsed_records import ParsedRecords

SEEDS = effort((0, 3), range(6))
PATHS = [f"{folder}000{number}-{name}.md" for folder in ("d/", "d/old/") for number, name in enumerate("abcdab", 1)]
PATHS += ["d/0002-twin.md", "d/0003-own/README.md", "d/0001-twin-review.md", "d/0002a-late.md", "d/XXXX-new.md"]
PLAIN = ["d/guide.md", "d/notes.md", "d/more.md"]
STATUSES = ["Accepted"] * 4 + ["Proposed", "Rejected", "Deprecated", "TBD", "Superseded"]
PHRASES = ["Supersedes", "Superseded by", "Partly supersedes", "Partly superseded by", "Requires", "Amends"]
OTHERS = {
    "d/template.md": [record("Title", "{status}", "It is dry.", "It costs."), None],
    ".adr-dir": ["d/old\n", None, None],
    ".mindnet.yaml": ["records: []", "records: [d]", "exclude: [d/old]", None, None, None],
    "dictionary/decision_records.yaml": ["statuses: {rejected: [tbd]}", None],
}


def random_record(chance):
    def target():
        name = chance.choice([*PATHS[:6], PLAIN[0]]).rpartition("/")[2]
        ways = [
            f"[x]({name})",
            f"[x]({name[:-3]}.html)",
            f"[x](/log/{name[:-3]}/)",
            f"[[{name[:-3]}]]",
            f"ADR-{chance.randint(1, 7)}",
        ]
        return chance.choice([*ways, ways[-1]])

    relations = [f"{chance.choice(PHRASES)} {target()}" for _ in range(chance.choice([0, 1, 1, 2]))]
    status = "\n\n".join([chance.choice(STATUSES), *relations])
    text = record("A", status, f"As in {target()}.", chance.choice(["It costs.", *["It pays."] * 6, "TBD", None]))
    return chance.choice([*["\n" * chance.randint(0, 1) + text] * 12, "# A\n", "---\nstatus: template\n---\n"])


def step(chance, files):
    kind, there = chance.random(), [path for path in PATHS if path in files]
    if kind < 0.6 and there:
        return {chance.choice(there): random_record(chance)}
    if kind < 0.85:
        path = chance.choice(PATHS)
        return {path: None if path in files else random_record(chance)}
    path = chance.choice([*PLAIN, *PLAIN, *OTHERS])
    text = chance.choice(OTHERS.get(path, ["Text", "causes:: [[0001-a]]", None]))
    return {path: text} if text or path in files else {}


def opened(folder, **options):
    return open_snapshot(Root(folder.path, ""), **options)


def said(snapshot):
    collections = [(found.folder, found.reason) for found in snapshot.vault.records.collections]
    by_note = [snapshot.findings([path]) for path in snapshot.vault.notes.included_paths]
    return snapshot.findings(), by_note, whole_chains(snapshot), snapshot.graph.all_edges(), collections


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.usefixtures("parse_once")
def test_an_answer_never_depends_on_history(tmp_path, seed):
    chance = random.Random(seed)
    files = {path: random_record(chance) for path in PATHS[: 1 + seed * 2]} | {PLAIN[0]: "Text"}
    # With few notes, an edit of any would be reason enough to start afresh.
    vault = Folder(tmp_path / "vault").write(files | {f"other/{name}.md": "" for name in "abcdefgh"})
    engine, codes = Engine(opened(vault)), set()
    for number in range(60):
        changes = step(chance, files)
        files = {path: text for path, text in (files | changes).items() if text}
        apply(vault, changes)
        engine.update(chance.choice([None, *[changes.keys()] * 5]))
        fresh = opened(vault, cache=False)
        cached = opened(vault)
        assert cached.findings() == fresh.findings(), f"the cache, at step {number}: {changes}"
        assert said(engine.snapshot) == said(fresh), f"the engine, at step {number}: {changes}"
        codes.update(finding.code for finding in fresh.findings().reported)
    assert {"missing_record", "missing_section"} <= codes


def test_one_more_file_makes_a_folder_a_collection(vault):
    engine = Engine(opened(vault.write({"0001-a.md": record("A"), "0002-b.md": "# B\nText."})))
    assert engine.snapshot.findings().reported == []
    vault.write({"0003-c.md": record("C")})
    assert [found.file for found in engine.update(["0003-c.md"]).findings().reported] == ["0002-b.md"]


def test_a_note_brings_the_folder_that_is_named_outright(vault):
    engine = Engine(opened(vault.write({".adr-dir": "log"})))
    vault.write({"log/0001-a.md": "# A"})
    assert [found.code for found in engine.update(["log/0001-a.md"]).findings().reported] == ["missing_section"]


def test_a_number_comes_to_name_a_nearer_record(vault):
    vault.write(sound_records() | {"old/0009-tap.md": record("Tap", "Accepted. Supersedes ADR-2")})
    engine = Engine(opened(vault))
    assert [found.file for found in engine.snapshot.findings().reported] == ["0002-hose.md"]
    vault.write({"old/0002-can.md": record("Can")})
    assert [found.file for found in engine.update(["old/0002-can.md"]).findings().reported] == ["old/0002-can.md"]


def test_an_earlier_state_keeps_its_records_when_the_files_change(vault):
    engine = Engine(opened(vault.write(sound_records())))
    before = engine.snapshot
    vault.write({"0002-hose.md": record("Hose", "Rejected")})
    assert engine.update(["0002-hose.md"]).graph.node("0002-hose.md").statuses == ("rejected",)
    assert before.graph.node("0002-hose.md").statuses == ("accepted",)


@pytest.fixture
def read(monkeypatch):
    paths, original = [], ParsedRecords._read
    monkeypatch.setattr(ParsedRecords, "_read", lambda self, path: paths.append(path) or original(self, path))
    return paths


def test_a_record_is_read_once(vault, read):
    opened(vault.write(sound_records())).findings()
    read.clear()
    engine = Engine(opened(vault.write({"0001-pots.md": record("Tin")})))
    vault.write({"0002-hose.md": record("Can")})
    engine.update(["0002-hose.md"]).findings()
    assert read == ["0001-pots.md", "0002-hose.md"]


def test_other_notes_are_not_read_a_second_time(vault, read):
    files = {"2024-01-05.md": record("Day"), "Plan.md": record("Plan"), "01 Start.md": "## Why\n\nTo begin."}
    opened(vault.write(files)).findings()
    assert read == []
