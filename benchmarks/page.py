"""Exports a collection of records as a page, and times it in Firefox. docs/performance.md has the method."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

# The time from each key to the end of its layout, in milliseconds.
TYPING = """
const input = document.querySelector("input");
return [...arguments[0]].map((letter) => {
  const start = performance.now();
  input.value += letter;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  document.body.offsetHeight;
  return performance.now() - start;
});
"""
OPENING = "return performance.getEntriesByType('navigation')[0].loadEventEnd"
WHAT_IF = """
const start = performance.now();
document.querySelector(".what-if").click();
document.body.offsetHeight;
return performance.now() - start;
"""


def write_records(folder: Path, count: int) -> None:
    """Writes records of about 4 kB. Every second one depends on the first, and every tenth supersedes another."""
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlucm", k=rng.randint(2, 9))) for _ in range(5000)]
    (folder / "adr").mkdir()

    def text() -> str:
        return "\n\n".join(" ".join(rng.choices(words, k=50)) + " with `code` and **stress**." for _ in range(4))

    for number in range(1, count + 1):
        status = "Accepted" if number % 10 != 3 else f"Superseded by ADR-{number + 2}"
        relation = "\n\nDepends on ADR-1." if number % 2 == 0 else ""
        head = f"# {number}. {' '.join(rng.choices(words, k=6))}\n\nDate: 2026-01-{number % 28 + 1:02}\n\n"
        parts = f"## Context\n\n{text()}\n\n## Decision\n\n{text()}\n\n## Consequences\n\n{text()}\n"
        (folder / "adr" / f"{number:04}-record.md").write_text(f"{head}## Status\n\n{status}{relation}\n\n{parts}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="Save the page as this file.")
    arguments = parser.parse_args()
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    vars(import_module("programs"))["allowed"] = True
    with tempfile.TemporaryDirectory() as vault, tempfile.TemporaryDirectory() as home:
        write_records(Path(vault), arguments.records)
        page = (arguments.keep or Path(home, "page.html")).absolute()
        command = [sys.executable, "-m", "mindnet", "export", "--no-cache", "--vault", vault, "--output", str(page)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = os.times().children_user + os.times().children_system
        print(f"export: {seconds:.1f} s of CPU, {page.stat().st_size / 1e6:.1f} MB")
        with import_module("browser").Browser(home) as browser:
            opening = []
            for _ in range(3):
                browser.open(page.as_uri())
                opening.append(browser.run(OPENING))
            print(f"opening: {sorted(opening)[1]:.0f} ms")
            time.sleep(2)
            print(f"slowest key: {max(browser.run(TYPING, 'tea shore')):.0f} ms")
            browser.open(f"{page.as_uri()}#/adr/0001-record")
            browser.wait_until(lambda: browser.texts(".what-if"))
            print(f"what if: {browser.run(WHAT_IF):.0f} ms, {browser.text('.impact strong')}")


if __name__ == "__main__":
    main()
