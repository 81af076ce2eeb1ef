"""Parses edge_vocabulary.md: the edge types with their aliases and inverses."""

from mindnet.dictionary.markdown_tables import table_rows
from mindnet.model.dictionary import Vocabulary
from mindnet.text.yaml_config_values import ConfigProblems

# The words that identify each column.
# The first match wins, since "Inverse type" and "Aliases of the type" hold "typ" too.
_HEADERS = {
    "inverse": ("invers", "gegen"),
    "aliases": ("alias", "synonym"),
    "description": ("description", "beschreibung"),
    "unused": ("note_typ", "node_typ", "typical", "typisch"),
    "type": ("canonical", "kanonisch", "typ"),
}
_REQUIRED_TYPES = ("supersedes", "superseded_by", "amends", "amended_by")


def read_vocabulary(text: str, file: str, problems: ConfigProblems) -> Vocabulary:
    rows = [(row, names[0]) for row in table_rows(text, _HEADERS, "type") if (names := row.names("type"))]
    words = {name: name for _, name in rows}
    for row, name in rows:
        for alias in [*row.names("type")[1:], *row.names("aliases")]:
            if words.setdefault(alias, name) != name:
                problems.notices.append(
                    f'{file}:{row.line}: "{alias}" already means {words[alias]}, so it is no alias of {name}.'
                )
    described = {name: (row.line, row.cells.get("description", "").strip("-–— ")) for row, name in reversed(rows)}
    inverses: dict[str, str | None] = {}
    for row, name in rows:
        inverses.setdefault(name, None)
        for spelled in row.names("inverse")[:1]:
            inverse = words.setdefault(spelled, spelled)
            for one, other in ((name, inverse), (inverse, name)):
                if inverses.get(one) not in (None, other):
                    problems.notices.append(
                        f"{file}:{row.line}: the inverse of {one} is already {inverses[one]}, not {other}."
                    )
                inverses[one] = inverses.get(one) or other
    return Vocabulary(words, inverses, described)


def own_type(name: str, own: Vocabulary, builtin: Vocabulary) -> str | None:
    """Returns the vault's canonical name for a built-in edge type.

    Returns None if the vault's vocabulary lacks the word, or makes it an alias of a different built-in type.
    """
    found = own.words.get(name)
    return found if found and builtin.words.get(found, name) == name else None


def with_required_types(own: Vocabulary, builtin: Vocabulary) -> Vocabulary:
    """Returns the vocabulary plus any missing edge types for superseding and amending. No word changes its meaning."""
    both = own._replace(words=dict(own.words), inverses=dict(own.inverses))
    for name in _REQUIRED_TYPES:
        if name in both.words:
            continue
        partner = own_type(builtin.inverse(name) or name, both, builtin)
        known_as = both.inverse(partner) if partner else None
        if not known_as:
            both.inverses[name] = partner
            if partner:
                both.inverses[partner] = name
        for word, meaning in builtin.words.items():
            if meaning == name:
                both.words.setdefault(word, known_as or name)
    return both
