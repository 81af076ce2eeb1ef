"""Parses `[!edge]` and `[!section]` callouts, and tracks which edge type applies inside each block quote."""

import re
from typing import NamedTuple

from mindnet.model.names import as_name, value_name
from mindnet.model.note import Fault
from mindnet.notes.blocks import TextBlock
from mindnet.notes.inline_scanner import HIDDEN, LINK

_HEAD = re.compile(rf"\[!([^\[\]|{LINK}{HIDDEN}]++)(?:\|[^\[\]]*+)?\][+-]?")
_TITLE_END = re.compile(rf"[:{LINK}]|!{LINK}|%%|<!--| \^")
_TYPE_END = re.compile(r"%%|<!--| \^")


class CalloutHead(NamedTuple):
    end: int
    section_types: tuple[str, ...] | None


class Callouts:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self._edge_types: dict[int, str | None] = {}

    def edge_type(self, block: TextBlock) -> str | None:
        """Returns the type of the innermost `[!edge]` callout around the block, as it is spelled."""
        for quote, _ in reversed(block.quotes):
            if spelled := self._edge_types.get(quote):
                return spelled
        return None

    def read_head(self, block: TextBlock, index: int, source: str, masked: str, start: int) -> CalloutHead | None:
        """Parses the `[!kind] title` at column `start` of line `index`, or returns None if there is none.

        It also records the quote's edge type, and any faults in the callout's syntax.
        """
        head = _HEAD.match(masked, start)
        if head is None or not masked[:start].rstrip().endswith(">"):
            return None
        quote, first_line = block.quotes[-1]
        kind = head[1].strip().lower()
        is_mindnet_callout = kind in ("edge", "section")
        if index != first_line and (is_mindnet_callout or self._edge_types.get(quote)):
            outer_quotes = source[:start].rstrip().removesuffix(">").rstrip()
            message = f"Obsidian shows this [!{kind}] as text: put a blank line above it."
            self._fault(index, start, message, (0, "", f"{outer_quotes}\n"))
        if is_mindnet_callout and source[head.end() : head.end() + 1].strip():
            self._fault(index, head.end(), f"Obsidian needs a space after [!{kind}].", (head.end(), "", " "))
        self._edge_types[quote] = None
        if kind == "edge":
            end = _TITLE_END.search(masked, head.end())
            spelled = source[head.end() : end.start() if end else None].strip()
            if as_name(spelled):
                self._edge_types[quote] = spelled
            else:
                self._fault(index, start, "This [!edge] names no type, so its links are plain.")
        if kind != "section":
            return CalloutHead(head.end(), None)
        title = _TYPE_END.split(source[head.end() :], maxsplit=1)[0]
        return CalloutHead(head.end(), tuple(name for part in title.split(",") if (name := value_name(part))))

    def _fault(self, index: int, column: int, message: str, remedy: tuple[int, str, str] | None = None) -> None:
        self.faults.append(Fault("malformed_callout", index + 1, column, message, remedy))
