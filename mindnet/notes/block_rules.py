"""Extra block rules for markdown-it: math, MkDocs admonitions, a fast path, and a guard against quadratic time."""

import re

from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock, blockquote, fence, heading, hr, html_block, list_block
from markdown_it.token import Token

# A line that starts otherwise can only be, or continue, a paragraph.
_MAY_START_A_BLOCK = frozenset("#>-+*_=`~<$|:!?0123456789")
# The first line of an admonition, a folded one or a tab in MkDocs, whose body is indented.
_ADMONITION = re.compile(r'''!!! ?\w|\?\?\?\+? ?\w|===[!+]{0,2} "''')
# These always end the paragraph above them.
_ENDS_A_PARAGRAPH = re.compile(r"[-+*] [\w\[]|#{1,6} |<!--")
# An image, emphasis or a number: text, although its first character may start a block.
_INLINE_START = re.compile(r"!\[|\*\*?[^\W_]|\d++(?![.)])")
# The start of a line that can only be text.
_TEXT = rf"(?:[^\s{re.escape(''.join(sorted(_MAY_START_A_BLOCK)))}]|{_INLINE_START.pattern})"
# A bullet with one paragraph, none of it indented, and the empty lines after it.
_FLAT_ITEM = re.compile(rf"([-+*] {{1,4}}{_TEXT}.*+(?:\n{_TEXT}.*+)*+)(?:\n++|\Z)")
# Text that certainly ends the list above it.
_AFTER_A_LIST = re.compile(rf"\Z|#{{1,6}} |<!--|(?<=\n\n)(?:[^-+*\s]|{_TEXT})")
_HEADING = re.compile(r"(#{1,6}) ++(\S(?:.*[^\s#])?)(?<!#) *+$", re.MULTILINE)
# The only rules that can apply to a line with this first character. If they fail, it starts a paragraph.
_RULES: dict[str, tuple[RuleFuncBlockType, ...]] = {"#": (heading,), ">": (blockquote,), "<": (html_block,)}
_RULES |= dict.fromkeys("`~", (fence,)) | dict.fromkeys("-*+_0123456789", (hr, list_block))


def _flat_list(state: StateBlock, line: int) -> bool:
    """Parses a list whose items are single paragraphs, with one `flat_item` token for each."""
    position, items = state.bMarks[line], []
    bullet = state.src[position]
    while (item := _FLAT_ITEM.match(state.src, position)) and item[0][0] == bullet:
        items.append([line, line + item[1].count("\n") + 1])
        position, line = item.end(), line + item[0].count("\n")
    if not items or not _AFTER_A_LIST.match(state.src, position):
        return False
    state.tokens += [Token("flat_item", "", 0, map=lines) for lines in items]
    state.line = items[-1][1]
    return True


def _html_comment(state: StateBlock, line: int) -> bool:
    source, start = state.src, state.bMarks[line]
    if not source.startswith("<!--", start) or (close := source.find("-->", start)) < 0:
        return False
    state.line = line + source.count("\n", start, close) + 1
    state.tokens.append(Token("html_block", "", 0, map=[line, state.line]))
    return True


def _plain_heading(state: StateBlock, line: int) -> bool:
    """Parses a heading that has text and no closing `#`."""
    if not (found := _HEADING.match(state.src, state.bMarks[line])):
        return False
    state.line = line + 1
    state.tokens.append(Token("heading_open", f"h{len(found[1])}", 0, map=[line, state.line]))
    state.tokens.append(Token("inline", "", 0, content=found[2]))
    return True


# Maps a first character to a faster rule, for blocks that are not indented and not inside a quote or list.
_AT_THE_MARGIN = {"#": _plain_heading, "<": _html_comment} | dict.fromkeys("-+*", _flat_list)


def shortcut(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Parses the commonest blocks quickly, by choosing the rules to try from a line's first character.

    markdown-it would try every rule on every line. A property test checks that the result is the same without this.
    """
    source, starts, shifts, ends = state.src, state.bMarks, state.tShift, state.eMarks
    if state.sCount[first] - state.blkIndent >= 4:
        return False
    mark = source[start := starts[first] + shifts[first]]
    if mark in _MAY_START_A_BLOCK and mark not in _RULES and not _INLINE_START.match(source, start):
        return False
    if mark in _AT_THE_MARGIN and state.level == shifts[first] == 0 and _AT_THE_MARGIN[mark](state, first):
        return True
    for rule in _RULES.get(mark, ()):
        if rule(state, first, end, silent):
            return True
    line = first + 1
    while line < state.lineMax and (start := starts[line] + shifts[line]) < ends[line]:
        if source[start] in _MAY_START_A_BLOCK and not _INLINE_START.match(source, start):
            if 0 <= state.sCount[line] < 4 and _ENDS_A_PARAGRAPH.match(source, start):
                break
            return False
        line += 1
    state.push("paragraph_open", "p", 0).map = [first, line]
    state.line = line
    return True


def math_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Parses `$$` to `$$` as one block, whatever blank lines, `=` or `#` the formula holds."""
    source, start = state.src, state.bMarks[first] + state.tShift[first]
    if not source.startswith("$$", start) or source.count("$$", start, state.eMarks[first]) != 1:
        return False
    if silent and source.count("$$", state.bMarks[state.line], start) % 2:
        return False  # It closes a formula that began inside the paragraph.
    for last in range(first + 1, end):
        content = source[state.bMarks[last] + state.tShift[last] : state.eMarks[last]]
        if content.startswith(("```", "~~~")):
            break
        if "$$" in content:
            if not silent:
                state.push("math", "", 0).map = [first, last + 1]
                state.line = last + 1
            return True
    return False


def admonition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Parses the indented body under `!!! note` as Markdown, where CommonMark would see a block of code."""
    if state.is_code_block(first) or not _ADMONITION.match(state.src, state.bMarks[first] + state.tShift[first]):
        return False
    body, indent = state.skipEmptyLines(first + 1), state.sCount[first] + 4
    if body >= end or state.sCount[body] < indent:
        return False
    if not silent:
        state.push("admonition_open", "", 1).map = [first, body]
        state.push("paragraph_open", "p", 0).map = [first, first + 1]
        outer, state.blkIndent = state.blkIndent, indent
        state.md.block.tokenize(state, body, end)
        state.blkIndent = outer
        state.push("admonition_close", "", -1)
    return True


def limit_quote_lookahead(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Ends a block quote at a line without `>`, once markdown-it has rescanned the note many times.

    markdown-it reads ahead over such lines for every quote, which takes quadratic time if thousands of quoted and
    unquoted lines alternate.
    """
    if not silent:
        return False
    last_line, scanned = state.env.get("rescanning", (line, 0))
    state.env["rescanning"] = (line, scanned + max(line - last_line, 1))
    return bool(scanned > 10_000 + 10 * len(state.bMarks))
