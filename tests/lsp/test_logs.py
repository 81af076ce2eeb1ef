"""The entries of a decision log in an editor."""

import pytest
from logs import HEADINGS, ROWS
from lsprotocol import types

LOG = "DECISIONS.md"


@pytest.fixture(params=[HEADINGS, ROWS], ids=["headings", "rows"])
def text(request, vault):
    vault.write({LOG: request.param})
    return request.param


def test_an_id_is_a_link_to_its_entry(editor, text):
    editor.write(LOG)
    ((file, line),) = editor.places([editor.ask(types.TEXT_DOCUMENT_DEFINITION, LOG, "by D-0‸03")])
    assert (file, "Drip lines" in line) == (LOG, True)
    assert editor.hover(LOG, "by D-0‸03").startswith("**D-003 Drip lines** · decision · accepted")
    found = editor.ask(types.TEXT_DOCUMENT_REFERENCES, LOG, "Drip ‸lines", context=types.ReferenceContext(False))
    assert editor.places(found) == [(LOG, "D-003")]


def test_a_fallen_premise_covers_the_id_and_moves_to_the_successor(editor, text):
    (found,) = editor.write(LOG)
    assert (found.code, editor.covered(LOG, found.range)) == ("fallen_premise", "D-001")
    actions = editor.actions(LOG, "Accepted | D-0‸01" if text == ROWS else "on:** D-0‸01")
    editor.apply(next(action for title, action in actions.items() if "to the successor" in title))
    assert editor.texts[LOG] == text.replace("Accepted | D-001", "Accepted | D-003").replace(
        "on:** D-001", "on:** D-003"
    )


def test_ignoring_a_finding_keeps_the_log_whole(editor, text):
    editor.write(LOG)
    actions = editor.actions(LOG, "Accepted | D-0‸01" if text == ROWS else "on:** D-0‸01")
    editor.apply(next(action for title, action in actions.items() if title.startswith("Ignore")))
    assert editor.codes(LOG) == []
