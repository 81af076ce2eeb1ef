"""`mindnet review` as a process in a pseudo-terminal."""

import os
import re
import shlex
import sys
import time

import pexpect
import pytest
from support import MINDNET, note

DOWN = "\x1b[B"
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\]8;[^\x1b]*\x1b\\")
ALL_KINDS = {
    "Sell lunch.md": note("decision", "based_on:: [[Offices want lunch]]"),
    "Offices want lunch.md": note("claim", status="refuted"),
    "Buy a counter.md": note("task", "based_on:: [[Sell lunch]]"),
    "Lease.md": note("concept", review="2020-01-01"),
    "Close early.md": note("decision", "Unlike [[Lease]].\n\n## Why\nNobody comes, as [[Counts]] show."),
    "Counts.md": note("observation", "Two people after four."),
}


class Review:
    def __init__(self, vault, *arguments, env=()):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "VISUAL": ""} | dict(env)
        command = [*MINDNET[1:], "review", *arguments]
        self.child = pexpect.spawn(MINDNET[0], command, cwd=vault.path, env=environment, encoding="utf-8", timeout=120)

    def screen(self):
        """Only changed cells are drawn, so Ctrl-L asks for the whole screen."""
        self.child.send("\x0c")
        self.child.expect(r"(?s)\x1b\[2J(.*?quit)")
        return " ".join(_ESCAPES.sub("", re.sub(r"\x1b\[\d*C", " ", self.child.match[1])).split())

    def press(self, keys, *expected):
        self.child.send(keys)
        deadline = time.monotonic() + 120
        while not all(text in (screen := self.screen()) for text in expected):
            assert time.monotonic() < deadline, screen

    def summary(self, key="q"):
        self.child.send(key)
        self.child.expect_exact("\x1b[?1049l")
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert self.child.exitstatus == 0
        return _ESCAPES.sub("", self.child.before).replace("\r", "").strip()


@pytest.fixture
def review(vault):
    started = []

    def start(*arguments, **options):
        started.append(Review(vault, *arguments, **options))
        return started[-1]

    yield start
    for each in started:
        each.child.close(force=True)


def walk(review, *arguments, **options):
    running = review(*arguments, **options)
    running.child.expect("quit")
    return running


def test_a_walk_through_premises_dates_and_reasons_saves_each_answer_at_once(vault, review):
    vault.write(ALL_KINDS)
    running = walk(review, "--today", "2026-01-01")
    running.press("", "A premise has fallen 1 of 3", "It rests on Offices want lunch, which has fallen")
    running.press("x", "2 of 4", "It rests on Sell lunch")
    assert "status: obsolete" in vault.read("Sell lunch.md")
    running.press("s", "A date has come", "Due: review 2020-01-01")
    running.press("d", "Until when")
    running.press(
        "\x1b[200~2026-03-01\n\x1b[201~\r", "Why was it chosen?", "› 1 Counts", "Nobody comes, as Counts show."
    )
    running.press(DOWN, "› 2 Lease")
    running.press("\r", "That was the last question.")
    running.press("u", 'Undone: "Close early" based_on "Lease".')
    running.press("1", "3 answers are saved.")
    summary = running.summary("\r")
    assert summary.splitlines()[:6] == [
        "Saved 3 answers in 3 files.",
        '  ✓ "Sell lunch" is obsolete',
        '  ✓ "Lease" holds until 2026-03-01',
        '  ✓ "Close early" based_on "Counts"',
        "",
        "Skipped: 1 fallen premise.",
    ]
    assert vault.codes("--select", "fallen_premise,ungrounded") == ["fallen_premise"]


def test_a_vault_without_types_gets_its_setting_then_a_search_and_a_new_note(vault, review):
    vault.write({"Decisions/A.md": "We stay.", "Decisions/B.md": "We go.", "Rain.md": "It is wet outside."})
    running = walk(review)
    running.press("", '2 notes in "Decisions" have no type.')
    running.press("1", "No reason 1 of 2")
    running.press("/wet", "Search: wet", "Rain It is wet outside.")
    running.press("\r", "What kind of note is this?")
    running.press("3", "No reason 2 of 2")
    running.press("/x", "No note that fits")
    running.press("\x1b", "n new note")
    running.press("nQuiet streets\rÜberall Ruhe.\r", "That was the last question.")
    running.press("g", "A gap")
    assert running.summary("\x03").startswith("Saved 4 answers in 5 files.")
    assert vault.read("Quiet streets.md").endswith("Überall Ruhe.\n")
    assert "ungrounded" not in vault.codes()


def test_a_note_that_changes_is_read_again_and_undo_spares_that_edit(vault, review):
    vault.write({"A.md": note("decision"), "B.md": note("decision")})
    running = walk(review)
    vault.write({"Later.md": note("source"), "A.md": note("decision", "Now we know it from [[Later]].")})
    running.press("", "A.md changed meanwhile", "1 Later")
    running.press("1", "2 of 2")
    edited = vault.write({"A.md": vault.read("A.md") + "Mine.\n"}).read("A.md")
    running.press("u", "Not undone: A.md changed since")
    assert running.summary().startswith("Saved 1 answer")
    assert vault.read("A.md") == edited


def test_the_editor_gets_the_terminal_and_its_edit_counts(vault, review):
    vault.write({"A note.md": note("decision"), "B.md": note("decision"), "Seen.md": note("source")})
    script = "import sys; text = input('Your line: '); open(sys.argv[1], 'a').write(text)"
    running = walk(review, env={"EDITOR": shlex.join([sys.executable, "-c", script])})
    running.child.send("e")
    running.child.expect("Your line: ")
    running.child.sendline("based_on:: [[Seen]]")
    running.child.expect("quit")
    running.press("", "2 of 2", "A note.md was read again.")
    assert "You edited A note.md" in running.summary()


def test_a_missing_editor_and_a_narrow_window_end_nothing(vault, review):
    before = vault.write({"A.md": note("decision")}).contents()
    running = walk(review, env={"EDITOR": "no-such-editor"})
    running.child.send("e")
    running.child.expect("did not start")
    running.child.setwinsize(12, 32)
    running.press("", "Why was it chosen?")
    assert running.summary().startswith("No answer was saved.")
    assert vault.contents() == before


@pytest.mark.parametrize(
    ("files", "arguments", "expected"),
    [({"A.md": "Text."}, (), "Nothing was reviewed"), (ALL_KINDS, ("--format", "text"), "To review: 1 fallen")],
)
def test_with_a_format_or_without_items_no_key_is_waited_for(vault, review, files, arguments, expected):
    vault.write(files)
    child = review(*arguments).child
    child.expect(pexpect.EOF)
    assert expected in child.before


def test_without_a_terminal_prompt_toolkit_is_not_loaded(vault):
    result = vault.write(ALL_KINDS).process("review", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.out.startswith("To review:")
    assert "mindnet.queries.review.agenda" in result.err
    assert "prompt_toolkit" not in result.err
