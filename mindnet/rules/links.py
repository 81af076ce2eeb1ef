"""Findings about single links: what they name is missing, ambiguous or of no known type."""

import re
from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import did_you_mean, fold
from mindnet.model.note import Link
from mindnet.model.wording import either, quoted, some
from mindnet.vault.guesses import Guesses

EXPLICIT_DIALECTS = ("callout", "rel")
_ATTACHMENT = re.compile(
    r"\.(?:avif|bmp|gif|jpe?g|png|svg|webp|heic|flac|m4a|mp3|ogg|wav|3gp|mkv|mov|mp4|ogv|webm|pdf|canvas|base"
    r"|csv|docx?|xlsx?|pptx?|epub|zip|txt|html?)$",
    re.IGNORECASE,
)


def names_attachment(link: Link) -> bool:
    return _ATTACHMENT.search(link.path) is not None


class LinkRules:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._vault = graph.vault
        self.guesses = Guesses(graph.vault)
        dictionary = graph.vault.dictionary
        self._template_types = dictionary.template_types
        self._words = dictionary.vocabulary.words

    def findings(self, path: str, links: Iterable[Link]) -> Iterator[Finding]:
        last_lines: dict[tuple[str, str | None], int] = {}
        for link in links:
            resolved = self._vault.resolve(path, link)
            if resolved.target is None:
                yield self._missing_note(resolved)
            elif resolved.subpath_found is False:
                yield self._missing_heading(resolved, resolved.target)
            if resolved.target and resolved.rivals:
                rivals = some(resolved.rivals, 3)
                message = f"{quoted(link.path)} leads to {resolved.target}, but could as well mean {rivals}."
                yield self._finding("ambiguous_link", resolved, f"{message} Add its folder.", link.path)
            if resolved.type and resolved.type not in self._words:
                # A misspelt head or key is one mistake, however many lines of links follow it.
                if link.line - last_lines.get((resolved.type, resolved.dialect), -1) > 1:
                    yield from self._unknown_type(resolved, resolved.type)
                last_lines[resolved.type, resolved.dialect] = link.line

    def bears_reasoning(self, resolved: ResolvedLink) -> bool:
        return resolved.dialect in EXPLICIT_DIALECTS or resolved.type in self._template_types

    def _missing_note(self, resolved: ResolvedLink) -> Finding:
        name = resolved.link.path
        if names_attachment(resolved.link):
            return self._finding("broken_link", resolved, f"There is no file {quoted(name)}.", name)
        is_dangling = self.bears_reasoning(resolved)
        hint = ""
        if owners := self.guesses.by_other_name(name):
            hint = f" That is an alias, title or id of {some(owners, 3)}, and Obsidian links by file name only."
        elif is_dangling and (near := self.guesses.by_spelling(name)):
            hint = f" Did you mean {either(near[:3])}?"
        if is_dangling:
            message = f"This {resolved.type} edge names {quoted(name)}, a note that does not exist.{hint}"
            return self._finding("dangling_target", resolved, message, name)
        return self._finding("broken_link", resolved, f"There is no note {quoted(name)}.{hint}", name)

    def _missing_heading(self, resolved: ResolvedLink, target: str) -> Finding:
        subpath = resolved.link.subpath
        message = f"{target} has no {'block' if subpath.startswith('^') else 'heading'} {quoted(subpath)}"
        if not self.bears_reasoning(resolved):
            return self._finding("broken_heading_link", resolved, f"{message}.", resolved.link.written)
        hint = "".join(f" Did you mean {quoted(heading)}?" for heading in self.guesses.headings(target, subpath)[:1])
        message += f", so this {resolved.type} edge points at the whole note.{hint}"
        return self._finding("dangling_target_heading", resolved, message, resolved.link.written)

    def _unknown_type(self, resolved: ResolvedLink, name: str) -> Iterator[Finding]:
        near = self.guesses.near_edge_types.near(name)
        if near or resolved.dialect in EXPLICIT_DIALECTS:
            hint = did_you_mean(name, near or self._words) or " Add it to edge_vocabulary.md if you mean it."
            message = f"{quoted(resolved.spelled or name)} is not in the edge vocabulary.{hint}"
            yield self._finding("unknown_edge_type", resolved, message, name)

    def _finding(self, code: str, resolved: ResolvedLink, message: str, subject: str) -> Finding:
        link = resolved.link
        node = self._graph.outline(resolved.file).owners[link.section]
        return Finding(code, resolved.file, link.line, link.column, message, (node.id, fold(subject)))
