"""Parses decision_records.yaml: the words for statuses, relations and headings. A vault's own file extends it."""

from mindnet.model.names import as_name
from mindnet.records.model import DEPENDS_ON, PARTS, STATUS, Grammar, Phrases, RecordWords, phrase_of
from mindnet.text.yaml_config_values import ConfigProblems, YamlReader
from mindnet.text.yaml_tree import YamlValue

_GRAMMAR = tuple(field.rstrip("_") for field in Grammar._fields)


def read_record_words(texts: dict[str, str], problems: ConfigProblems) -> RecordWords:
    """Merges the word lists in `texts`, which maps file names to YAML. A later file's meaning of a phrase wins."""
    # For each key of the file, its entries as written, each with its meaning.
    lists: dict[str, list[tuple[str, str]]] = {key: [] for key in RecordWords._fields}
    for file, text in texts.items():
        reader = YamlReader(file, problems)
        for key, value in reader.fields(reader.parse(text), "the file", RecordWords._fields).items():
            for meaning, entries in _groups(reader, key, value).items():
                lists[key] += [(entry, meaning) for entry in _entries(reader, entries, meaning)]
                if key in ("statuses", "relations"):
                    lists[key].append((meaning, meaning))
    problems.raise_errors()

    def listed(key: str, meaning: str | None = None) -> frozenset[str]:
        return frozenset(phrase_of(entry) for entry, found in lists[key] if meaning in (None, found))

    return RecordWords(
        names=_phrases(lists["names"]),
        headings=_phrases(lists["headings"]),
        everyday=listed("everyday"),
        stages=listed("stages"),
        statuses=_phrases(lists["statuses"]),
        relations=_phrases([*((entry, DEPENDS_ON) for entry, _ in lists["reliance"]), *lists["relations"]]),
        reliance=listed("reliance"),
        partly=_phrases(lists["partly"]),
        grammar=Grammar(*(listed("grammar", kind) for kind in _GRAMMAR)),
        placeholders=_phrases(lists["placeholders"]),
    )


def _groups(reader: YamlReader, key: str, value: YamlValue) -> dict[str, YamlValue]:
    if key in ("statuses", "relations"):
        return {as_name(name): entry.value for name, entry in reader.entries(value, key).items()}
    if key in ("headings", "grammar"):
        return reader.fields(value, key, (STATUS, *PARTS) if key == "headings" else _GRAMMAR)
    return {key: value}


def _entries(reader: YamlReader, value: YamlValue, what: str) -> list[str]:
    entries = []
    for item in reader.items(value):
        text = reader.text(item, f"each item of {what}")
        if text and phrase_of(text):
            entries.append(text)
        elif text:
            reader.wrong(item, f"each item of {what}", "one or more words")
    return entries


def _phrases(entries: list[tuple[str, str]]) -> Phrases:
    whole, starts, ends = {}, {}, {}
    for entry, meaning in entries:
        phrase = phrase_of(entry)
        if entry.endswith(" *"):
            starts[f"{phrase} "] = meaning
        elif entry.startswith("* "):
            ends[f" {phrase}"] = meaning
        else:
            whole[phrase] = meaning
    split = frozenset(phrase_of(entry) for entry, _ in entries if " * " in entry)
    return Phrases(whole, starts, ends, frozenset(phrase.partition(" ")[0] for phrase in whole), split)
