"""When a follow-up is finished, and what a failing verdict says."""

import pytest
from support import note


@pytest.mark.parametrize(("status", "is_finished"), [("Completed", True), ("closed", True), ("open", False)])
def test_other_words_for_done_finish_a_follow_up(vault, status, is_finished):
    vault.write({"Why.md": note("question"), "Look.md": note("task", "part of:: [[Why]]", status=status)})
    assert vault.json("council")["questions"][0]["state"] == ("ready" if is_finished else "waiting")


def test_a_failing_verdict_names_only_what_fails(vault):
    files = {"Why.md": note("question"), "Draught.md": note("claim", "solves:: [[Why]]")}
    vault.write(files | {"Look.md": note("experiment", "part of:: [[Why]]", status="done")})
    message = vault.json("council", "Why")["thesis"]["message"]
    assert message.startswith("FAIL: claim_evidence lacks ")
    assert "conflict" not in message
    vault.write({"Look.md": vault.read("Look.md") + "\ncontradicts:: [[Draught]]\n"})
    vault.write({"Book.md": note("source", "supports:: [[Draught]]")})
    message = vault.json("council", "Why")["thesis"]["message"]
    assert message.startswith("FAIL: claim_evidence is whole, but 1 conflict touches it.")
