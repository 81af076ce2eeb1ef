"""Reports edge types that are not in the vocabulary."""

from collections.abc import Iterator

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.names import did_you_mean
from mindnet.model.note import EXPLICIT_DIALECTS
from mindnet.model.typo_index import TypoIndex
from mindnet.model.wording import quoted
from mindnet.rules.rule import Rule, changes_from
from mindnet.rules.rule_input import Subject, link_finding
from mindnet.rules.spans import Span, Spans


def _near_words(graph: Graph) -> TypoIndex:
    return TypoIndex(graph.vault.dictionary.vocabulary.words)


def _find(subject: Subject) -> Iterator[Finding]:
    words = subject.vault.dictionary.vocabulary.words
    last_lines: dict[tuple[str, str | None], int] = {}
    for resolved in subject.links:
        if not (name := resolved.type) or name in words or resolved.dialect == "record":
            continue
        # A misspelt head or key is one mistake, however many lines of links follow it.
        is_repeat = resolved.link.line - last_lines.get((name, resolved.dialect), -1) <= 1
        last_lines[name, resolved.dialect] = resolved.link.line
        near = subject.context.shared(_near_words).near(name)
        if not is_repeat and (near or resolved.dialect in EXPLICIT_DIALECTS):
            hint = did_you_mean(name, near or words) or " Add it to edge_vocabulary.md if you mean it."
            message = f"{quoted(resolved.spelled or name)} is not in the edge vocabulary.{hint}"
            yield link_finding("unknown_edge_type", subject, resolved, message, name)


def _type_word(spans: Spans, finding: Finding) -> Span:
    span = spans.of_place(finding.place)
    if link := spans.link_at(finding.place):
        resolved = spans.vault.links.resolve(finding.file, link)
        return spans.of_type(span, resolved.dialect, resolved.spelled) or span
    return span


RULES = (
    Rule(
        code="unknown_edge_type",
        scope="note",
        find=_find,
        span=_type_word,
        changes=changes_from("edge_types"),
        summary="An edge's type is not in the vocabulary.",
        details=(
            "Correct the type, or add it to the vocabulary. Until then the edge has no inverse, and fits no template "
            "unless a role lists it. A property or inline field is reported only if its key is one typo away from a "
            "type or alias of five letters or more. Edge callouts and `rel:` links always are."
        ),
        failing={"Flood.md": "casued_by:: [[Storm]]", "Storm.md": "Three days of rain."},
        passing={"Flood.md": "caused_by:: [[Storm]]"},
    ),
)
