"""Reads the relations that a record's frontmatter lists as YAML mappings, as the tool `adrs` writes them.

links:
  - target: 1
    kind: supersededby
"""

from collections.abc import Callable, Iterator
from itertools import takewhile

from mindnet.records.model import RecordRelation, RecordWords
from mindnet.records.relation_targets import RelationLabel
from mindnet.records.relations import RelationParser
from mindnet.records.split_passages import Passage
from mindnet.records.tokens import Token, Tokens

_KIND, _TARGET = ("kind", "type"), ("target",)


def relations_in_mappings(
    properties: list[Passage], tokens_at: Callable[[int], Tokens], words: RecordWords
) -> Iterator[RecordRelation]:
    """Yields a relation for each `kind` and `target` pair. `tokens_at` returns the tokens of a property by index."""
    if not any("target" in passage.text for passage in properties):
        return
    phrases = {phrase.replace(" ", ""): phrase for phrase in words.relations.whole}
    for mapping in _mappings(properties, tokens_at):
        kind = _value_of(_KIND, mapping)
        if phrase := phrases.get("".join(token.text for token in kind if token.kind == "word")):
            is_partial = any(token.kind == "partly" for token in kind)
            label = RelationLabel(words.relations.whole[phrase], phrase, 0, is_partial)
            yield from RelationParser(_value_of(_TARGET, mapping), words).listed_targets(label)


def _mappings(properties: list[Passage], tokens_at: Callable[[int], Tokens]) -> list[Tokens]:
    """Returns the tokens of each YAML mapping (a list item or `{…}`) in the properties. A comma ends each line."""
    mappings: list[Tokens] = []
    for index, passage in enumerate(properties):
        if passage.kind == "item" or passage.indent == 0 or not mappings:
            mappings.append(Tokens())
        for token in (*tokens_at(index), Token("mark", ",", passage.line, 0)):
            if token.text == "{":
                mappings.append(Tokens())
            else:
                mappings[-1].append(token)
    return mappings


def _value_of(keys: tuple[str, ...], mapping: Tokens) -> Tokens:
    for position in range(len(mapping)):
        is_key = mapping.is_word(position, keys) and mapping.at(position - 1).kind == "mark"
        if is_key and mapping.is_mark(position + 1, ":"):
            return Tokens(takewhile(lambda token: token.text not in (",", "}"), mapping[position + 2 :]))
    return Tokens()
