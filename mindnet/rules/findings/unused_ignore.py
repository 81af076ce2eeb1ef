"""Reports ignore comments that silence nothing."""

import re
from collections.abc import Iterator

from mindnet.model.finding import Finding
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted
from mindnet.rules.rule import Rule, along_chains, changes_from
from mindnet.rules.rule_input import Subject
from mindnet.rules.spans import Span, Spans, span_in_line


def _find(subject: Subject) -> Iterator[Finding]:
    """Yields a finding for every ignore. The engine then drops those whose ignore was used by any note's findings."""
    rules = subject.context.rules
    for ignore in subject.note.ignores:
        if rule := rules.get(ignore.code):
            if ignore.code == "unused_ignore" or rule.only_in == "inspect-chains":
                continue
            if rule.group == "gap" and _has_unasked(subject, ignore.code):
                continue
            message = f"This ignore of {ignore.code} silences nothing. Remove it."
        elif ignore.code:
            message = f"No finding has the code {quoted(ignore.code)}.{did_you_mean(ignore.code, rules)}"
        else:
            message = "This ignore names no code."
        about = (subject.path, ignore.code)
        yield Finding("unused_ignore", subject.path, ignore.line, 0, message, about, ignored_code=ignore.code)


def _has_unasked(subject: Subject, code: str) -> bool:
    """Whether the note has a gap with this code, even one that only `gaps --all` lists.

    An ignore of such a gap counts as used.
    """
    matches = (match for _, match in subject.matches.best if match.template.about)
    if code == "missing_slot":
        return any(None in match.nodes for match in matches)
    return any(match.links_required and match.open_links() for match in matches)


def _code_word(spans: Spans, finding: Finding) -> Span:
    from mindnet.notes.ignore_comments import BEFORE_IGNORED_CODES

    text = spans.line(finding.file, finding.line)
    start = BEFORE_IGNORED_CODES.search(text)
    for word in re.compile(r"[\w-]+").finditer(text, start.end() if start else 0):
        if as_name(word[0]) == finding.ignored_code:
            return span_in_line(finding.file, finding.line, *word.span())
    return spans.of_line(finding.file, finding.line)


RULES = (
    Rule(
        code="unused_ignore",
        scope=along_chains,
        find=_find,
        only_in="check",
        needs="all",
        span=_code_word,
        changes=changes_from("ignores"),
        summary="An ignore silences nothing.",
        details=(
            "Its finding is gone, or its code is misspelt. Remove or correct it. An ignore of a gap counts as used "
            "even if that gap is withheld or not asked."
        ),
        failing={
            "Flood.md": ("%% mindnet: ignore broken_link because I will write it %%\nAfter the [[Storm]]."),
            "Storm.md": "Three days of rain.",
        },
        passing={"Flood.md": "After the [[Storm]]."},
    ),
)
