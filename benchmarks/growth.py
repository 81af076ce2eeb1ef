"""CPU time at n and 4n, for shapes of vault that invite quadratic work. docs/performance.md has the method."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

MOST_GROWTH = 6
PAGE = "export --format html"
TYPES = ("experience", "insight", "decision")


class Shape(NamedTuple):
    size: int
    command: str
    files: Callable[[int], dict[str, str]]


def typed_sections(count: int, body: str) -> dict[str, str]:
    sections = (f"## S{n}\n> [!section] {TYPES[n % 3]}\n\n{body.format((n + 1) % count)}\n\n" for n in range(count))
    return {"A.md": "".join(sections)}


def missing_headings(count: int) -> dict[str, str]:
    return {
        "A.md": "".join(f"causes:: [[B#Missing part {n}]]\n\n" for n in range(count)),
        "B.md": "".join(f"## Heading number {n}\n\n" for n in range(count)),
    }


def index_notes(count: int) -> dict[str, str]:
    return {f"F{n}/index.md": f"causes:: [[F{(n + 7) % count}/index]]\n" for n in range(count)}


def ignores(count: int, each: str) -> dict[str, str]:
    return {"A.md": "".join(map(each.format, range(count)))}


def busy_meeting(count: int) -> dict[str, str]:
    files = {".mindnet.yaml": "transitTypes: [meeting]", "Meeting.md": "---\ntype: meeting\n---\n"}
    for n in range(count):
        files[f"In {n}.md"] = "---\ntype: experience\n---\ncauses:: [[Meeting]]\n"
        files[f"Out {n}.md"] = "---\ntype: insight\n---\ncaused by:: [[Meeting]]\n"
    return files


def repairs_into_one_note(count: int) -> dict[str, str]:
    decision = "---\ntype: decision\n---\n" + "".join(f"## S{n}\nSee [[I{n}]].\n\n" for n in range(count))
    return {"A.md": decision} | {f"I{n}.md": "---\ntype: insight\n---\n" for n in range(count)}


def premises(count: int, lines: Callable[[int], str]) -> dict[str, str]:
    """Decisions with these properties, beside a rejected note that any of them can rest on."""
    notes = {f"N{n}.md": f"---\ntype: decision\n{lines(n)}\n---\n" for n in range(count)}
    return notes | {"Wrong.md": "---\nstatus: rejected\n---\n"}


def edge(edge_type: str, *targets: int | str) -> str:
    return f"{edge_type}: {[f'[[N{name}]]' if isinstance(name, int) else f'[[{name}]]' for name in targets]}\n"


def premise_chain(count: int) -> dict[str, str]:
    return premises(count, lambda n: edge("based_on", n - 1 if n else "Wrong"))


def premise_cycle(count: int) -> dict[str, str]:
    return premises(count, lambda n: edge("based_on", (n + 1) % count, *([] if n else ["Wrong"])))


def premise_hub(count: int) -> dict[str, str]:
    return premises(count, lambda _: edge("based_on", "Wrong"))


def fallen_chain(count: int, every: int) -> dict[str, str]:
    return premises(count, lambda n: edge("based_on", max(n - 1, 0)) + "status: rejected" * (n % every == 0))


def successions(count: int, *, is_cycle: bool) -> dict[str, str]:
    """Each even note supersedes the one before it, and an odd one rests on each."""
    first = count - 2 if is_cycle else "Wrong"
    return premises(count, lambda n: edge("based_on", n - 1) if n % 2 else edge("supersedes", n - 2 if n else first))


def premises_through_a_meeting(count: int) -> dict[str, str]:
    """Eight premises have fallen, and each of the others rests on one that has.

    Each pair of a fallen premise and a dependant is a finding. With a fixed number fallen, the report grows linearly.
    """

    def lines(n: int) -> str:
        return edge("supports", "Meeting") + ("status: rejected" if n < 16 else edge("based_on", "Wrong"))

    files = premises(count, lambda n: edge("supported_by", "Meeting") if n % 2 else lines(n))
    return files | {".mindnet.yaml": "transitTypes: [meeting]", "Meeting.md": "---\ntype: meeting\n---\n"}


def long_status(count: int, piece: str) -> dict[str, str]:
    return {"adr/0001-a.md": f"# A\n\n## Status\n\nAccepted {piece * count} !\n\n## Decision\n\nText\n"}


def decision_log(count: int, *, as_rows: bool = False) -> dict[str, str]:
    """Each entry rests on the one before it, and every tenth is superseded by the next."""
    entries = (
        (n, f"Superseded by D-{n + 1}" if n % 10 == 1 else "Accepted", max(n - 1, 1)) for n in range(1, count + 1)
    )
    if as_rows:
        rows = (f"| D-{n} | Choice {n} | {status} | D-{premise} |\n" for n, status, premise in entries)
        return {"DECISIONS.md": "| ID | Decision | Status | Depends on |\n|-|-|-|-|\n" + "".join(rows)}
    form = "## D-{0}: Choice {0}\n\n- Status: {1}\n- Depends on: D-{2}\n\n"
    return {"DECISIONS.md": "".join(form.format(*entry) for entry in entries)}


REASONS = "check --select fallen_premise,disputed_premise,ungrounded"
IGNORED_EDGE = "causes:: [[Gone]] %% mindnet: ignore dangling_target %%\n\n"
SHAPES = {
    "typed-sections": Shape(1000, "inspect-chains A", lambda n: typed_sections(n, "Text")),
    "linked-sections": Shape(1000, "inspect-chains A", lambda n: typed_sections(n, "causes:: [[#S{}]]")),
    "missing-headings": Shape(500, "check", missing_headings),
    "missing-headings-fix": Shape(400, "fix --create-missing", missing_headings),
    "index-notes": Shape(1000, "check", index_notes),
    "ignores-on-a-line": Shape(4000, "check", lambda n: ignores(n, "%% mindnet: ignore x ")),
    "ignores-in-a-note": Shape(4000, "check", lambda n: ignores(n, IGNORED_EDGE)),
    "ignores-in-sections": Shape(4000, "check", lambda n: ignores(n, "## S{}\n" + IGNORED_EDGE)),
    "status-of-dashes": Shape(40000, "list", lambda n: long_status(n, "-")),
    "status-of-parents": Shape(5000, "list", lambda n: long_status(n, "../")),
    "status-of-lists": Shape(250, "list", lambda n: long_status(n, "this supersedes ADR-2, ADR-3 - ")),
    "log-of-headings": Shape(5000, "check", decision_log),
    "log-of-rows": Shape(5000, "check", lambda n: decision_log(n, as_rows=True)),
    "log-listed": Shape(5000, "list", decision_log),
    "log-new-entry": Shape(1000, "new Mulch --supersedes D-2 --dry-run", decision_log),
    "busy-transit-note": Shape(1000, "gaps --limit 0", busy_meeting),
    "repairs-into-a-note": Shape(1000, "gaps --limit 0", repairs_into_one_note),
    "premise-chain": Shape(5000, REASONS, premise_chain),
    "premise-chain-all-told": Shape(
        5000, REASONS, lambda n: premises(n, lambda k: edge("based_on", max(k - 1, 0), "Wrong"))
    ),
    "premise-cycle": Shape(5000, REASONS, lambda n: premises(n, lambda k: edge("based_on", (k + 1) % n, "Wrong"))),
    "premises-all-fallen": Shape(5000, REASONS, lambda n: fallen_chain(n, 1)),
    "premises-half-fallen": Shape(5000, REASONS, lambda n: fallen_chain(n, 2)),
    "premise-hub": Shape(5000, REASONS, premise_hub),
    "premises-of-one-note": Shape(
        5000, REASONS, lambda n: fallen_chain(n, 2) | {"A.md": f"---\n{edge('based_on', *range(n))}---\n"}
    ),
    "disputed-hub": Shape(
        5000, REASONS, lambda n: premises(n, lambda k: edge("based_on" if k % 2 else "contradicts", 0))
    ),
    "premises-in-transit": Shape(1000, REASONS, premises_through_a_meeting),
    "verdict-over-a-cycle": Shape(
        5000, "inspect-chains N0", lambda n: premises(n, lambda k: edge("based_on", (k + 1) % n))
    ),
    "successor-chain": Shape(5000, REASONS, lambda n: successions(n, is_cycle=False)),
    "successor-cycle": Shape(5000, REASONS, lambda n: successions(n, is_cycle=True)),
    "list-of-successors": Shape(5000, "list", lambda n: successions(n, is_cycle=False)),
    "page-of-a-chain": Shape(1000, PAGE, premise_chain),
    "page-of-a-hub": Shape(1000, PAGE, premise_hub),
    "page-of-successors": Shape(1000, PAGE, lambda n: successions(n, is_cycle=False)),
    "page-of-a-log": Shape(
        1000, PAGE, lambda n: {"DECISIONS.md": "".join(f"## D-{k + 1} A\n\nDepends on D-{k}.\n\n" for k in range(n))}
    ),
    "page-of-sections": Shape(1000, PAGE, lambda n: typed_sections(n, "causes:: [[#S{}]] [[Missing]]")),
    "impact-in-transit": Shape(5000, "impact Wrong --output -", premises_through_a_meeting),
    **{
        f"impact-{name}-{output_format}": Shape(5000, f"impact Wrong --output - --format {output_format}", files)
        for name, files in (("chain", premise_chain), ("cycle", premise_cycle), ("hub", premise_hub))
        for output_format in ("text", "json", "markdown", "mermaid", "canvas")
    },
}


def cpu_seconds(shape: Shape, size: int, runs: int) -> float:
    """The least of several runs, workers included."""
    with tempfile.TemporaryDirectory() as vault:
        for name, text in shape.files(size).items():
            Path(vault, name).parent.mkdir(exist_ok=True)
            Path(vault, name).write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "mindnet", *shape.command.split(), "--vault", vault, "--no-cache"]
        seconds = []
        for _ in range(runs):
            before = os.times()
            result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
            after = os.times()
            if result.returncode not in (0, 1) or result.stderr:
                sys.exit(f"{shape.command} failed: {result.stderr}")
            seconds.append(after.children_user + after.children_system - before.children_user - before.children_system)
    return min(seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"Default: all of {', '.join(SHAPES)}")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if unknown := [name for name in options.shapes if name not in SHAPES]:
        parser.error(f"there is no shape {unknown[0]}")
    failed = False
    for name in options.shapes or SHAPES:
        shape = SHAPES[name]
        small, large = (cpu_seconds(shape, size, options.runs) for size in (shape.size, 4 * shape.size))
        too_steep = large > MOST_GROWTH * small
        failed |= too_steep
        figures = f"n={shape.size:<5} {small:6.2f} s {large:6.2f} s {large / small:5.1f}x"
        print(f"{name:24} {figures}{'  TOO STEEP' if too_steep else ''}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
