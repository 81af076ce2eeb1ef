"""Reads each place where a record states its status. Many have it both in a property and in a section."""

from mindnet.model.note import Note
from mindnet.records.model import RecordStatus, RecordWords
from mindnet.records.passages import passages_of
from mindnet.records.reader import RecordReader, tokenizer
from mindnet.records.section_parts import section_kinds
from mindnet.records.status import status_in


def read_statuses(text: str, note: Note, words: RecordWords) -> list[RecordStatus]:
    """Return the status that counts, and then what each other status field of the record says in known words."""
    reader = RecordReader(
        note, passages_of(text, note), section_kinds(note, words), words, tokenizer(text, note, words)
    )
    status, fields = reader.status()
    others = (status_in(field.values, words, allows_unknown=True) for field in fields)
    same = (found for found in others if found and (found.meaning or (status and found.text == status.text)))
    return [status, *same] if status else []
