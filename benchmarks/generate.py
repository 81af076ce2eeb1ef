"""A seeded vault: typed notes with prose, four typed edges a note, and one node with 3,000 neighbours."""

import argparse
import random
from pathlib import Path

HUB = "The hub"
HUB_NEIGHBOURS = 3000
EDGES_PER_NOTE = 4
NODE_TYPES = "experience insight decision principle task project goal risk source claim concept journal"
EDGE_TYPES = "resulted_in caused_by causes based_on guides supports solves impacts related_to references part_of"
_TEXT = (
    "the a of and to in we it that was for on with after before because plan week cost trial oven order review"
    " change customer risk morning result number simple better slower expected noticed decided measured learned"
)
_WORDS = _TEXT.split()


def note_name(number: int) -> str:
    return f"Note {number:05}"


def note_path(number: int) -> str:
    return f"Folder {number % 50:02}/{note_name(number)}.md"


def _paragraph(rng: random.Random, notes: int) -> str:
    words = rng.choices(_WORDS, k=rng.randint(30, 70))
    for markup in (f"[[{note_name(rng.randrange(notes))}]]", f"**{rng.choice(_WORDS)}**", f"`{rng.choice(_WORDS)}`"):
        words.insert(rng.randrange(len(words)), markup)
    return " ".join(words) + "."


def _note(rng: random.Random, name: str, node_type: str, targets: list[str], notes: int) -> str:
    first, second, *others = [(rng.choice(EDGE_TYPES.split()), target) for target in targets]
    tasks = "\n".join(f"- {' '.join(rng.choices(_WORDS, k=8))}" for _ in range(3))
    callouts = "\n\n".join(f"> [!edge] {edge_type}\n> [[{target}]]" for edge_type, target in others)
    return (
        f'---\ntype: {node_type}\ntags: [{rng.choice(_WORDS)}]\n{first[0]}: "[[{first[1]}]]"\n---\n'
        f"# {name}\n\n{_paragraph(rng, notes)}\n\n## Why\n{_paragraph(rng, notes)}\n\n{callouts}\n\n"
        f"## Consequences\n{_paragraph(rng, notes)}\n\n{tasks}\n\n{second[0]}:: [[{second[1]}]]\n"
    )


def generate(folder: Path, notes: int, seed: int = 1) -> None:
    """The hub is a decision, so the built-in five-slot template runs through it."""
    rng = random.Random(seed)
    neighbours = set(rng.sample(range(notes), min(HUB_NEIGHBOURS, notes)))
    for number in range(notes):
        targets = [note_name(rng.randrange(notes)) for _ in range(EDGES_PER_NOTE)]
        if number in neighbours:
            targets[rng.randrange(EDGES_PER_NOTE)] = HUB
        file = folder / note_path(number)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_note(rng, note_name(number), rng.choice(NODE_TYPES.split()), targets, notes), encoding="utf-8")
    (folder / f"{HUB}.md").write_text("---\ntype: decision\n---\nEverything leads here.\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--notes", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)
    generate(arguments.folder, arguments.notes, arguments.seed)
