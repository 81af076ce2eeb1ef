"""Builds one `Dictionary` from the four files, using the built-in file in place of one that is empty."""

from mindnet.dictionary.file_names import FoundFiles
from mindnet.dictionary.roles import read_roles, reason_lists
from mindnet.dictionary.schema import read_schema
from mindnet.dictionary.templates import TemplatesReader
from mindnet.dictionary.vocabulary import read_vocabulary, with_required_types
from mindnet.model.dictionary import Dictionary, Role, Vocabulary
from mindnet.text.yaml_config_values import ConfigProblems, YamlReader


def assemble(files: FoundFiles) -> Dictionary:
    problems = ConfigProblems()
    problems.notices += files.notices
    chosen, builtin = dict(files.chosen), files.builtin

    def name(kind: str) -> str:
        return chosen[kind].name

    def use_builtin(kind: str, lacking: str) -> None:
        problems.notices.append(f"{name(kind)} holds no {lacking}, so the built-in {kind} file is used.")
        chosen[kind] = builtin[kind]

    builtin_words = read_vocabulary(builtin["vocabulary"].text, "builtin", problems)
    vocabulary = read_vocabulary(chosen["vocabulary"].text, name("vocabulary"), problems)
    if not vocabulary.words:
        use_builtin("vocabulary", "table of edge types (a column headed Canonical or Type)")
        vocabulary = builtin_words
    vocabulary = with_required_types(vocabulary, builtin_words)

    builtin_reader, roles_reader = YamlReader("builtin", problems), YamlReader(name("roles"), problems)
    builtin_roles = read_roles(builtin["roles"].text, builtin_reader, vocabulary, builtin_words)
    own_roles = read_roles(chosen["roles"].text, roles_reader, vocabulary, builtin_words)
    roles = own_roles.roles or builtin_roles.roles
    if not (own_roles.roles or own_roles.reasons or problems.errors):
        use_builtin("roles", 'roles (under the key "roles")')

    # A built-in template, or an edited copy of one, may use built-in roles that the user's file lacks.
    all_roles = builtin_roles.roles | roles
    builtin_templates = TemplatesReader(builtin_reader, vocabulary, lambda _: all_roles).read(builtin["templates"].text)
    builtin_names = {template.name for template in builtin_templates.templates or ()}
    reader = TemplatesReader(
        YamlReader(name("templates"), problems), vocabulary, lambda name: all_roles if name in builtin_names else roles
    )
    own = reader.read(chosen["templates"].text)
    used = builtin_templates if own.templates is None else own
    problems.raise_errors()
    roles = {key: role for key, role in builtin_roles.roles.items() if key in used.used_roles} | roles

    schema = read_schema(chosen["schema"].text, vocabulary)
    if not schema and chosen["schema"].text.strip():
        problems.notices.append(f'{name("schema")} holds no table under a "Source:" heading, so it prohibits nothing.')
    return Dictionary(
        vocabulary=vocabulary,
        roles=roles,
        opposed=(builtin_roles.opposed if own_roles.opposed is None else own_roles.opposed) or (),
        acyclic=_acyclic_groups(vocabulary, builtin_roles.acyclic if own_roles.acyclic is None else own_roles.acyclic),
        backward=_backward_types(vocabulary, roles),
        templates=used.templates or (),
        profiles=own.profiles,
        default_required_links=own.required_links,
        schema=schema,
        sources={kind: file.source for kind, file in chosen.items()},
        notices=tuple(dict.fromkeys(problems.notices)),
        ignored_keys=tuple(problems.ignored_keys),
        reasons=reason_lists(builtin_roles.reasons | own_roles.reasons, vocabulary, builtin_words),
    )


def _acyclic_groups(vocabulary: Vocabulary, edge_types: tuple[str, ...] | None) -> tuple[frozenset[str], ...]:
    """Splits the edge types that must not form a cycle into part-of types and all others.

    They are checked separately, because a whole may consist of a part that supports it.
    """
    acyclic = vocabulary.with_inverses(edge_types or ())
    hierarchy = vocabulary.with_inverses((vocabulary.canonical("part_of"), vocabulary.canonical("consists_of")))
    return acyclic - hierarchy, acyclic & hierarchy


def _backward_types(vocabulary: Vocabulary, roles: dict[str, Role]) -> dict[str, str]:
    """Maps the backward edge type of each inverse pair to the forward one.

    The forward type is the one that a role lists, or else the one that comes first in the vocabulary.
    """
    listed = {name for role in roles.values() for name in role.edge_types}
    rank = {name: (name not in listed, position) for position, name in enumerate(vocabulary.inverses)}
    return {
        name: inverse
        for name, inverse in vocabulary.inverses.items()
        if inverse and vocabulary.inverse(inverse) == name and rank[inverse] < rank[name]
    }
