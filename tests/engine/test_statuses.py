"""After any edit of a section's status, a status field or a banner, the engine and the cache agree with a fresh run."""

import random

import pytest
from effort import effort
from support import Folder

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root

NAMES = "ABCD"
STATUSES = ["open", "open", "refuted", "superseded"]


def target(chance):
    return f"[[{chance.choice(NAMES)}{chance.choice(['', '#One', '#Two'])}]]"


def section(chance, heading):
    callout = chance.choice(["> [!section] decision", "> [!section] belief", ""])
    status = chance.choice(["status:: {}", "Status: {}", ""]).format(chance.choice(STATUSES))
    return (
        f"{heading}\n{callout}\n\n{status}\n\n{chance.choice(['based_on::', 'based_on::', 'See'])} {target(chance)}\n\n"
    )


def random_note(chance):
    status = chance.choice(STATUSES)
    heads = [
        "---\ntype: belief\n---\n",
        f"---\ntype: belief\n---\nstatus:: {status}\n\n",
        f"---\nmetadata:\n  type: belief\n  status: {status}\n---\n",
        f"---\ntype: belief\n---\n> Superseded by [[{chance.choice(NAMES)}]]\n\n",
    ]
    return chance.choice(heads) + section(chance, "## One") + section(chance, chance.choice(["## Two", "### Two"]))


@pytest.mark.parametrize("seed", range(effort(2, 3)))
@pytest.mark.usefixtures("parse_once")
def test_an_answer_never_depends_on_history(tmp_path, seed):
    chance = random.Random(seed)
    # With few notes, an edit of any would be reason enough to start afresh.
    others = {f"other/{number}.md": "" for number in range(20)}
    vault = Folder(tmp_path / "vault").write(others | {f"{name}.md": random_note(chance) for name in NAMES})
    root = Root(vault.path, "")
    engine, codes = Engine(open_snapshot(root)), set()
    for step in range(30):
        path = f"{chance.choice(NAMES)}.md"
        vault.write({path: random_note(chance)})
        kept, fresh = engine.update([path]), open_snapshot(root, cache=False)
        assert kept.findings() == fresh.findings(), f"the engine, at step {step}"
        assert open_snapshot(root).findings() == fresh.findings(), f"the cache, at step {step}"
        codes.update(finding.code for finding in fresh.findings().reported)
    assert {"fallen_premise", "cites_fallen"} <= codes
