"""The templates that version 0.1.0 copied into vaults, and the advice that doctor gives about them."""

import json
from difflib import SequenceMatcher

import pytest
from support import PROJECT

from mindnet.text.yaml_tree import parse_yaml

FILE = "_system/dictionary/chain_templates.yaml"
OLD = (PROJECT / "tests/released/vault" / FILE).read_text(encoding="utf-8")
MINE = "  - name: mine  # keep\n    slots: [{id: a, allowed_node_types: [book]}, {id: b}]\n"
PRINCIPLE = (
    '{id: principle, allowed_node_types: [principle, value], question: "Which principle or value does it serve?"}'
)
IN_BLOCK = "id: principle\n        allowed_node_types: [principle, value]\n        question: >-\n"
SAVED = {
    "as written": OLD.encode(),
    "bom and crlf": b"\xef\xbb\xbf" + OLD.replace("\n", "\r\n").encode(),
    "utf-16": OLD.encode("utf-16"),
    "other comments": OLD.replace("# ", "# Grüße 🙂 ").replace("    slots:", "    slots:  # mine").rstrip().encode(),
    "block style": OLD.replace(PRINCIPLE, IN_BLOCK + "          Which principle or value does it serve?").encode(),
    "json": json.dumps(parse_yaml(OLD).plain()).encode(),
}


def advised(vault):
    return [step["paste"] for step in vault.json("doctor")["advice"] if "older cop" in step["text"]]


def follow_the_advice(vault):
    (command,) = advised(vault)
    vault.text(*command.split()[1:])
    assert advised(vault) == []


@pytest.mark.parametrize("saved", SAVED)
def test_an_upgraded_copy_asks_as_the_built_in_templates_do(demo, saved):
    assert advised(demo) == []
    quiet = demo.findings()
    assert len(demo.write({FILE: SAVED[saved]}).findings()) > len(quiet)
    follow_the_advice(demo)
    assert demo.findings() == quiet
    upgraded = demo.contents()
    rest = iter(upgraded[FILE])
    assert all(byte in rest for byte in SAVED[saved])
    assert upgraded[FILE].count(b"\r\n") in (0, upgraded[FILE].count(b"\n"))
    assert "nothing was written" in demo.text("init", "--upgrade")
    assert demo.contents() == upgraded


def test_edits_stay_and_what_was_asked_for_is_still_demanded(vault):
    edited = (
        OLD.replace("What happened?", "Was ist passiert?")
        .replace("name: claim_evidence\n", "name: claim_evidence\n    required_for: [claim]\n")
        .replace("name: value_to_action\n", "name: value_to_action\n    about: []\n")
        .replace("name: risk_mitigation", "name: my_risks")
    ) + MINE
    follow_the_advice(vault.write({FILE: edited}))
    after = vault.read(FILE)
    changes = [op for op in SequenceMatcher(None, edited.split(), after.split()).get_opcodes() if op[0] != "equal"]
    assert {op[0] for op in changes} == {"insert"}
    assert [" ".join(after.split()[op[3] : op[4]]) for op in changes] == [
        "about: [transformation, outcome]",
        "about: [reason, decision]",
        "excused_by: [reason],",
        "about: [lesson, change]",
        "about: [claim]",
    ]


def test_a_line_that_another_template_shares_is_not_changed(vault):
    shared = OLD.replace("  - name: learning_loop\n", "  - &loop\n    name: learning_loop\n")
    before = vault.write({FILE: shared + "  - {<<: *loop, name: mine}\n"}).contents()
    assert "would change something else" in vault.refusal("init", "--upgrade")
    assert vault.contents() == before


def test_a_file_outside_the_vault_is_named_but_not_changed(vault, tmp_path):
    (tmp_path / "common.yaml").write_text(OLD, encoding="utf-8")
    vault.write({".mindnet.yaml": "chainTemplatesPath: ../common.yaml"})
    assert advised(vault) == [""]
    assert "outside the vault" in vault.refusal("init", "--upgrade")
    assert (tmp_path / "common.yaml").read_text(encoding="utf-8") == OLD
