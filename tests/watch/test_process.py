"""How the watcher starts, looks and ends."""

import os
import pty
import re
import shutil
import signal
import sys

import pytest
from support import MINDNET, finished, hurried, note, patched
from watchers import PATIENCE, Record, type_of


def test_it_registers_and_is_silent_about_what_stands(demo, watch):
    watcher = watch(demo, "--namespace", "home/x", "--id", "bakery", program=MINDNET)
    before, summary = demo.contents(), demo.json("check")["summary"]
    assert watcher.news() == []
    assert watcher.stop() == 0
    counts = {level: summary[level] for level in ("error", "warning", "info")}
    first, last = watcher.out.items[0], watcher.out.items[-1]
    assert (first["topic"], type_of(first)) == ("/home%2Fx/bakery/register", "register")
    assert (first["body"], last["body"]) == tuple(
        {"state": state, "findings": counts} for state in ("online", "offline")
    )
    assert any(counts.values())
    assert demo.contents() == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(vault, watch, number):
    watcher = watch(vault)
    watcher.process.send_signal(number)
    assert (watcher.end(), watcher.err.items, watcher.out.items[-1]["body"]["state"]) == (0, [], "offline")


def test_a_closed_pipe_ends_it_without_another_event(vault, cleanup):
    process = cleanup.enter_context(vault.spawn("watch"))
    cleanup.callback(process.kill)
    assert "online" in process.stdout.readline()
    process.stdout.close()
    assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")


def test_a_signal_ends_it_while_nobody_reads(vault, cleanup):
    vault.write({"A.md": "".join(f"[[Missing {number}]]\n" for number in range(1000))})
    impatient = patched("import mindnet.watch.shutdown as s; s.GRACE_SECONDS = 0.1")
    process = cleanup.enter_context(vault.spawn("watch", "--replay", program=impatient))
    cleanup.callback(process.kill)
    process.stdout.readline()
    process.terminate()
    assert process.wait(PATIENCE) == 2


def test_a_vault_that_goes_away_is_an_error(vault, watch):
    watcher = watch(vault)
    shutil.rmtree(vault.path)
    assert watcher.end() == 2
    assert "was moved or removed" in watcher.err.items[-1]


def test_a_terminal_gets_readable_lines(vault, cleanup):
    vault.write({"Q.md": note("question"), "One.md": note("memo", "part_of:: [[Q]]", status="open")})
    screen, terminal = pty.openpty()
    settings = {"TERM": "vt100", "COLUMNS": "200"}
    process = cleanup.enter_context(
        vault.spawn("watch", "--select", "broken_link", stdout=terminal, program=hurried(), env=settings)
    )
    cleanup.callback(process.kill)
    os.close(terminal)

    def lines():
        with open(screen, encoding="utf-8") as file:
            for line in file:
                yield (plain := re.sub(r"\x1b\[[\d;]*m", "", line).rstrip()[len("12:00:00 ") :])
                if plain.startswith("Stopped"):
                    return

    shown = Record().fill_from(lines())
    steps = [
        lambda: vault.write({"A\x1b[31m.md": note("memo", "[[B]]", team="ops")}),
        lambda: (vault.path / "A\x1b[31m.md").rename(vault.path / "Z.md"),
        lambda: vault.write({"B.md": ""}),
        lambda: vault.write({"One.md": note("memo", "part_of:: [[Q]]", status="done")}),
        process.terminate,
    ]
    for number, step in enumerate(steps):
        shown.first(lambda _: True, start=number)
        step()
    assert shown.whole() == [
        "Watching vault: no findings.",
        '✗ A\\x1b[31m.md:5 info broken_link: There is no note "B". [ops Editor]',
        "· 1 finding moved, reworded or reassigned",
        '✓ Z.md:5 cleared broken_link: There is no note "B". [ops Editor]',
        "★ Ready for the council: Q (1 follow-up finished) [Council]",
        "Stopped: no findings.",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--answer"], "--answer needs a broker"),
        (["--mqtt-ca", "ca.pem"], "--mqtt-ca needs a broker"),
        (["--id", " "], "--id needs a name"),
        (["--namespace", ""], "--namespace needs a name"),
        (["--select", "broken_lnk"], 'Did you mean "broken_link"'),
        (["--profile", "odd"], "odd"),
    ],
)
def test_wrong_use_is_refused(vault, arguments, words):
    assert words in vault.refusal("watch", *arguments)


@pytest.mark.parametrize("file", [".mindnet.yaml", ".mindnet-baseline.json"])
def test_what_is_broken_at_the_start_is_an_error(vault, file):
    assert file in vault.write({file: "{"}).refusal("watch")


@pytest.mark.parametrize("arguments", [["--help"], ["check"], ["watch", "--help"]])
def test_nothing_else_loads_its_libraries(vault, arguments):
    result = finished(vault.spawn(*arguments, program=[sys.executable, "-X", "importtime", "-m", "mindnet"]))
    assert "typer" in result.err
    assert not re.search(r"\b(watchdog|paho)\b", result.err)
