"""Edits a generated vault through one engine, and prints the time of an edit and the peak memory as it goes."""

import argparse
import random
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from generate import EDGE_TYPES, generate, note_name, note_path

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.snapshot_diff import diff_snapshots
from mindnet.sources.vault_root import Root

REPORTS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=300)
    parser.add_argument("--edits", type=int, default=10_000)
    arguments = parser.parse_args()
    rng, notes = random.Random(1), arguments.notes
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        generate(folder, notes)
        engine = Engine(open_snapshot(Root(folder, ""), cache=False))
        print("| Edits | Median ms | Peak MB |\n|---|---|---|")
        seconds = []
        for edit in range(1, arguments.edits + 1):
            path, edge = note_path(rng.randrange(notes)), rng.choice(EDGE_TYPES.split())
            added = f"\n## Thought {edit}\n{edge}:: [[{note_name(rng.randrange(notes))}]] [[Unwritten {edit}]]\n"
            start, before = time.perf_counter(), engine.snapshot
            diff_snapshots(before, engine.edit({path: (folder / path).read_bytes() + added.encode()}))
            seconds.append(time.perf_counter() - start)
            if edit % (arguments.edits // REPORTS) == 0:
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
                print(f"| {edit:,} | {statistics.median(seconds) * 1000:.0f} | {peak:.0f} |", flush=True)
                seconds = []


if __name__ == "__main__":
    main()
