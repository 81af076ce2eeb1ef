"""Which section a link's `#Heading` or `#^block` means."""

import re
from bisect import bisect_right
from functools import lru_cache

from mindnet.model.names import fold
from mindnet.model.note import Note

_PUNCTUATION = re.compile(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]""")


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    return " ".join(_PUNCTUATION.sub(" ", fold(text)).split())


class Anchors:
    def __init__(self, note: Note) -> None:
        self._note = note
        self._sections: dict[str, list[int]] = {}
        for number, section in enumerate(note.sections[1:], 1):
            for text in {section.heading, f"{section.heading} {section.block_id}"}:
                self._sections.setdefault(heading_key(text), []).append(number)

    def find(self, subpath: str) -> int | None:
        parts = [part.strip() for part in subpath.split("#") if part.strip()]
        if parts and parts[-1].startswith("^"):
            return self._note.blocks.get(parts[-1][1:].lower())
        found, sections = 0, self._note.sections
        for part in parts:
            named = self._sections.get(heading_key(part), [])
            later = named[bisect_right(named, found) :]
            found = next((number for number in later if sections[number].level > sections[found].level), 0)
            if not found:
                return None
        return found
