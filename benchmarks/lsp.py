"""Times an installed `mindnet lsp`, beside Marksman if it is on PATH. docs/performance.md has the method."""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from queue import Empty
from typing import NamedTuple

from generate import generate
from lsp_client import PATIENCE_SECONDS, Client
from run import FLOOR, MINDNET, SETTLING_SECONDS, Bench

from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import Root

SMALL, LARGE = 2_000, 20_000
EDITS_A_NOTE, MARKSMANS_EDITS = 5, 3
BURST = 100
MOST_MEGABYTES = 150


class Figures(NamedTuple):
    first_seconds: float
    edit_seconds: float
    slowest_seconds: float
    megabytes: float


class Typist:
    """Ends a note with a link to one that does not exist, and waits until the server has said so."""

    def __init__(self, client: Client, file: Path) -> None:
        self._client, self._file, self._count = client, file, 0
        self._text = file.read_text(encoding="utf-8")

    def open(self) -> None:
        self._client.open(self._file, self._next())
        self.wait()

    def type(self) -> None:
        self._client.change(self._file, self._next())

    def wait(self) -> None:
        self._client.wait_for_mention(self._file, f"Unwritten {self._count} note")

    def edit(self) -> float:
        start = time.perf_counter()
        self.type()
        self.wait()
        return time.perf_counter() - start

    def complete(self, line: str) -> float:
        start, text = time.perf_counter(), f"{self._text}\n\n{line}"
        self._client.change(self._file, text)
        position = {"line": text.count("\n"), "character": len(line)}
        asked = {"textDocument": {"uri": self._file.as_uri()}, "position": position}
        if not self._client.ask("textDocument/completion", asked):
            sys.exit(f"Nothing completes {line} in {self._file}")
        return time.perf_counter() - start

    def _next(self) -> str:
        self._count += 1
        return f"{self._text}\n\n[[Unwritten {self._count} note]]\n"


def sample(vault: Path, count: int) -> list[Path]:
    paths = open_snapshot(Root(vault, ""), cache=False).vault.notes.included_paths
    return [vault / path for path in random.Random(1).sample(paths, count)]


def first_diagnostics(client: Client, file: Path) -> tuple[Typist, float]:
    typist = Typist(client, file)
    typist.open()
    return typist, time.perf_counter() - client.started


def measure_mindnet(bench: Bench, files: list[Path]) -> tuple[Figures, float]:
    """With the floor, which runs between the notes so that both meet the same load."""

    def start() -> Client:
        return Client([MINDNET, "lsp"], bench.vault, bench.environment).initialize()

    client = start()
    _, cold = first_diagnostics(client, files[0])
    print(f"| first diagnostics, no index | {cold:.2f} s, {client.heard.get('$/progress', 0)} reports of progress |")
    firsts, edits, floors = [], list[float](), []
    for _ in range(3):
        client.leave()
        client = start()
        typist, seconds = first_diagnostics(client, files[0])
        firsts.append(seconds)
    for file in files[1:]:
        floors.append(bench.time(sys.executable, "-c", FLOOR).seconds)
        typist, _ = first_diagnostics(client, file)
        edits += [typist.edit() for _ in range(EDITS_A_NOTE)]
    before, began = client.heard["textDocument/publishDiagnostics"], time.perf_counter()
    for _ in range(BURST):
        typist.type()
    typist.wait()
    answers = client.heard["textDocument/publishDiagnostics"] - before
    print(f"| {BURST} edits at once | {time.perf_counter() - began:.2f} s, {answers} publications |")
    completions = [typist.complete(f"> [!edge] caused_by: [[{typed}") for typed in ("", "n", "no", "not", "note")]
    print(
        f"| completion of a target | {statistics.median(completions) * 1000:.0f} ms, the first {completions[0]:.2f} s |"
    )
    figures = Figures(statistics.median(firsts), statistics.median(edits), max(edits), client.leave())
    return figures, statistics.median(floors)


def measure_marksman(program: str, bench: Bench, file: Path) -> float:
    """The seconds to its first diagnostics, or a lower bound. It can take minutes, so each figure is shown at once."""
    # Marksman takes a folder for a project only if it is marked as one.
    (bench.vault / ".marksman.toml").touch()
    client, first = Client([program, "server"], bench.vault, bench.environment), None
    try:
        # It is timed to its first diagnostics of any file, before a note is opened, which is its best case.
        client.initialize().wait(lambda message: message.get("method") == "textDocument/publishDiagnostics")
        first = time.perf_counter() - client.started
        print(f"| Marksman: first diagnostics | {first:.2f} s |", flush=True)
        typist, _ = first_diagnostics(client, file)
        edit = statistics.median(typist.edit() for _ in range(MARKSMANS_EDITS))
        print(f"| Marksman: edit to diagnostics | {edit * 1000:,.0f} ms |")
    except Empty:
        print(f"| Marksman: given up | silent for {PATIENCE_SECONDS} s |")
    waited = time.perf_counter() - client.started
    print(f"| Marksman: memory | {client.leave():.0f} MB |", flush=True)
    return first or waited


def show(figures: Figures) -> None:
    print(f"| mindnet: first diagnostics | {figures.first_seconds:.2f} s |")
    edit, slowest = figures.edit_seconds * 1000, figures.slowest_seconds * 1000
    print(f"| mindnet: edit to diagnostics | {edit:,.1f} ms, slowest {slowest:,.0f} ms |")
    print(f"| mindnet: memory | {figures.megabytes:.0f} MB |", flush=True)


def measure(vault: Path, title: str, notes: int) -> tuple[Bench, list[Path], Figures, float]:
    print(f"\n| {title} | |\n|---|---|")
    bench, files = Bench(vault, notes), sample(vault, notes + 1)
    time.sleep(SETTLING_SECONDS)
    figures, floor = measure_mindnet(bench, files)
    show(figures)
    print(f"| the floor | {floor * 1000:.0f} ms |")
    return bench, files, figures, floor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vault", type=Path, help="also measure a copy of this vault, with Marksman")
    parser.add_argument("--repeats", type=int, default=15, help="how many notes are opened and edited")
    arguments = parser.parse_args()
    targets: list[tuple[str, float, float]] = []
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.vault:
            copy = Path(scratch, arguments.vault.resolve().name).resolve()
            shutil.copytree(arguments.vault, copy, ignore=shutil.ignore_patterns(".git"))
            bench, files, own, floor = measure(copy, copy.name, arguments.repeats)
            targets += [("an edit, in floors", own.edit_seconds / floor, 1), ("MB", own.megabytes, MOST_MEGABYTES)]
            if marksman := shutil.which("marksman"):
                peer = measure_marksman(marksman, bench, files[-1])
                targets.append(("first diagnostics, in Marksman's", own.first_seconds / peer, 0.2))
        edits = []
        for size in (SMALL, LARGE):
            generate(folder := Path(scratch, str(size)).resolve(), size)
            edits.append(measure(folder, f"{size:,} generated notes", arguments.repeats)[2].edit_seconds)
        targets.append((f"an edit at {LARGE:,} notes, in edits at {SMALL:,}", edits[1] / edits[0], 2))
    print("\n| Target | Measured | At most | |\n|---|---|---|---|")
    for name, measured, most in targets:
        print(f"| {name} | {measured:.2f} | {most} | {'holds' if measured <= most else 'MISSED'} |")
    sys.exit(any(measured > most for _, measured, most in targets))


if __name__ == "__main__":
    main()
