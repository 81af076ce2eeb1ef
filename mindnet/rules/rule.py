"""The `Rule` type, and the functions that several rules use for its fields."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.rules.rule_input import Subject
from mindnet.rules.spans import Span, Spans

if TYPE_CHECKING:
    from mindnet.edits.change import Change
    from mindnet.graph.change_detection import GraphChange
    from mindnet.rules.fixes.context import FixContext

    # It may yield None for a change that turned out not to be possible.
    ChangeBuilder: TypeAlias = Callable[[Finding, FixContext], Iterable[Change | None]]

# What a rule may read, and so which changes make the engine run it again on a note:
# note   the note, the files that its links name, and the notes that share one of its other names
# node   also the edges of its nodes, and the notes at their other ends
# A rule that reads more gives a function instead, which yields the further notes that a change can affect.
RuleScope: TypeAlias = Literal["note", "node"] | Callable[["ChangeContext"], Iterable[str]]
# gap     a slot or link that a chain lacks; `mindnet gaps` lists it
# reason  a fault in what a node rests on; `mindnet gaps` lists it first
# remark  something that a drawn chain shows anyway
Group: TypeAlias = Literal["gap", "reason", "remark"]
# Other places to look at, each with a label that says what is there.
Related: TypeAlias = Iterable[tuple[Span, str]]


class ChangeContext(NamedTuple):
    """What a rule's `scope` function is given: a change of files, and the graph after it."""

    graph: Graph
    change: "GraphChange"
    # Yields the path and the finding for each finding with this code before the change.
    earlier_findings: Callable[[str], Iterator[tuple[str, Finding]]]


def along_chains(context: ChangeContext) -> Iterator[str]:
    """Yields the notes whose chain matches may have changed. It is the `scope` of rules that read matches."""
    from mindnet.chains.affected_notes import notes_to_match_again

    return notes_to_match_again(context.graph, context.change)


def has_edges(subject: Subject) -> bool:
    return bool(subject.joined_nodes)


def is_record_or_log(subject: Subject) -> bool:
    return bool(subject.vault.record(subject.path) or subject.vault.logs.get(subject.path))


def span_of_node(spans: Spans, finding: Finding) -> Span:
    """Returns the span of the heading, type or title of the node at which the finding is reported."""
    return spans.of_line(*finding.place) if finding.line > 1 else spans.of_section(finding.file, 0)


def other_places(label: str) -> Callable[[Spans, Finding], Related]:
    """Returns a rule's `related` function that lists the other places of a finding, all with this label."""
    return lambda spans, found: ((spans.of_place(place), label) for place in found.related if place != found.place)


class Rule(NamedTuple):
    """One finding code: how to find it, when to check it again, how to fix it, and its documentation."""

    code: str
    scope: RuleScope
    # Several rules may share one function, which then runs once.
    find: Callable[[Subject], Iterable[Finding]]
    summary: str
    details: str
    # Sample vaults, as path to text. The tests run both; `passing` holds only the files that differ.
    failing: dict[str, str]
    passing: dict[str, str]
    severity: Literal["error", "warning", "info"] = "warning"
    command: str = "check"
    # Who should act on it, for programs that route findings.
    role: Literal["Author", "Reviewer", "Editor"] = "Editor"
    only_in: Literal["check", "inspect-chains"] | None = None
    group: Group | None = None
    # `find` runs only on the notes that meet this condition, such as `has_edges`. In most vaults, few do.
    only_if: Callable[[Subject], bool] | None = None
    # Builds the changes that would resolve a finding, the likeliest first. See `changes_from`.
    changes: "ChangeBuilder | None" = None
    # The other rules that must run whenever this one is selected.
    needs: tuple[str, ...] | Literal["all"] = ()
    # The text that an editor underlines, and the other places that it lists.
    span: Callable[[Spans, Finding], Span] = lambda spans, finding: spans.of_place(finding.place)
    related: Callable[[Spans, Finding], Related] = lambda _spans, _finding: ()
    # For a finding about a group, such as records with one number: the comparisons in which a subset of a known one is
    # not new.
    subgroup_known_to: tuple[Literal["since", "baseline"], ...] = ()
    # Whether `--since` reports it only in the notes that the change wrote.
    new_only_if_edited: bool = False
    # How many leading parts of `about` identify a finding after a rename, if not all do.
    stable_about: int | None = None


def changes_from(module: str) -> "ChangeBuilder":
    """Returns a fix module's `changes` function, imported on first call because that module loads the parser."""
    return lambda finding, context: import_module(f"mindnet.rules.fixes.{module}").changes(finding, context)
