"""A source that notes its answers, so that whatever was made from them can be known to be still right."""

from typing import TypeVar

from mindnet.sources.overlay import Overlay
from mindnet.sources.source import Source, content_id
from mindnet.text.decoding import Unreadable

T = TypeVar("T")


class Recording(Overlay):
    """An overlay without buffers, which passes each call on. `names_in` is not logged, or any new note would count."""

    def __init__(self, source: Source) -> None:
        super().__init__(source, {})
        # The result of each call, by the method's name and the path.
        self.answers: dict[tuple[str, str], object] = {}

    def read(self, path: str) -> bytes:
        try:
            data = super().read(path)
        except Unreadable as problem:
            self._log("read", path, str(problem))
            raise
        self._log("read", path, content_id(data))
        return data

    def is_file(self, path: str) -> bool:
        return self._log("is_file", path, super().is_file(path))

    def is_folder(self, path: str) -> bool:
        return self._log("is_folder", path, super().is_folder(path))

    def _log(self, kind: str, path: str, answer: T) -> T:
        self.answers[kind, path] = answer
        return answer
