"""After any edit of decision logs, the engine and a run from the cache say what a fresh run says."""

import random

import pytest
from effort import LONG_STEPS
from logs import HEADINGS
from random_vault import apply
from records import record
from support import Folder

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.records import log_reader
from mindnet.sources.vault_root import Root

SEEDS = range(max(LONG_STEPS // 30, 2))
LOGS = {"DECISIONS.md": "D", "docs/decision-log.md": "PD", ".plan/decisions.md": "D"}
PHRASES = ["Supersedes", "Superseded by", "Partly supersedes", "Depends on", "Builds on", "Extends", "See"]


def relation(chance):
    number = chance.randint(1, 4)
    ids = [f"D-{number}", f"D-{number}", f"PD-{number}", f"ADR-{number}"]
    return f"{chance.choice(PHRASES)} {chance.choice([*ids, '[[Claim]]', f'[[decision-log#PD-{number}]]'])}"


def random_log(chance, prefix):
    numbers = sorted(chance.sample([1, 2, 3, 4, 4], chance.randint(1, 4)))
    rows = [
        (f"{prefix}-{n}", chance.choice(["Accepted", "Accepted", "Rejected", ""]), relation(chance)) for n in numbers
    ]
    if chance.random() < 0.4:
        return "| ID | Status | Decision |\n|-|-|-|\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return "\n" * chance.randint(0, 1) + "".join("## {}\n\nStatus: {}\n\n{}.\n\n".format(*row) for row in rows)


def random_text(chance, path):
    if path in LOGS:
        return random_log(chance, LOGS[path])
    if path.startswith("adr/"):
        return record("A", f"{chance.choice(['Accepted', 'Rejected'])}\n\n{relation(chance)}")
    link = f"[[{chance.choice(['DECISIONS#D', 'decision-log#PD'])}-{chance.randint(1, 4)}]]"
    status = chance.choice(["open", "refuted"])
    return (
        f"---\ntype: claim\nstatus: {status}\n---\n{chance.choice(['based_on::', 'supersedes::', 'See D-2,'])} {link}\n"
    )


def opened(folder, **options):
    return open_snapshot(Root(folder.path, ""), **options)


def said(snapshot):
    return snapshot.examined(), snapshot.findings(), snapshot.graph.all_edges()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.usefixtures("parse_once")
def test_an_answer_never_depends_on_history(tmp_path, seed):
    chance, paths = random.Random(seed), [*LOGS, "Claim.md", "adr/0001-a.md", "adr/0002-b.md"]
    files = {path: random_text(chance, path) for path in paths}
    # With few notes, an edit of any would be reason enough to start afresh.
    vault = Folder(tmp_path / "vault").write(files | {f"other/{name}.md": "" for name in "abcdefghijklmnop"})
    engine, codes = Engine(opened(vault)), set()
    for number in range(30):
        path = chance.choice([*paths, *LOGS])
        files[path] = None if files[path] and chance.random() < 0.1 else random_text(chance, path)
        if files[path] and (vault.path / path).exists() and chance.random() < 0.3:
            engine.edit({path: files[path].encode()})
            apply(vault, {path: files[path]})
            assert said(engine.snapshot) == said(opened(vault, cache=False)), f"a buffer, at step {number}: {path}"
            engine.edit({path: None})
        apply(vault, {path: files[path]})
        engine.update(chance.choice([None, *[[path]] * 5]))
        fresh = opened(vault, cache=False)
        assert opened(vault).examined() == fresh.examined(), f"the cache, at step {number}: {path}"
        assert said(engine.snapshot) == said(fresh), f"the engine, at step {number}: {path}"
        codes.update(finding.code for finding in fresh.findings().reported)
    # Of the many walks of a long run, a few meet neither by chance.
    assert LONG_STEPS or {"fallen_premise", "duplicate_number"} <= codes


def test_a_log_is_parsed_only_when_it_has_changed(vault, monkeypatch):
    opened(vault.write({"DECISIONS.md": HEADINGS, "Other.md": ""})).findings()
    monkeypatch.delattr(log_reader, "read_log")
    engine = Engine(opened(vault))
    assert [found.code for found in engine.edit({"Other.md": b"Text"}).findings().reported] == ["fallen_premise"]


def test_an_earlier_state_keeps_its_entries_when_the_file_changes(vault):
    engine = Engine(opened(vault.write({"DECISIONS.md": HEADINGS})))
    vault.write({"DECISIONS.md": ""})
    assert len(engine.snapshot.graph.outline("DECISIONS.md").nodes) == 4
