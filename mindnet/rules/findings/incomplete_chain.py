"""Reports nodes that lack a chain which a template's `required_for` demands of their type."""

from collections.abc import Iterator

from mindnet.chains.gap_wording import what_it_lacks
from mindnet.model.finding import Finding
from mindnet.model.wording import quoted
from mindnet.rules.rule import Rule, along_chains, span_of_node
from mindnet.rules.rule_input import Subject


def _find(subject: Subject) -> Iterator[Finding]:
    for node, match in subject.matches.best:
        template = match.template
        required = [name for name in node.types if name in template.required_for]
        if required and not match.is_whole and not node.inactive:
            lacks = what_it_lacks(match)
            message = f"Every {required[0]} needs a whole {template.name}, and {quoted(node.label)} lacks {lacks}."
            about = (template.name, node.id)
            yield Finding("incomplete_chain", node.file, node.line, 0, message, about, template=template.name)


RULES = (
    Rule(
        code="incomplete_chain",
        severity="error",
        scope=along_chains,
        find=_find,
        role="Author",
        span=span_of_node,
        summary="A node lacks a chain that its type must have.",
        details=(
            "A template with `required_for` needs a whole match for every node of those types, whatever the profile "
            "or `about` says. So deleting edges cannot hide this finding. Excused slots are not required, and notes "
            "with an inactive status are exempt."
        ),
        failing={
            "dictionary/chain_templates.yaml": (
                "templates:\n"
                "  - name: reasoned\n"
                "    required_for: [decision]\n"
                "    slots:\n"
                "      - {id: reason, allowed_node_types: [insight]}\n"
                "      - {id: decision, allowed_node_types: [decision]}\n"
                "    links: [{from: reason, to: decision, allowed_edge_roles: [causal]}]"
            ),
            "Move the boxes.md": "type:: decision",
        },
        passing={"Cellars get wet.md": "type:: insight\nleads to:: [[Move the boxes]]"},
    ),
)
