"""Which nodes the templates speak for at all."""

from collections.abc import Iterable

from mindnet.model.dictionary import Template
from mindnet.model.graph import Node


class AskedTypes:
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
