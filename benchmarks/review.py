"""Times each kind of key of an installed `mindnet review`. docs/performance.md has the method. Needs Linux."""

import argparse
import json
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pexpect  # type: ignore[import-untyped]
from generate import generate, note_name, note_path
from run import FLOOR, MINDNET, SETTLING_SECONDS, Bench

ROUNDS = 5
# The screen counts as drawn once it has been still for this long.
STILL_SECONDS = 0.5
PATIENCE_SECONDS = 900
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\s")
# For each kind of question: the keys of one round, which ends at the next question. A label of "" is not reported.
ROUND_KEYS = {
    "premise": [
        ("move the cursor", "j"),
        ("open another screen", "a"),
        ("replace a premise", "1"),
        ("undo", "u"),
        ("retire", "x"),
        ("undo", "u"),
        ("move to the successor", "1"),
    ],
    "date": [("postpone", "1"), ("undo", "u"), ("skip", "s")],
    "reason": [
        ("take a link", "1"),
        ("undo", "u"),
        ("open another screen", "/"),
        *(("type in the search", key) for key in "note 7"),
        ("take a link", "\r"),
        ("undo", "u"),
        ("open another screen", "n"),
        ("", "Cause {round}"),
        ("open another screen", "\r"),
        ("create a note", "\r"),
    ],
    "gap": [("skip", "s"), ("open another screen", "n"), ("", "Step {round}"), ("", "\r"), ("create a note", "\r")],
}


class Walk:
    """One run of `mindnet review` in a pseudo-terminal."""

    def __init__(self, bench: Bench, *arguments: str) -> None:
        environment = bench.environment | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self._child = pexpect.spawn(
            MINDNET, ["review", *arguments], cwd=bench.vault, env=environment, encoding="utf-8", dimensions=(35, 110)
        )
        self._child.delaybeforesend = None
        self._child.expect("quit", timeout=PATIENCE_SECONDS)
        self._drawn_until_still()

    def press(self, keys: str) -> float:
        """Returns the CPU time from the key to the first visible change of the screen."""
        start, drawn = self._cpu_seconds(), ""
        self._child.send(keys)
        while not _ESCAPES.sub("", drawn) and not (keys == " " and drawn):
            drawn += self._child.read_nonblocking(65536, PATIENCE_SECONDS)
        seconds = self._cpu_seconds() - start
        if "Nothing was written" in (drawn := drawn + self._drawn_until_still()):
            sys.exit(f"The key {keys!r} was refused: {drawn}")
        return seconds

    def quit(self) -> None:
        self._child.send("\x03")
        self._child.expect(pexpect.EOF, timeout=PATIENCE_SECONDS)

    def _cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self._child.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def _drawn_until_still(self) -> str:
        self._child.expect(pexpect.TIMEOUT, timeout=STILL_SECONDS)
        drawn: str = self._child.before
        self._child.expect(r"(?s).*")
        return drawn


def add_questions(vault: Path, notes: int) -> None:
    """Adds decisions with a fallen premise, a date or no reason. They link to random notes, and some rest on them."""
    rng = random.Random(3)
    (vault / "Asked").mkdir()
    for number in range(ROUNDS + 1):
        first, second, third = (note_name(rng.randrange(notes)) for _ in range(3))
        why = f"## Why\nBecause of [[{first}]], and in spite of [[{second}]].\n"
        texts = {
            f"Old claim {number}": f"type: claim\nsuperseded_by: '[[New claim {number}]]'\n---\n",
            f"New claim {number}": f"type: claim\nsupported_by: '[[{third}]]'\n---\n",
            f"premise {number}": f"type: decision\nasked: premise\nbased_on: '[[Old claim {number}]]'\n---\n{why}",
            f"date {number}": f"type: concept\nasked: date\nreview: 2020-01-01\nbased_on: '[[{third}]]'\n---\n{why}",
            f"reason {number}": f"type: decision\nasked: reason\n---\n{why}",
        }
        for name, text in texts.items():
            (vault / "Asked" / f"{name}.md").write_text(f"---\n{text}", encoding="utf-8")
        with open(vault / note_path(rng.randrange(notes)), "a", encoding="utf-8") as file:
            file.write(f"\nbased_on:: [[premise {number}]]\n")


def floor_seconds(bench: Bench) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    bench.time(sys.executable, "-c", FLOOR)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(vault: Path) -> None:
    bench, times = Bench(vault, 1), defaultdict[str, list[float]](list)
    time.sleep(SETTLING_SECONDS)
    command = [MINDNET, "review", "--format", "json"]
    printed = subprocess.run(command, cwd=vault, env=bench.environment, capture_output=True, check=True).stdout
    print(f"The agenda has {len(json.loads(printed)['items']):,} items.")
    floors = []
    # The whole agenda begins with the premises. The other kinds lie too far down in it.
    filters = {"premise": [], "date": ["asked == date"], "reason": ["asked == reason"], "gap": ["type == risk"]}
    for kind, keys in ROUND_KEYS.items():
        walk = Walk(bench, *(word for where in filters[kind] for word in ("--where", where)))
        for number in range(ROUNDS):
            floors.append(floor_seconds(bench))
            for label, key in keys:
                times[label].append(walk.press(key.format(round=number)))
        walk.quit()
    floor = statistics.median(floors)
    print(f"The floor is {floor:.3f} s of CPU.\n\n| Key | Median | Slowest |\n|---|---|---|")
    for label in filter(None, times):
        figures = (statistics.median(times[label]), max(times[label]))
        print(f"| {label} | {' | '.join(f'{seconds * 1000:.0f} ms, {seconds / floor:.1f}×' for seconds in figures)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=20_000)
    notes = parser.parse_args().notes
    with tempfile.TemporaryDirectory() as scratch:
        vault = Path(scratch) / "vault"
        generate(vault, notes)
        add_questions(vault, notes)
        measure(vault)


if __name__ == "__main__":
    main()
