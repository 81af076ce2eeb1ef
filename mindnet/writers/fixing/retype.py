"""The fix for a misspelt edge type."""

import re
from collections.abc import Iterator

from mindnet.model.graph import ResolvedLink
from mindnet.model.note import EXPLICIT_DIALECTS
from mindnet.model.wording import quoted
from mindnet.rules.suppression import Suppressor
from mindnet.text.edits import Edit
from mindnet.vault.links.suggestions import LinkSuggestions
from mindnet.vault.vault import Vault
from mindnet.writers.fixing.draft import Draft, Dropped, Fix

# What stands before and after the type in each dialect that can have an unknown one.
_CONTEXTS = {
    "callout": (r"(?i:\[!\s*edge)[^\]]*\][+-]?[\s*_`]*", ""),
    "rel": (r"(?i:\[\[\s*rel:)[\s*_`]*", ""),
    "field": (r"(?<![^\W_])", r"[\s*_`]*::"),
    "property": (r"(?<![^\W_])", r"""["']?\s*:(?!\S)"""),
}


def meant_type(vault: Vault, guesses: LinkSuggestions, resolved: ResolvedLink) -> str | None:
    name, words = resolved.type, vault.dictionary.vocabulary.words
    # The type of a record's "Depends on" is mindnet's word, so its author cannot have misspelt it.
    if resolved.dialect not in _CONTEXTS:
        return None
    # "caused" is as close to "caused_by" as to "causes", and those two point opposite ways.
    if name is None or name in words or f"{name}_by" in words:
        return None
    near = guesses.near_edge_types.near(name)
    # With another first letter, a key such as "pauses" or "clocks" is a word of its own.
    is_slip = near and (resolved.dialect in EXPLICIT_DIALECTS or near[0][0] == name[0])
    return near[0] if is_slip and len({words[word] for word in near}) == 1 else None


def retype_fixes(vault: Vault, guesses: LinkSuggestions, judge: Suppressor, draft: Draft) -> Iterator[Fix | Dropped]:
    for link in draft.note.links:
        resolved = vault.resolve(draft.path, link)
        meant = meant_type(vault, guesses, resolved)
        if not meant or not resolved.spelled or not judge.allows("unknown_edge_type", draft.path, link.line):
            continue
        spelled = resolved.spelled.strip("*_` ")
        before, after = _CONTEXTS[str(resolved.dialect)]
        pattern = re.compile(f"{before}({re.escape(spelled)}){after}")
        new = meant.replace("_", " ") if " " in spelled else meant
        description = f"correct {quoted(spelled)} to {quoted(new)}"
        on_own_line = resolved.dialect in ("rel", "field")
        for line in range(link.line, link.line - 1 if on_own_line else 0, -1):
            end = link.column + link.length * (resolved.dialect == "rel") if line == link.line else None
            if found := list(pattern.finditer(draft.lines[line - 1][:end])):
                yield Fix(Edit(line, found[-1].start(1), spelled, new), description)
                break
        else:
            yield Dropped(link.line, description, "the type is written in a form that cannot be edited safely")
