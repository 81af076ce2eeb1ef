"""Tells which node types can have gaps under the templates."""

from collections.abc import Iterable

from mindnet.model.dictionary import Template
from mindnet.model.graph import Node


class AskedTypes:
    """The node types of each template's `about` slots, or of all its slots if it has no `about`."""

    def __init__(self, templates: Iterable[Template]) -> None:
        self.slots = [
            slot
            for template in templates
            for number, slot in enumerate(template.slots)
            if number in template.about or not template.about
        ]
        self._takes_any = any(not slot.node_types for slot in self.slots)
        self._names = {name for slot in self.slots for name in slot.node_types}

    def include_any(self, nodes: Iterable[Node]) -> bool:
        return any(self._takes_any or not self._names.isdisjoint(node.types) for node in nodes)
