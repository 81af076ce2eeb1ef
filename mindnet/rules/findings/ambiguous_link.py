"""Reports links whose name fits several notes equally well."""

from collections.abc import Iterator

from mindnet.model.finding import Finding
from mindnet.model.wording import quoted, some
from mindnet.rules.rule import Related, Rule
from mindnet.rules.rule_input import Subject, link_finding
from mindnet.rules.spans import Spans


def _find(subject: Subject) -> Iterator[Finding]:
    for resolved in subject.links:
        if resolved.target and resolved.rivals:
            name, rivals = resolved.link.path, some(resolved.rivals, 3)
            message = f"{quoted(name)} leads to {resolved.target}, but could as well mean {rivals}. Add its folder."
            yield link_finding("ambiguous_link", subject, resolved, message, name)


def _related(spans: Spans, finding: Finding) -> Related:
    if link := spans.link_at(finding.place):
        resolved = spans.vault.links.resolve(finding.file, link)
        for path in filter(spans.vault.has_note, (resolved.target or "", *resolved.rivals)):
            yield spans.of_section(path, 0), "It leads here" if path == resolved.target else "It could mean this"


RULES = (
    Rule(
        code="ambiguous_link",
        scope="note",
        find=_find,
        related=_related,
        summary="A link could mean several notes.",
        details=(
            "Several notes have this name, and neither the linking note's folder nor the length of their paths "
            "decides between them. mindnet takes the first by name, but Obsidian may take another. Add the folder to "
            "the link."
        ),
        failing={"Flood.md": "See the [[Plan]].", "Home/Plan.md": "Sandbags.", "Work/Plan.md": "Backups."},
        passing={"Flood.md": "See the [[Home/Plan]]."},
    ),
)
