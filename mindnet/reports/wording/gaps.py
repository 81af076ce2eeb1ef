"""The sentences of the `gaps` worklist, which the text and Markdown reports share."""

from mindnet.chains.gap_wording import by_way_of
from mindnet.dictionary.profile_selection import Profile
from mindnet.model.finding import Repair
from mindnet.model.graph import Node
from mindnet.model.wording import counted, quoted, some, with_article
from mindnet.queries.gaps import WorkItem, Worklist
from mindnet.queries.untyped_vault_hints import NothingChecked
from mindnet.reports.wording.finding_groups import why_withheld
from mindnet.text.yaml_edit import yaml_text

ALREADY_PASTED = "A line to paste further up closes this too."
NONE_PASSES = "Nothing was checked: no note passes the filter."
UNWRITTEN = "Not written yet, and linked most"


def worklist_summary(worklist: Worklist) -> str:
    silenced = f" {worklist.silenced:,} silenced by ignores or settings." if worklist.silenced else ""
    if unchecked := worklist.unchecked:
        return NONE_PASSES if worklist.where and not unchecked.notes else _nothing_checked(unchecked)
    if not worklist.total:
        return f"No gaps.{silenced}"
    is_cut = len(worklist.items) < worklist.total
    rest = f" The first {len(worklist.items):,} are listed; --limit 0 lists all." if is_cut else ""
    reported = f", of which {worklist.basis.profile.name} reports {worklist.reported:,}"
    share = reported if worklist.reported < worklist.total else ""
    return f"{counted(worklist.total, 'thing')} to write{share}.{silenced}{rest}"


def _nothing_checked(unchecked: NothingChecked) -> str:
    if not unchecked.notes:
        return "Nothing was checked: there is no note to look at."
    if not unchecked.wanted:
        return "Nothing was checked: there is no template."
    notes = "the one note has no" if unchecked.notes == 1 else f"none of the {unchecked.notes:,} notes has a"
    return f"Nothing was checked: {notes} type that a template asks about ({some(unchecked.wanted, 8)})."


def first_steps(unchecked: NothingChecked) -> list[tuple[str, list[str]]]:
    """Returns the first steps for a vault in which nothing could be checked, as (advice, lines to paste) pairs."""
    if not (unchecked.notes and unchecked.wanted):
        return []
    kind = unchecked.wanted[0]
    frontmatter = ["---", f"type: {yaml_text(kind)}", "---"]
    steps = [(f"Take a note that holds {with_article(kind)}, and put this at its top:", frontmatter)]
    if kind == "decision":
        steps.append(("Say in it what it rests on:", ["based_on:: [[Another note]]"]))
    return [*steps, ("Or see which of your folders, tags and properties could serve as types:", ["mindnet doctor"])]


def effect_of(item: WorkItem) -> str:
    if item.node:
        return item.gaps[0].code
    effects = [f"completes {counted(item.completes, 'chain')}"] if item.completes else []
    effects += [f"advances {counted(item.chains - item.completes, 'chain')}"] if item.chains > item.completes else []
    return f"{' and '.join(effects).capitalize()} ({', '.join(item.templates)}{by_way_of(item.via)})"


def status_of(item: WorkItem, profile: Profile) -> str:
    return "reported" if item.is_reported else f"withheld: {why_withheld(item.gaps[0], profile)}"


class LinesToPaste:
    """Picks the best repair for each item of a worklist, and skips it if an earlier repair links the same two nodes."""

    def __init__(self) -> None:
        self._joined: set[frozenset[Node | None]] = set()

    def for_item(self, item: WorkItem) -> list[Repair]:
        for best in item.repairs[:1]:
            if (ends := frozenset((best.edge.source, best.edge.target))) not in self._joined:
                self._joined.add(ends)
                return [best]
        return []


def question_of(item: WorkItem) -> str:
    gap = item.gaps[0].gap
    if item.node:
        # The item has just named the node, with which the message begins.
        message = item.gaps[0].message.removesuffix(item.gaps[0].sample if item.repairs else "")
        return f" It{message.partition(quoted(item.node.label))[2]}"
    return f" {gap.question}" if gap and gap.question else ""
