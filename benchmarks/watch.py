"""Times `mindnet watch` beside real saves, and measures its CPU at rest and its memory. Needs Linux."""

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
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from generate import generate
from run import FLOOR, MINDNET, SETTLING_SECONDS, Bench

from mindnet.sources.file_watcher import PAUSE_SECONDS

EDITED_NOTES = 200
IDLE_SECONDS = 30
REPORTS = 5
# With the usual pause, 10,000 edits would take over half an hour.
HASTY = "import mindnet.sources.file_watcher as w; w.PAUSE_SECONDS = 0.002; from mindnet.cli.main import run; run()"
NAMES = (f"Unwritten {number} of the benchmark" for number in count())


def in_place(file: Path, data: bytes) -> None:
    file.write_bytes(data)


def by_rename(file: Path, data: bytes) -> None:
    beside = file.with_suffix(".tmp")
    beside.write_bytes(data)
    beside.replace(file)


def with_link(data: bytes, name: str) -> bytes:
    return data + f"\n\n[[{name}]]\n".encode()


class Watcher:
    def __init__(self, process: subprocess.Popen[str], notes: dict[Path, bytes]) -> None:
        self._process, self._notes, self._random = process, notes, random.Random(1)
        self._read_up_to("online")

    def edit(self, save: Callable[[Path, bytes], None]) -> float:
        """Gives a random note a broken link in place of its last one. Returns the seconds up to the event."""
        file, name = self._random.choice(list(self._notes)), next(NAMES)
        start = time.perf_counter()
        save(file, with_link(self._notes[file], name))
        self._read_up_to(name)
        return time.perf_counter() - start

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self._process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def _read_up_to(self, words: str) -> None:
        if not any(words in line for line in self._process.stdout or ()):
            sys.exit("the watcher ended")


@contextmanager
def watching(bench: Bench, notes: dict[Path, bytes], *command: str) -> Iterator[Watcher]:
    with subprocess.Popen(command, env=bench.environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield Watcher(process, notes)
        finally:
            process.kill()


def notes_to_edit(bench: Bench) -> dict[Path, bytes]:
    """With their content. A link at the end of an excluded note, or of an open code block, would give no event."""
    files = sorted(bench.vault.rglob("*.md"))
    notes = {file: file.read_bytes() for file in random.Random(1).sample(files, min(EDITED_NOTES, len(files)))}
    name = next(NAMES)
    for file, data in notes.items():
        in_place(file, with_link(data, name))
    time.sleep(SETTLING_SECONDS)
    report = subprocess.run([MINDNET, "check", "--format", "json"], env=bench.environment, stdout=subprocess.PIPE)
    heard = {found["evidence"]["file"] for found in json.loads(report.stdout)["findings"] if name in found["message"]}
    print(f"\n| {bench.vault.name}, {len(files):,} notes | |\n|---|---|")
    return {file: data for file, data in notes.items() if file.relative_to(bench.vault).as_posix() in heard}


def saves(bench: Bench, watcher: Watcher) -> None:
    for label, save in (("in place", in_place), ("by rename", by_rename)):
        floors, delays = [], []
        for _ in range(bench.repeats):
            floors.append(bench.time(sys.executable, "-c", FLOOR).seconds)
            delays.append(watcher.edit(save) - PAUSE_SECONDS)
        floor, delay = statistics.median(floors), statistics.median(delays)
        ratio = f"{delay / floor:.1f}× the floor of {floor:.3f} s (slowest {max(delays) / floor:.1f}×)"
        print(f"| from a save {label} to its event, less the pause | {delay:.3f} s, {ratio} |", flush=True)


def at_rest(label: str, watcher: Watcher) -> None:
    before = watcher.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    print(f"| {label} | {(watcher.cpu_seconds() - before) / IDLE_SECONDS:.1%} of a core |", flush=True)


def memory(watcher: Watcher, edits: int) -> None:
    """The most within each stretch, since one reading might fall just after a collection."""
    print(f"| memory at the start | {watcher.megabytes():.0f} MB |")
    for report in range(1, REPORTS + 1):
        most = 0.0
        for number in range(edits // REPORTS):
            watcher.edit(in_place if number % 10 else by_rename)
            most = max(most, watcher.megabytes())
        print(f"| up to edit {report * edits // REPORTS:,} | {most:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vault", type=Path, help="measure a copy of this vault, not a generated one")
    parser.add_argument("--notes", type=int, default=5_000, help="the size to generate")
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--edits", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        name = arguments.vault.resolve().name if arguments.vault else "generated"
        bench = Bench(Path(scratch, name), arguments.repeats)
        if arguments.vault:
            shutil.copytree(arguments.vault, bench.vault, ignore=shutil.ignore_patterns(".git"))
        else:
            generate(bench.vault, arguments.notes)
        notes = notes_to_edit(bench)
        with watching(bench, notes, MINDNET, "watch") as watcher:
            saves(bench, watcher)
            at_rest("CPU at rest", watcher)
        with watching(bench, notes, MINDNET, "watch", "--poll") as watcher:
            at_rest("the same with --poll", watcher)
        with watching(bench, notes, sys.executable, "-P", "-c", HASTY, "watch") as watcher:
            memory(watcher, arguments.edits)


if __name__ == "__main__":
    main()
