"""The shapes of the reports that mindnet saved before it sealed them. The list is closed: new formats are sealed."""

import json
import re
from typing import Any
from zlib import crc32

CARD_PREFIX = "mindnet-"
_NOTE = re.compile(r"---\nstatus: system\ngenerator: mindnet report\nchecksum: (\w+)\n---\n(.*)", re.DOTALL)
_BASIS = r"(?:.*\n)*Profile .+\nDictionary: .+\n(?:Notice: .+\n)*+"
_VERDICT = r"(?:Whole: .+ has every slot and every link\.|Not whole: .+ lacks |No chain matches\.).*\n"
_TEXTS = (
    _VERDICT,
    rf"[✓✗–] (?>{_VERDICT}){_BASIS}",
    rf"(?:No gaps\.|[\d,]+ things? to write, of which ).*\n{_BASIS}",
    rf"(?:✓ No (?:new )?findings in .+\n|.+\n  • \d+: (?:error|warning|info) ){_BASIS}",
    r"(?:.+:\d+:\d+: (?:error|warning|info) \w+: .+\n)++(?:notice: .+\n)*+|(?:notice: .+\n)++",
    r"(?:::(?:error|warning|notice) (?:file=.+,)?title=mindnet.*::.+\n)++",
    r"[\d,]+ findings? accepted in .+\.mindnet-baseline\.json\n",
    r"(?: *[\d,]+(?:  .+)?\n)* *[\d,]+  in all\n",
    r"(?:(?>.+?:\d+ )(?>.*?\]\] → ).+\n)*+[\d,]+ links?: [\d,]+ typed, [\d,]+ not found\n",
    r"digraph mindnet \{\n  rankdir=LR;\n  node .+\n  edge .+\n(?:  n\d+ .+\];\n)*+\}\n",
    r'flowchart LR\n(?:  n\d+\[".*</small>"\]\n)*+(?:  n\d+ -->\|".*"\| n\d+\n)*+',
    r'<\?xml .+\n<graphml .+\n(?:  <key id="d\d" .+ attr.name="(?:label|type|file|line)" .+\n)*+'
    r'  <graph edgedefault="directed".+\n(?: +</?(?:node|edge|data|graph)\b.*\n)*+</graphml>\n',
)
_BASIS_FIELDS = "templateMatchingProfileUsed dictionary"
_FIELDS = (
    f"context verdict {_BASIS_FIELDS} neighbors paths templateMatches findings withheld notices",
    f"context verdict {_BASIS_FIELDS} neighbors paths templateMatches findings withheld notices why",
    f"{_BASIS_FIELDS} findings summary notices",
    f"{_BASIS_FIELDS} total gaps notices",
    "countBy counts total",
)


def checksum(text: str) -> str:
    """Of a note's body or a card's text. It is blind to spacing and ticked boxes, and so no proof."""
    words = re.sub(r"(?m)^- \[.\]", "", text).split()
    return f"c{crc32(' '.join(words).encode(errors='backslashreplace')):08x}"


def without_checksum(text: str) -> str:
    note = _NOTE.fullmatch(text)
    return text.replace(f"checksum: {note[1]}\n", "", 1) if note else text


def is_whole_report(text: str) -> bool:
    if note := _NOTE.fullmatch(text):
        return note[1] == checksum(note[2])
    try:
        return _is_whole_json(json.loads(text))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return any(re.fullmatch(shape, text) for shape in _TEXTS)


def _is_whole_json(data: dict[str, Any]) -> bool:
    if data.keys() == {"$schema", "version", "runs"}:
        return [run["tool"]["driver"]["name"] for run in data["runs"]] == ["mindnet"]
    if "schemaVersion" not in data:
        return all(map(_is_our_card, [*data["nodes"], *data["edges"]])) and data.keys() <= {
            "nodes",
            "edges",
            "metadata",
        }
    fields = data.keys() - {"schemaVersion"}
    if fields == {"links"}:
        return all({"written", "dialect", "subpathFound"} <= link.keys() for link in data["links"])
    if fields == {"nodes", "edges"}:
        return all({"type", "file", "label", "types"} <= node.keys() for node in data["nodes"])
    return any(fields == set(names.split()) for names in _FIELDS)


def _is_our_card(item: dict[str, str]) -> bool:
    """A text card's id ends in the checksum of its text."""
    return item["id"].startswith(CARD_PREFIX) and ("text" not in item or item["id"].endswith(checksum(item["text"])))
