"""Removes from the MCP server's JSON reports all that is about hidden files: excluded ones, or outside the vault."""

from typing import Any

from mindnet.queries.visible_to_agents import Sharing

# The keys whose values are paths or node ids, alone or in a list.
_NAME_KEYS = {"node", "file", "restsOn", "previous", "by", "via", "nextTo", "standing", "successors", "supersedes"}
_NAME_KEYS |= {"supersededBy", "amends", "amendedBy"}
# These hold the ends of an edge, but in a chain the names of slots.
_END_KEYS = ("from", "to")
_SENTENCE_KEYS = {"message", "reason", "todo"}
_IN_PLACE_OF_MESSAGE = "This concerns a note that is excluded or outside the vault."


def without_hidden(value: Any, sharing: Sharing, key: str = "") -> Any:
    """Returns a copy of a JSON value without anything about hidden files: those excluded, or outside the vault.

    A list item about a hidden file is dropped, and any other such value becomes null. A finding in a visible note is
    kept, so that no check seems to pass, but its message is replaced if it may name a hidden note.
    """
    if isinstance(value, list):
        return [without_hidden(item, sharing, key) for item in value if not _is_hidden(item, sharing, key)]
    if isinstance(value, dict):
        kept = {
            name: None if _is_hidden(inner, sharing, name) else without_hidden(inner, sharing, name)
            for name, inner in value.items()
        }
        # A sentence can name a hidden note by its title, which cannot be told from other words.
        return (
            kept
            if kept == value
            else kept | {name: _IN_PLACE_OF_MESSAGE for name in _SENTENCE_KEYS if isinstance(kept.get(name), str)}
        )
    is_telling = key in ("message", "notices", "reason") and isinstance(value, str) and sharing.names_hidden_note(value)
    return _IN_PLACE_OF_MESSAGE if is_telling else value


def _is_hidden(value: Any, sharing: Sharing, key: str) -> bool:
    if isinstance(value, dict):
        own = (name for name, inner in value.items() if isinstance(inner, str) or name == "evidence")
        return any(_is_hidden(value[name], sharing, name) for name in own)
    is_name = isinstance(value, str) and (key in _NAME_KEYS or (key in _END_KEYS and "." in value))
    return is_name and sharing.is_hidden(value)
