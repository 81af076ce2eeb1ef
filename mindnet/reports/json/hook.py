"""The hotkeys that `hook` offers for Obsidian, as JSON."""

from mindnet.reports.json.serializers import Json, versioned
from mindnet.reports.render_options import RenderOptions
from mindnet.writers.obsidian_hotkeys import Hotkeys


def hotkeys_json(hotkeys: Hotkeys, _: RenderOptions) -> Json:
    return versioned(entries=hotkeys.entries)
