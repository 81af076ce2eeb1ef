"""Makes the note or the heading that a link names. Unlike `fix` it does so for a plain link too, being asked."""

from datetime import date

from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding, Place
from mindnet.model.graph import ResolvedLink
from mindnet.model.wording import quoted
from mindnet.rules.findings.missing_targets import MissingTargets
from mindnet.rules.spans import Spans
from mindnet.text.edits import Edit
from mindnet.vault.links.suggestions import wanted_name
from mindnet.writers.code_actions.offer import Offer, draft_of
from mindnet.writers.fixing.new_notes import CannotCreate, NewNotes, suggested_types
from mindnet.writers.fixing.structure import heading_fixes


def creation_offer(spans: Spans, finding: Finding, today: date) -> Offer | None:
    link = spans.link_at(Place(finding.file, finding.line, finding.column))
    resolved = spans.vault.resolve(finding.file, link) if link else None
    rules = MissingTargets(spans.graph)
    if not resolved or not resolved.is_missing or finding.code != rules.missing_code(resolved):
        return None
    if resolved.target:
        return _heading(spans, resolved, resolved.target)
    try:
        return None if rules.names_no_note(resolved) else _note(spans, resolved, today)
    except (CannotCreate, MindnetError):
        return None


def _note(spans: Spans, resolved: ResolvedLink, today: date) -> Offer:
    vault, new_notes = spans.vault, NewNotes(spans.vault, today)
    path = new_notes.path_for(wanted_name(vault, resolved), resolved.file)
    source = spans.graph.outline(resolved.file).owners[resolved.link.section]
    votes = suggested_types(vault.dictionary, source.types, resolved.type) if resolved.type else None
    node_type = votes.most_common(1)[0][0] if votes else None
    text = new_notes.text_for(path, node_type) + (f"\n## {heading}\n" if (heading := _new_heading(resolved)) else "")
    title = f"Create {path}" + (f" with the type {node_type}" if node_type else "")
    return Offer(title, path, (Edit(1, 0, "", text),), creates=True)


def _heading(spans: Spans, resolved: ResolvedLink, path: str) -> Offer | None:
    heading, draft = _new_heading(resolved), draft_of(spans.vault, path)
    if not heading or not draft:
        return None
    (fix,) = heading_fixes(draft, [heading])
    return None if draft.apply([fix]) else Offer(f"Add the heading {quoted(heading)} to {path}", path, (fix.edit,))


def _new_heading(resolved: ResolvedLink) -> str | None:
    """Only the author knows where a block or a nested heading belongs."""
    subpath = resolved.link.subpath
    return None if subpath.startswith("^") or "#" in subpath else subpath
