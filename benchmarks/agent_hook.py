"""Times `mindnet agent hook` after an edit, against `mindnet --version` and against `check` after the same edit."""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from run import MINDNET, SETTLING_SECONDS, Bench

MOST_TIMES_VERSION, MOST_TIMES_CHECK = 1.2, 1.0
CODE = "def double(number):\n    return 2 * number\n" * 200


RECORD = (
    "# {number}. Choice {number}\n\n## Context\n\nIt is needed.\n\n## Decision\n\nWe do it.\n\n"
    "## Consequences\n\nIt is done.\n\n## Status\n\nAccepted\n\n{relation}\n"
)
Event = dict[str, object]


def cpu_seconds(bench: Bench, *arguments: str, event: Event | None = None, under: Sequence[str] = ()) -> float:
    """Returns the processor time of a run with its children, which other load disturbs less than the clock's."""
    # Each command has a cache of its own, so that both find the same edit still to be read.
    environment = bench.environment | {"MINDNET_CACHE_DIR": str(bench.cache / arguments[0].lstrip("-"))}
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(json.dumps({"session_id": "bench", "cwd": str(bench.vault)} | (event or {})).encode())
        stdin.seek(0)
        process = subprocess.Popen(
            [*under, MINDNET, *arguments],
            cwd=bench.vault,
            env=environment,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        # The hook exits with 0 even when it fails.
        if stderr.tell():
            stderr.seek(0)
            sys.exit(stderr.read().decode())
    return usage.ru_utime + usage.ru_stime


def instructions(bench: Bench, *arguments: str, event: Event | None = None) -> float:
    """Returns the billions of instructions of a run with its children. Unlike time, they tell apart ratios near 1."""
    with tempfile.TemporaryDirectory() as logs:
        files = f"--log-file={logs}/%p.log", f"--cachegrind-out-file={logs}/%p.out"
        valgrind = "valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes", *files
        cpu_seconds(bench, *arguments, event=event, under=valgrind)
        counts = re.findall(r"I +refs: +([\d,]+)", "".join(log.read_text() for log in Path(logs).glob("*.log")))
    return sum(int(count.replace(",", "")) for count in counts) / 1e9


def compare(
    bench: Bench, cost: Callable[..., float], label: str, edits: list[tuple[Path, str]], yardstick: str
) -> float:
    """Prints a row, and returns the median of the ratios. After each edit, both commands run."""
    hooks, others = [], []
    for file, text in edits:
        event: Event = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(file)}}
        file.write_bytes(file.read_bytes() + f"\n{text}\n".encode())
        hooks.append(cost(bench, "agent", "hook", event=event))
        others.append(cost(bench, yardstick))
    ratio = statistics.median(hook / other for hook, other in zip(hooks, others, strict=True))
    costs = f"{statistics.median(hooks):.3f} | `{yardstick}`: {statistics.median(others):.3f}"
    print(f"| {label} | {costs} | {ratio:.2f}× |", flush=True)
    return ratio


def write_records(bench: Bench) -> list[tuple[Path, str]]:
    """Writes records that each rest on an old one, and returns the edits by which new ones supersede those."""
    (folder := bench.vault / "bench" / "adr").mkdir(parents=True)
    edits = []
    for old in range(9000, 9000 + 3 * bench.repeats, 3):
        for number, relation in ((old, ""), (old + 1, f"Depends on ADR-{old}"), (old + 2, "")):
            (folder / f"{number}-choice.md").write_text(RECORD.format(number=number, relation=relation))
        edits.append((folder / f"{old + 2}-choice.md", f"Supersedes ADR-{old}"))
    return edits


def measure(bench: Bench, cost: Callable[..., float], citation: str) -> bool:
    found = (path.relative_to(bench.vault) for path in bench.vault.rglob("*.md"))
    notes = sorted(bench.vault / path for path in found if not any(part[0] == "." for part in path.parts))
    programs = [bench.vault / f"program_{number}.py" for number in range(bench.repeats)]
    for program in programs:
        program.write_text(CODE)
    falls = write_records(bench)
    time.sleep(SETTLING_SECONDS)
    cpu_seconds(bench, "check")
    cpu_seconds(bench, "agent", "hook", event={"hook_event_name": "SessionStart"})
    chosen = random.Random(1).choices(notes, k=bench.repeats)
    print(f"\n| {bench.vault.name}, {len(notes):,} notes | {cost.__name__} | Against | Ratio |\n|---|---|---|---|")
    row = partial(compare, bench, cost)
    quiet = row("Code that cites nothing", [(file, "# Done.") for file in programs], "--version")
    others = [
        row(f"Code that cites {citation}", [(file, f"# See {citation}.") for file in programs], "check"),
        row("A note", [(file, "One more sentence.") for file in chosen], "check"),
        row("A note, with a new finding", [(file, "based on:: [[Nothing]]") for file in chosen], "check"),
        row("A record that makes a premise fall", falls, "check"),
    ]
    return quiet <= MOST_TIMES_VERSION and max(others) <= MOST_TIMES_CHECK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="a copy of this vault or repository is edited")
    parser.add_argument("--cite", default="ADR-1", help="how code would cite one of its fallen records")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--instructions", action="store_true", help="count with valgrind, in place of CPU time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch, arguments.vault.resolve().name), arguments.repeats)
        shutil.copytree(arguments.vault, bench.vault, ignore_dangling_symlinks=True)
        if not measure(bench, instructions if arguments.instructions else cpu_seconds, arguments.cite):
            sys.exit(f"The hook must cost at most {MOST_TIMES_VERSION}× --version for plain code, and else a check")


if __name__ == "__main__":
    main()
