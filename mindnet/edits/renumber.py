"""Updates a moved record's number and file name where they are plain text: in its title, relations and citations."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from mindnet.analysis.citations import Citations
from mindnet.edits.links_after_move import Replacement, link_span
from mindnet.edits.next_record_name import branches_of, series_in
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.record_templates import Sample, Samples
from mindnet.graph.graph import Graph
from mindnet.model.note import is_note, without_suffix
from mindnet.model.wording import either
from mindnet.records.file_names import naming_path, padded_like, record_name, title_after_number
from mindnet.sources.unsaved_buffers import Overlay
from mindnet.text.decoding import Unreadable
from mindnet.vault.notes import text_or_empty
from mindnet.vault.records.recognize_records import home_of
from mindnet.vault.records.record_collection import Record
from mindnet.vault.records.resolve_citations import CitationResolver
from mindnet.vault.state import VaultState

_LAST_DIGITS = re.compile(r"\d++(?=\D*+$)")


class RecordReferenceRewriter:
    """Rewrites the plain-text mentions of a record that is moved or renumbered, and reports those that it cannot."""

    def __init__(self, vault: VaultState, record: Record, new: str) -> None:
        self._vault, self._record, self._old, self._new = vault, record, record.path, new
        self._names = [posixpath.basename(naming_path(path)) for path in (record.path, new)]
        was, now = record.name, record_name(new)
        is_renumbered = was and now and None not in (was.number, now.number) and was.number != now.number
        # Empty if the number stays.
        self.digits = now.digits if now and is_renumbered else ""
        namesakes = (other for collection in vault.records.collections if was for other in collection.numbered(was))
        self._sharing = [other.path for other in namesakes if other.path not in (self._old, new)]

    def replacements(self, draft: Draft) -> Iterator[Replacement]:
        """Yields the replacements of the record's old number or name in one note, where they are unambiguous."""
        if draft.path == self._old and self.digits:
            yield from self._in_own_head(draft)
        yield from self._in_relations(draft)
        for start, end in self._mentions(draft):
            if new := self._rewritten(draft.text[start:end]):
                yield Replacement(start, end, new)

    @cached_property
    def notes_that_may_name_it(self) -> set[str]:
        citing = self._citations.notes_that_may_cite([Graph(self._alone).node(self._old)])
        records = self._record.collection.records if self._sharing else []
        unclear = (one.path for one in records if not all(is_clear for *_, is_clear in self._relations(one.path)))
        return citing.union(self._sharing, self._vault.records.referrers_of(self._old), unclear)

    def notices(self, replaced: dict[str, list[Replacement]], drafts: list[Draft]) -> Iterator[str]:
        """Yields a notice that lists the places in notes and code that still have the old number or path."""
        places: set[tuple[str, int]] = set()
        for draft in drafts:
            spans = [*self._mentions(draft), *((at, at + 1) for at in self._unclear_offsets(draft))]
            done = _covered(draft, (one[:2] for one in replaced.get(draft.path, ())))
            for start, end in spans:
                if not any(done[start:end]) and self._is_outdated(draft.text[start:end]):
                    places.add((self._new if draft.path == self._old else draft.path, draft.position(start)[0]))
        places.update(self._places_in_code())
        if places:
            yield self._left_alone(", ".join(f"{path}:{line}" for path, line in sorted(places)))

    def _places_in_code(self) -> Iterator[tuple[str, int]]:
        citations = self._citations
        only = citations.filter_for([Graph(self._alone).node(self._old)])
        for path in set(citations.code_paths).difference(self._sharing) if only else ():
            with suppress(Unreadable):
                data = citations.code.read(path)
                for cited in citations.in_bytes(path, data, only):
                    line = text_or_empty(data).split("\n")[cited.line - 1]
                    if cited.node.file == self._old and self._is_outdated(line[cited.column :][: cited.length]):
                        yield path, cited.line

    def _left_alone(self, places: str) -> str:
        if self._sharing and self.digits and self._record.name:
            others = either(self._sharing, "and")
            return f"The number {self._record.name.digits} was shared with {others}. Check which is meant at: {places}"
        if self.digits and self._former_holders:
            return f"{either(self._former_holders, 'and')} once had the number too. Check which is meant at: {places}"
        return f"These places are not links, and still name {self._old}: {places}"

    def _is_outdated(self, mention: str) -> bool:
        old, new = self._names
        has_old_folder = "/" in mention and home_of(self._old) != home_of(self._new)
        return bool(self.digits) or has_old_folder or (old != new and old in mention)

    @cached_property
    def _former_holders(self) -> list[str]:
        """The file names of vanished records that had the same number, known from git's history or broken links."""
        vault, folder = self._vault, self._record.collection.folder
        paths = branches.former_paths_in(folder) if (branches := branches_of(vault)) else set()
        links = (link for path in self.notes_that_may_name_it for link in vault.links.outgoing(path))
        paths = set(filter(is_note, paths))
        paths.update(found.link.path for found in links if found.target is None)
        names = {path: record_name(path) for path in paths if title_after_number(path) != title_after_number(self._old)}
        return sorted({posixpath.basename(path) for path, name in names.items() if name == self._record.name})

    @cached_property
    def _alone(self) -> VaultState:
        """The vault with the other records of the same number hidden, so that the number resolves to this one."""
        vault = self._vault
        if not self._sharing:
            return vault
        alone = vault.next_state(Overlay(vault.source, {}, hidden=self._sharing), vault.setup)
        return alone if alone.record(self._old) else vault

    @cached_property
    def _citations(self) -> Citations:
        return Citations(Graph(self._alone))

    @cached_property
    def _cited_names(self) -> CitationResolver:
        return CitationResolver(self._alone)

    def _mentions(self, draft: Draft) -> Iterator[tuple[int, int]]:
        """Yields the start and end of each number or path outside a link that may name the record."""
        if draft.path in self._sharing:
            # In another record with the same number, that number usually means that record itself.
            return
        links = _covered(draft, (link_span(draft, link) for link in draft.note.links))
        digits = str(self._record.name.number or "") if self._record.name else ""
        for number, line in enumerate(draft.lines, 1):
            for start, end, target in self._cited_names.in_line(line, draft.path) if digits in line else ():
                offset = draft.offset(number, start)
                if target == (self._old, 0) and not links[offset]:
                    yield offset, offset + end - start

    def _rewritten(self, mention: str) -> str | None:
        """Returns a mention with the new name or number, or None if it is unclear or need not change."""
        old, new = self._names
        if "://" in mention:
            # The address may be that of an earlier commit.
            return None
        if old in mention and (title_after_number(self._old) or not self._sharing):
            if home_of(self._old) == home_of(self._new) or "/" not in mention:
                return mention.replace(old, new)
            return mention.replace(self._old, self._new) if mention.rstrip(".") == self._old else None
        if self._sharing or not self.digits or self._former_holders or without_suffix(mention) != mention:
            return None
        return re.sub(r"\d+", lambda found: self._padded(found[0]), mention, count=1)

    def _padded(self, like: str) -> str:
        return padded_like(like, int(self.digits))

    def _in_own_head(self, draft: Draft) -> Iterator[Replacement]:
        sample = Sample(self._old, draft.text, self._vault.setup.records.words())
        others = Samples(self._vault, series_in(self._record.collection, home_of(self._old))).recent
        places = [
            (field.line, field.column, field.value) for field in sample.fields if sample.holds_number(field, others)
        ]
        aliases = (field for field in sample.fields if field.label == "aliases")
        places += [(at, 0, draft.lines[at - 1]) for one in aliases for at in range(one.line + 1, one.last_line + 1)]
        if sample.heading:
            places.append((sample.heading.line, 0, draft.lines[sample.heading.line - 1]))
        for line, column, text in places:
            if found := sample.number_in(text):
                start = draft.offset(line, column)
                yield Replacement(start + found.start(1), start + found.end(1), self._padded(found[1]))

    def _relations(self, path: str) -> Iterator[tuple[int, int, str, bool]]:
        """Yields the relations of the record at `path` that may name the moved record without a link.

        Each is its line, its column, its text, and whether it can mean no other record.
        """
        record = self._vault.record(path)
        for target in (relation.target for relation in record.parsed.relations) if record else ():
            named = [one.path for one in self._record.collection.find(target, path)]
            is_near = record and record.collection is self._record.collection
            if is_near and not (target.link or target.is_on_the_web or target.repository) and self._old in named:
                yield target.line, target.column, target.written, len(named) == 1

    def _in_relations(self, draft: Draft) -> Iterator[Replacement]:
        for line, column, written, is_clear in self._relations(draft.path):
            start, (old, new) = draft.offset(line, column), self._names
            text = draft.text[start : start + len(written)]
            if is_clear and (at := text.find(old)) >= 0:
                yield Replacement(start + at, start + at + len(old), new)
            elif is_clear and self.digits and (found := _LAST_DIGITS.search(text)):
                yield Replacement(start + found.start(), start + found.end(), self._padded(found[0]))

    def _unclear_offsets(self, draft: Draft) -> list[int]:
        return [draft.offset(line, column) for line, column, _, is_clear in self._relations(draft.path) if not is_clear]


def _covered(draft: Draft, spans: Iterable[tuple[int, int]]) -> bytearray:
    """Returns a flag for each character of the note, which is set inside these spans."""
    flags = bytearray(len(draft.text))
    for start, end in spans:
        flags[start:end] = b"\1" * (end - start)
    return flags
