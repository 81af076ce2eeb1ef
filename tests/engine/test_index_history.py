"""After any edit of records or their index, the engine says about the index what a fresh run says."""

import random

import pytest
from support import Folder

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.snapshot import RunOptions
from mindnet.sources.vault_root import Root

STATUSES = ["Accepted", "Proposed", "Rejected", "Rejected", "Superseded by ADR-9"]
pytestmark = pytest.mark.usefixtures("parse_once")


def record(rng, number):
    relation = rng.choice(["", "Builds on", "Extends", "Supersedes"])
    line = relation and f"{relation} ADR-{rng.randint(1, 9)}."
    return {f"adr/ADR-{number}.md": f"# Bed {number}\n\nStatus: {rng.choice(STATUSES)}\n\n{line}\n\nWater it.\n"}


def index(rng):
    rows = (f"| [{n}](ADR-{n}.md) | {rng.choice(STATUSES)} |\n" for n in sorted(rng.sample(range(1, 10), 6)))
    return {"adr/README.md": "| No. | Status |\n|---|---|\n" + "".join(rows)}


def plan(rng):
    return {"Plan.md": f"---\nstatus: {rng.choice(['draft', 'done'])}\n---\nsupersedes:: [[ADR-{rng.randint(1, 9)}]]\n"}


@pytest.mark.parametrize("seed", range(2))
def test_an_index_is_judged_as_in_a_fresh_run(tmp_path, seed):
    rng, vault = random.Random(seed), Folder(tmp_path)
    for files in (index(rng), plan(rng), *(record(rng, number) for number in range(1, 10))):
        vault.write(files)
    root, messages = Root(vault.path, ""), set()
    engine = Engine(open_snapshot(root, RunOptions(), cache=False))
    for step in range(25):
        changes = rng.choice([index(rng), plan(rng), plan(rng), *[record(rng, rng.randint(1, 9))] * 4])
        vault.write(changes)
        fresh = open_snapshot(root, RunOptions(), cache=False)
        assert engine.update(changes.keys()).examined() == fresh.examined(), f"at step {step}: {changes}"
        messages.update(found.message for found in fresh.findings().reported if found.code == "stale_index")
    assert len(messages) > 5
