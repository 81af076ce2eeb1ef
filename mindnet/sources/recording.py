"""A source that notes its answers, so that whatever was made from them can be known to be still right."""

from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

from mindnet.sources.source import Listing, Source, content_id
from mindnet.text.decoding import Unreadable

T = TypeVar("T")


class Recording:
    def __init__(self, source: Source) -> None:
        self._source = source
        # By the kind of question and its path.
        self.answers: dict[tuple[str, str], object] = {}

    @property
    def root(self) -> Path:
        return self._source.root

    def listing(self, changed: Collection[str] | None = None) -> Listing:
        return self._source.listing(changed)

    def listing_in(self, folder: str, *, with_ignored: bool) -> Listing:
        return self._source.listing_in(folder, with_ignored=with_ignored)

    def read(self, path: str) -> bytes:
        try:
            data = self._source.read(path)
        except Unreadable as problem:
            self._noted("read", path, str(problem))
            raise
        self._noted("read", path, content_id(data))
        return data

    def is_file(self, path: str) -> bool:
        return self._noted("is_file", path, self._source.is_file(path))

    def is_folder(self, path: str) -> bool:
        return self._noted("is_folder", path, self._source.is_folder(path))

    def names_in(self, folder: str) -> list[str]:
        """Not noted, or every new note in the root would count: what is then done with a name is."""
        return self._source.names_in(folder)

    def file_of(self, path: str) -> Path:
        return self._source.file_of(path)

    def _noted(self, kind: str, path: str, answer: T) -> T:
        self.answers[kind, path] = answer
        return answer
