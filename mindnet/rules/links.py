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
DANGLING_CODES = ("dangling_target", "dangling_target_heading")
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

    def missing_code(self, resolved: ResolvedLink) -> str:
        """The finding for a link whose note, or else whose heading, is missing."""
        is_edge = self._bears_reasoning(resolved)
        if resolved.target:
            return "dangling_target_heading" if is_edge else "broken_heading_link"
        return "dangling_target" if is_edge and not names_attachment(resolved.link) else "broken_link"

    def _bears_reasoning(self, resolved: ResolvedLink) -> bool:
        return resolved.dialect in EXPLICIT_DIALECTS or resolved.type in self._template_types

    def _missing_note(self, resolved: ResolvedLink) -> Finding:
        name, code = resolved.link.path, self.missing_code(resolved)
        if names_attachment(resolved.link):
            return self._finding(code, resolved, f"There is no file {quoted(name)}.", name)
        message = f"There is no note {quoted(name)}."
        if code in DANGLING_CODES:
            message = f"This {resolved.type} edge names {quoted(name)}, a note that does not exist."
        if owners := self.guesses.by_other_name(name):
            message += f" That is an alias, title or id of {some(owners, 3)}, and Obsidian links by file name only."
        elif code in DANGLING_CODES and (near := self.guesses.by_spelling(name)):
            message += f" Did you mean {either(near[:3])}?"
        return self._finding(code, resolved, message, name)

    def _missing_heading(self, resolved: ResolvedLink, target: str) -> Finding:
        subpath, code = resolved.link.subpath, self.missing_code(resolved)
        message = f"{target} has no {'block' if subpath.startswith('^') else 'heading'} {quoted(subpath)}."
        if code in DANGLING_CODES:
            message += f" So this {resolved.type} edge points at the whole note."
            message += "".join(f" Did you mean {quoted(text)}?" for text in self.guesses.headings(target, subpath)[:1])
        return self._finding(code, resolved, message, resolved.link.written)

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
