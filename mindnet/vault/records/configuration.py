"""Reads the configuration for decision records: the folders that settings name, and the word lists."""

import posixpath
from functools import lru_cache
from pathlib import Path

from mindnet.dictionary.file_names import VAULT_FOLDERS
from mindnet.index.store import Store, digest
from mindnet.model.names import as_name, nfc
from mindnet.model.note import Note
from mindnet.model.settings import Settings
from mindnet.model.wording import quoted
from mindnet.records.log_model import ParsedLog
from mindnet.records.model import RecordWords
from mindnet.sources.config_files import NamedFile, builtin, in_folder
from mindnet.sources.source import Source, read_configuration

WORDS_FILE = "decision_records.yaml"
# The file in which adr-tools stores the path of its folder.
_POINTER = ".adr-dir"
_RECENT_LOGS = 4


@lru_cache(maxsize=4)
def _parse(*texts: tuple[str, str]) -> tuple[RecordWords, list[str]]:
    from mindnet.records.word_lists import read_record_words
    from mindnet.text.yaml_config_values import ConfigProblems

    problems = ConfigProblems()
    return read_record_words(dict(texts), problems), problems.notices


class RecordSetup:
    """Loads the configured record folders and the word lists, and parses decision logs with those lists."""

    def __init__(self, source: Source, settings: Settings, dictionary_folder: Path | None, store: Store) -> None:
        self.notices: list[str] = []
        self.recognizes = settings.records is None
        # `records: []` turns off logs too.
        self.is_off = settings.records is not None and not settings.records
        # The folders that the configuration names, each with the reason to show the user.
        self.named: dict[str, str] = {}
        for folder in settings.records or ():
            self._add_folder(source, folder, "the setting records")
        if self.recognizes and source.is_file(_POINTER) and (folder := read_configuration(source, _POINTER).strip()):
            self._add_folder(source, folder, _POINTER)
        places = [in_folder(dictionary_folder, WORDS_FILE)] if dictionary_folder else []
        places += [NamedFile(source, f"{folder}/{WORDS_FILE}") for folder in VAULT_FOLDERS]
        self._texts = {"builtin": builtin(WORDS_FILE).text("builtin")}
        if own := next((file for file in places if file.exists), None):
            shown = own.shown(source.root)
            self._texts[shown] = own.text(shown)
        self.made_from = digest(ascii(self._texts).encode())
        # Maps each word for a status, such as "cancelled", to the status that it means.
        self.status_meanings, notices = store.remember(b"record words", self.made_from, self._meanings_and_notices)
        self.notices += notices
        self._recent_logs: dict[str, ParsedLog] = {}

    def words(self) -> RecordWords:
        """Parses and returns the word lists. That is slow, so a warm run must get by without calling it."""
        return _parse(*self._texts.items())[0]

    def parse_log(self, text: str, note: Note) -> ParsedLog:
        """Parses a note as a decision log. The last few results are cached, since building an edit rereads the log."""
        from mindnet.records.log_reader import read_log

        if (parsed := self._recent_logs.get(text)) is None:
            parsed = read_log(text, note.on_github(), self.words())
            self._recent_logs = dict([*self._recent_logs.items(), (text, parsed)][-_RECENT_LOGS:])
        return parsed

    def _meanings_and_notices(self) -> tuple[dict[str, str], list[str]]:
        words, notices = _parse(*self._texts.items())
        return {as_name(phrase): meaning for phrase, meaning in words.statuses.whole.items()}, notices

    def _add_folder(self, source: Source, written: str, by: str) -> None:
        folder = posixpath.normpath(nfc(written).replace("\\", "/").strip("/") or ".")
        if folder.partition("/")[0] != ".." and (folder == "." or source.is_folder(folder)):
            self.named["" if folder == "." else folder] = f"{by} names it"
        else:
            self.notices.append(f"{quoted(written)} is no folder of this vault, though {by} names it.")
