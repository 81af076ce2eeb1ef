"""Reports chain searches that ran out of steps."""

from collections.abc import Iterator

from mindnet.model.finding import Finding
from mindnet.rules.rule import Rule, along_chains, span_of_node
from mindnet.rules.rule_input import Subject


def _find(subject: Subject) -> Iterator[Finding]:
    for node, match in subject.matches.best:
        if not match.exhaustive:
            name = match.template.name
            message = f"The search for {name} was cut short, so a better match may exist. Give its slots node types."
            yield Finding("search_limit", node.file, node.line, 0, message, (name, node.id), template=name)


RULES = (
    Rule(
        code="search_limit",
        scope=along_chains,
        find=_find,
        span=span_of_node,
        summary="The search ran out of steps, so a better match may exist.",
        details=(
            "The match shown is still valid. This happens when many slots accept any node and the notes are densely "
            "linked. Give the slots node types, or use fewer."
        ),
        command="inspect-chains Hub.md --section 1",
        failing={
            "dictionary/chain_templates.yaml": "templates:\n  - name: loose\n    slots: [a, b, c, d, e, f, g, h, i, j]",
            "Hub.md": (
                "related to:: [[#1]] [[#2]] [[#3]] [[#4]] [[#5]] [[#6]] [[#7]] [[#8]] [[#9]]\n"
                "## 1\n"
                "## 2\n"
                "## 3\n"
                "## 4\n"
                "## 5\n"
                "## 6\n"
                "## 7\n"
                "## 8\n"
                "## 9"
            ),
            ".mindnet.yaml": "nodeTypes:\n  step: {headings: {any: [1, 2, 3, 4, 5, 6, 7, 8, 9]}}",
        },
        passing={"dictionary/chain_templates.yaml": "templates:\n  - name: loose\n    slots: [a, b, c]"},
    ),
)
