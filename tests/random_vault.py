"""A small vault that changes at random, in every way that can alter a finding."""

import random
from dataclasses import dataclass, field, replace

NAMES = [f"N{number}" for number in range(20)]
FOLDERS = ["", "", "", "a/", "b/", "a/deep/"]
# In the order of a chain, so that notes with neighbouring types can be joined into one.
CHAIN = ["experience", "insight", "decision", "task"]
TYPES = [*CHAIN * 3, "claim", "source", "observation", "principle", "risk", "goal", "event", "meeting", "ruling", None]
STATUSES = [*[None] * 8, "done", "proposed", "rejected", "superseded", "refuted", "template"]
EDGES = [*["causes", "caused_by", "based_on", "supports"] * 3, "guides", "solves", "impacts", "contradicts"]
EDGES += ["supersedes", "superseded_by", "amends", "consists_of", "related_to", "odd_word"]
HEADINGS = ["Why", "Lessons", "Result", "Candidates"]
IGNORED = ["missing_slot", "broken_link", "circular_reasoning", "fallen_premise", "contradiction"]
TEMPLATES = """
templates:
  - name: reasoned
    required_for: [decision]
    slots: [{id: reason, allowed_node_types: [insight, claim]}, {id: decision, allowed_node_types: [decision]}, {id: z}]
    links: [{from: reason, to: decision, allowed_edge_roles: [causal, grounds]}, {from: decision, to: z}]
"""
OTHER_FILES = {
    ".mindnet.yaml": [
        "templateMatchingProfile: decisioning",
        "exclude: [b]",
        "nodeTypes: {decision: {types: [ruling]}, insight: {headings: {any: Lessons}}}",
        'nodeTypes: {decision: {headings: {any: "*s*"}}}',
        "inactiveStatuses: [proposed]",
        "severities: {missing_slot: error, broken_link: off}",
        *["transitTypes: [meeting, event]"] * 2,
    ],
    ".obsidian/app.json": ["{}", '{"userIgnoreFilters": ["a/deep/"]}'],
    "dictionary/chain_templates.yaml": [TEMPLATES],
    "a/picture.png": ["png"],
}


@dataclass
class Draft:
    properties: dict
    lines: list = field(default_factory=list)

    def text(self):
        properties = "".join(f"{key}: {value}\n" for key, value in self.properties.items() if value)
        return f"---\n{properties}---\n" + "".join(f"{line}\n\n" for line in self.lines)


class RandomVault:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.notes = {f"{self._any(FOLDERS)}{name}.md": Draft({"type": self._any(TYPES)}) for name in NAMES[:16]}
        self.others = {}
        for _ in range(24):
            self.add_link()

    def files(self):
        return {path: draft.text() for path, draft in self.notes.items()} | self.others

    def step(self):
        """Each file that changed with its text, which is None for one that went."""
        before = self.files()
        edits = [self.add_link] * 5 + [self.drop_line] * 4 + [self.set_type, self.set_status] * 2
        edits += [self.add_status_line] * 2 + [self.set_metadata]
        edits += [self.add_text, self.set_alias, self.add_heading, self.rename, self.delete, self.create]
        for _ in range(self._any([1, 1, 1, 2, 3])):
            (self.configure if self.random.random() < 0.02 else self._any(edits))()
        after = self.files()
        return {path: after.get(path) for path in sorted({*before, *after}) if before.get(path) != after.get(path)}

    def add_link(self):
        draft, target = self._draft(), self._any(NAMES)
        if self.random.random() < 0.4 and draft.properties["type"] in CHAIN[:-1]:
            wanted = CHAIN[CHAIN.index(draft.properties["type"]) + 1]
            fitting = [path for path, other in self.notes.items() if other.properties["type"] == wanted]
            self._insert(draft, f"causes:: [[{self._any(fitting or [target]).removesuffix('.md')}]]")
            return
        target = self._any([*[target] * 8, f"{self._any(FOLDERS)}{target}", "Other name", "picture.png"])
        target += self._any([*[""] * 5, f"#{self._any(HEADINGS)}"])
        edge = self._any(EDGES)
        forms = [f"{edge}:: [[{target}]]", f"> [!edge] {edge}: [[{target}]]", f"- {edge} [[{target}]]"]
        self._insert(draft, self._any([*forms, f"See [[{target}]].", f"{edge}:: [it]({self._any(NAMES)}.md)"]))

    def add_text(self):
        ignore = f"%% mindnet: ignore {self._any(IGNORED)} %%"
        self._insert(self._draft(), self._any(["Some words.", ignore, ignore, "> [!edge]"]))

    def add_heading(self):
        typed = self._any(["", f"\n> [!section] {self._any(CHAIN)}"])
        typed += self._any(["", "", f"\n\n{self._status_line()}"])
        self._insert(self._draft(), f"{self._any(['##', '###'])} {self._any(HEADINGS)}{typed}")

    def drop_line(self):
        lines = max((self._draft().lines for _ in range(2)), key=len)
        for _ in range(min(len(lines), 1 + len(lines) // 4)):
            del lines[self.random.randrange(len(lines))]

    def set_type(self):
        self._draft().properties["type"] = self._any(TYPES)

    def set_status(self):
        self._draft().properties["status"] = self._any(STATUSES)

    def add_status_line(self):
        self._insert(self._draft(), self._status_line())

    def set_metadata(self):
        values = [None, f"{{type: {self._any(CHAIN)}}}", "{status: refuted}", "{status: template}"]
        self._draft().properties["metadata"] = self._any(values)

    def set_alias(self):
        self._draft().properties[self._any(["aliases", "id"])] = self._any([None, "Other name", self._any(NAMES)])

    def rename(self):
        draft = self.notes.pop(self._any(list(self.notes)))
        self.notes[self._new_path()] = draft

    def delete(self):
        if len(self.notes) > 14:
            del self.notes[self._any(list(self.notes))]

    def create(self):
        """Often a namesake of a note in another folder, and sometimes its very copy."""
        if len(self.notes) < 22:
            model = self._any([Draft({"type": self._any(TYPES)}), self._draft()])
            self.notes[self._new_path()] = replace(model, properties=dict(model.properties), lines=list(model.lines))

    def configure(self):
        path = self._any([".mindnet.yaml", *OTHER_FILES])
        if self.others.pop(path, None) is None:
            self.others[path] = self._any(OTHER_FILES[path])

    def _status_line(self):
        successor = self._any(NAMES) + self._any(["", "", f"#{self._any(HEADINGS)}"])
        status = self._any(["rejected", "cancelled", "proposed", "done", f"superseded by [[{successor}]]"])
        return self._any([f"status:: {status}", f"Status: {status}", f"> **Superseded** by [[{successor}]]"])

    def _any(self, choices):
        return self.random.choice(choices)

    def _draft(self):
        return self._any(list(self.notes.values()))

    def _new_path(self):
        return f"{self._any(FOLDERS)}{self._any(NAMES)}.md"

    def _insert(self, draft, line):
        draft.lines.insert(self.random.randint(0, len(draft.lines)), line)


def apply(folder, changes):
    folder.write({path: text for path, text in changes.items() if text is not None})
    for path in (path for path, text in changes.items() if text is None):
        (folder.path / path).unlink()
