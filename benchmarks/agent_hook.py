"""Times `mindnet agent hook` after an edit, against `mindnet --version` and against `check` after the same edit."""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from run import MINDNET, SETTLING_SECONDS, Bench

MOST_TIMES_VERSION, MOST_TIMES_CHECK = 1.2, 1.0
CODE = "def double(number):\n    return 2 * number\n" * 200


def cpu_seconds(bench: Bench, *arguments: str, event: dict[str, object] | None = None) -> float:
    """Returns the processor time of a run with its children, which other load disturbs less than the clock's."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(json.dumps({"session_id": "bench", "cwd": str(bench.vault)} | (event or {})).encode())
        stdin.seek(0)
        process = subprocess.Popen(
            [MINDNET, *arguments],
            cwd=bench.vault,
            env=bench.environment,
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


def compare(bench: Bench, label: str, edits: list[tuple[Path, str]], yardstick: str) -> float:
    """Prints a row, and returns the ratio. The two commands take turns, and each meets a newly edited file."""
    hooks, others = [], []
    for file, text in edits:
        original = file.read_bytes()
        event: dict[str, object] = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(file)}}
        file.write_bytes(original + f"\n{text}\n".encode())
        hooks.append(cpu_seconds(bench, "agent", "hook", event=event))
        file.write_bytes(original + f"\n{text}\n\n".encode())
        others.append(cpu_seconds(bench, yardstick))
    hook, other = statistics.median(hooks), statistics.median(others)
    print(f"| {label} | {hook:.3f} | `{yardstick}`: {other:.3f} | {hook / other:.2f}× |", flush=True)
    return hook / other


def measure(bench: Bench, citation: str) -> bool:
    found = (path.relative_to(bench.vault) for path in bench.vault.rglob("*.md"))
    notes = sorted(bench.vault / path for path in found if not any(part[0] == "." for part in path.parts))
    programs = [bench.vault / f"program_{number}.py" for number in range(bench.repeats)]
    for program in programs:
        program.write_text(CODE)
    time.sleep(SETTLING_SECONDS)
    cpu_seconds(bench, "agent", "hook", event={"hook_event_name": "SessionStart"})
    chosen = random.Random(1).choices(notes, k=bench.repeats)
    print(f"\n| {bench.vault.name}, {len(notes):,} notes | CPU seconds | Against | Ratio |\n|---|---|---|---|")
    quiet = compare(bench, "Code that cites nothing", [(file, "# Done.") for file in programs], "--version")
    others = [
        compare(bench, f"Code that cites {citation}", [(file, f"# See {citation}.") for file in programs], "check"),
        compare(bench, "A note", [(file, "One more sentence.") for file in chosen], "check"),
        compare(bench, "A note, with a new finding", [(file, "based on:: [[Nothing]]") for file in chosen], "check"),
    ]
    return quiet <= MOST_TIMES_VERSION and max(others) <= MOST_TIMES_CHECK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path, help="a copy of this vault or repository is edited")
    parser.add_argument("--cite", default="ADR-1", help="how code would cite one of its fallen records")
    parser.add_argument("--repeats", type=int, default=15)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch, arguments.vault.resolve().name), arguments.repeats)
        shutil.copytree(arguments.vault, bench.vault, ignore_dangling_symlinks=True)
        if not measure(bench, arguments.cite):
            sys.exit(f"The hook must cost at most {MOST_TIMES_VERSION}× --version for plain code, and else a check")


if __name__ == "__main__":
    main()
