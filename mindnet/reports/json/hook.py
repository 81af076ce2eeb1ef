"""The entries of `hook`, as the plugin stores them."""

from mindnet.reports.json.parts import Json, versioned
from mindnet.reports.view import View
from mindnet.writers.obsidian_hotkeys import Hotkeys


def hotkeys_json(hotkeys: Hotkeys, _: View) -> Json:
    return versioned(entries=hotkeys.entries)
