"""Finds the section of a note that a link's `#Heading` or `#^block` refers to."""

import unicodedata
from bisect import bisect_right
from functools import cached_property, lru_cache

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import as_name, fold
from mindnet.model.note import Note

_PUNCTUATION = lazy_pattern(r"""[!"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]""")
_LINES = lazy_pattern(r"L(\d{1,9})(?:C\d+)?(?:-L\d+(?:C\d+)?)?")

_ATTRIBUTES = lazy_pattern(r"\{[^{}]*+\}$")
# How the Excalidraw plugin names a part of a drawing. The ids are in its data, which is usually compressed.
_PART_OF_A_DRAWING = lazy_pattern(r"\^|(?:group|area|frame|clippedframe)=|taskbone")


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    """Normalises a heading as Obsidian does to compare it with a link: without case or punctuation."""
    return " ".join(_PUNCTUATION.sub(" ", fold(text)).split())


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", fold(text))))


class Anchors:
    """Looks up the sections of one note by heading, block id or URL fragment."""

    def __init__(self, note: Note) -> None:
        self._note = note
        self._sections: dict[str, list[int]] = {}
        for number, section in enumerate(note.sections[1:], 1):
            for text in {section.heading, f"{section.heading} {section.block_id}".rstrip()}:
                self._sections.setdefault(heading_key(text), []).append(number)

    @cached_property
    def slugs(self) -> dict[str, int]:
        """Maps the slug of each heading to its section's number, in document order."""
        from mindnet.notes.heading_slugs import slugs_of

        others = [(anchor.line, anchor.text, anchor.section) for anchor in self._note.anchors if anchor.is_heading]
        respelled = {line for line, _, _ in others}
        own = [(section.line, section.heading, number) for number, section in enumerate(self._note.sections) if number]
        headings = sorted([*others, *(found for found in own if found[0] not in respelled)], key=lambda found: found[0])
        return dict(zip(slugs_of(text for _, text, _ in headings), (number for _, _, number in headings), strict=True))

    @cached_property
    def _fragments(self) -> dict[str, int]:
        names = {fold(anchor.text): anchor.section for anchor in self._note.anchors[::-1] if not anchor.is_heading}
        return {"top": 0, "readme": 0} | names | self.slugs

    def find_fragment(self, fragment: str) -> int | None:
        """Returns the number of the section that a URL fragment leads to on GitHub."""
        name = fold(fragment)
        # GitHub puts this before every id, and finds the id with or without it.
        found = self._fragments.get(name, self._fragments.get(name.removeprefix("user-content-")))
        if found is None and (lines := _LINES.fullmatch(fragment)):
            return self._note.section_at(int(lines[1]))
        return found

    @cached_property
    def _loose_fragments(self) -> dict[str, int]:
        from mindnet.notes.heading_slugs import slugs_of

        headings = (_ATTRIBUTES.sub("", section.heading).rstrip() for section in self._note.sections[1:])
        plain = [(slug, number) for number, slug in enumerate(slugs_of(headings), 1)]
        return {_letters_and_digits(name): number for name, number in reversed([*self._fragments.items(), *plain])}

    def find_loosely(self, fragment: str) -> int | None:
        """Returns the number of the section whose slug matches the fragment in its letters and digits alone.

        Site generators differ in how they treat the other characters of a heading.
        """
        return self._loose_fragments.get(_letters_and_digits(fragment))

    def may_be_drawn(self, subpath: str) -> bool:
        """Whether the note is an Excalidraw drawing, and the subpath may name a shape in it."""
        is_drawing = as_name("excalidraw-plugin") in self._note.properties
        return is_drawing and _PART_OF_A_DRAWING.match(subpath) is not None

    def find(self, subpath: str) -> int | None:
        """Returns the number of the section that `Heading`, `Heading#Subheading` or `^block` leads to in Obsidian."""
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
