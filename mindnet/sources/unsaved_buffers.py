"""A source that shows an editor's unsaved buffers in place of the files of another source."""

from collections.abc import Collection

from mindnet.model.note import is_note
from mindnet.sources.obsidian_config import note_suffixes
from mindnet.sources.source import Listing, Source, content_id
from mindnet.text.decoding import refuse_past_limit


class Overlay:
    """A `Source` that serves unsaved `buffers` in place of the files of the source `beneath`."""

    def __init__(self, beneath: Source, buffers: dict[str, bytes], hidden: Collection[str] = ()) -> None:
        """The notes in `hidden` are treated as deleted, such as the old path of a moved note."""
        self.root, self._beneath, self._buffers, self._hidden = beneath.root, beneath, buffers, hidden
        self.ignored_in, self.names_in, self.file_of = beneath.ignored_in, beneath.names_in, beneath.file_of

    def listing(self, changed: Collection[str] | None = None) -> Listing:
        # The file under a buffer is only checked again once the buffer is closed.
        listing = self._beneath.listing(changed and [path for path in changed if path not in self._buffers])
        return self._with_buffers(listing, [path for path in self._buffers if "/." not in f"/{path}"])

    def listing_in(self, folder: str) -> Listing:
        listing = self._beneath.listing_in(folder)
        inside = [path for path in self._buffers if path.startswith(f"{folder}/") and "/." not in path[len(folder) :]]
        # A file that is there and was not listed was left out for a reason, such as lying in node_modules.
        paths = [path for path in inside if path in listing.stamps or not self._beneath.is_file(path)]
        return self._with_buffers(listing, paths)

    def _with_buffers(self, listing: Listing, paths: list[str]) -> Listing:
        if self._hidden:
            kept = {path: stamp for path, stamp in listing.stamps.items() if path not in self._hidden}
            listing = listing._replace(stamps=kept)
        notes = {
            path: content_id(self._buffers[path])
            for path in paths
            if path in listing.stamps or (is_note(path) and path.lower().endswith(note_suffixes(self._beneath)))
        }
        return listing._replace(stamps=listing.stamps | notes) if notes else listing

    def read(self, path: str) -> bytes:
        if path not in self._buffers:
            return self._beneath.read(path)
        refuse_past_limit(len(self._buffers[path]))
        return self._buffers[path]

    def is_file(self, path: str) -> bool:
        return path in self._buffers or (path not in self._hidden and self._beneath.is_file(path))

    def is_folder(self, path: str) -> bool:
        return self._beneath.is_folder(path)
