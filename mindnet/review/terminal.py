"""Draws the review's screens and reads its keys. The only module that loads prompt_toolkit."""

import asyncio
import gc
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from prompt_toolkit.application import Application, run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import BufferControl, ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput

from mindnet.model.errors import MindnetError
from mindnet.reports.text.lines import Line, Styled, line
from mindnet.review.editor import open_in_editor
from mindnet.review.layout import Action, Key, Rows, Screen, ScreenLayout
from mindnet.review.screens import screen_for, title_of
from mindnet.review.session import ReviewSession, StatusMessage

# In seconds: how long work between keys may run without a look at the keyboard, and how often the vault is looked at.
_SLICE, _PAUSE = 0.02, 0.25
_MUCH_GARBAGE = 10_000
_MARKS = {"done": ("✓ ", "green"), "note": ("• ", "yellow"), "problem": ("✗ ", "red")}
_MOVES = {"up": -1, "c-p": -1, "s-tab": -1, "down": 1, "c-n": 1, "tab": 1, "pageup": -5, "pagedown": 5}


class Terminal:
    def __init__(self, session: ReviewSession) -> None:
        self._session = session
        # The question's screen, and those that were opened on top of it.
        self._screens = [screen_for(session)]
        self._rows, self._is_editing, self._has_work = Rows([], []), False, asyncio.Event()
        self._buffer = Buffer(multiline=False, on_text_changed=lambda _: self._typed())
        self._is_typing = Condition(lambda: self._screen.prompt is not None)
        prompt = BeforeInput(lambda: f" {self._screen.prompt} ", "bold ansicyan")
        self._input = Window(BufferControl(self._buffer, [prompt]), height=1)
        above = FormattedTextControl(lambda: ANSI("\n".join(self._rows.above)), focusable=True, show_cursor=False)
        self._above = Window(above, dont_extend_height=True)
        below = Window(FormattedTextControl(lambda: ANSI("\n".join(self._rows.below))))
        windows = Layout(HSplit([self._above, ConditionalContainer(self._input, self._is_typing), below]))
        self._app: Application[None] = Application(
            windows,
            key_bindings=self._bindings(),
            full_screen=True,
            max_render_postpone_time=None,
            before_render=lambda _: self._lay_out(),
        )
        # Escape also begins other keys, so it is answered only after these waits.
        self._app.ttimeoutlen = self._app.timeoutlen = 0.05

    def run(self) -> None:
        """Runs the full-screen interface until the user quits or the terminal closes."""

        def start() -> None:
            asyncio.get_running_loop().set_exception_handler(lambda _, context: self._fail(context.get("exception")))
            self._app.create_background_task(self._work_between_keys())

        with suppress(EOFError):
            self._app.run(pre_run=start, set_exception_handler=False)

    @property
    def _screen(self) -> Screen:
        return self._screens[-1]

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()

        def bind(key: str, handler: Callable[[], object]) -> None:
            bindings.add(key)(lambda _: handler())

        for key, step in _MOVES.items():
            bind(key, partial(self._move, step))
        bind("enter", self._enter)
        bind("escape", self._back)
        bind("c-l", lambda: self._app.renderer.clear())
        bind("c-z", lambda: self._app.suspend_to_background())
        for key in ("c-c", "c-d", "<sigint>"):
            bind(key, self._quit)

        @bindings.add(Keys.Any, filter=~self._is_typing)
        def press(event: KeyPressEvent) -> None:
            self._press(event.data)

        @bindings.add(Keys.BracketedPaste)
        def paste(event: KeyPressEvent) -> None:
            if self._screen.prompt:
                self._buffer.insert_text(" ".join(event.data.split()))

        return bindings

    def _keys(self) -> list[list[Key]]:
        """Returns the keys for the foot of the screen: those for the choice under the cursor, and the others."""
        screen, session = self._screen, self._session
        move = [Key("↑↓", "move")] if len(screen.choices) > 1 else []
        enter = [Key("enter", screen.verb)] if screen.choices or screen.submit else []
        back = [Key("esc", "back")] if len(self._screens) > 1 else []
        if screen.prompt:
            return [[*move, *enter, *back, Key("ctrl-c", "quit")]]
        if session.question is None:
            return [[*screen.keys, Key("u", "undo", session.undo), Key("q", "quit", self._quit)]]
        others = [*screen.keys, *back, Key("s", "skip", session.skip), Key("u", "undo", session.undo)]
        others += [Key("e", "edit", self._edit), Key("q", "quit", self._quit)]
        for_choice = screen.chosen.keys if screen.chosen else ()
        return [[*enter, *for_choice], move + others] if for_choice else [move + enter + others]

    def _lay_out(self) -> None:
        size, message = self._app.output.get_size(), _message_lines(self._session.message)
        self._rows = ScreenLayout(size.columns, size.rows).rows(
            self._screen, title_of(self._session), message, self._keys()
        )

    def _press(self, key: str) -> None:
        screen = self._screen
        actions = {each.key: each.action for group in self._keys() for each in group}
        actions |= {name: choice.action for name, choice in zip(screen.choice_keys, screen.choices, strict=True)}
        if key in ("j", "k"):
            self._move(1 if key == "j" else -1)
        elif key and (action := actions.get(key)):
            self._do(action)

    def _enter(self) -> None:
        screen = self._screen
        # Enter may come before a search has found its first note.
        while screen.work and not screen.choices and _run_a_slice(screen.work):
            pass
        if action := screen.chosen.action if screen.chosen else screen.submit:
            self._do(action)
        elif self._session.question is None:
            self._quit()

    def _move(self, step: int) -> None:
        screen = self._screen
        screen.cursor = max(min(screen.cursor + step, len(screen.choices) - 1), 0)

    def _back(self) -> None:
        self._session.message = None
        self._show(self._screens[:-1] or self._screens)

    def _do(self, action: Action) -> None:
        # Keys that were typed ahead still arrive after quitting, and before the editor has started.
        if self._app.is_done or self._is_editing:
            return
        session = self._session
        session.message, before = None, session.progress
        if opened := action():
            self._show(self._screens if opened is self._screen else [*self._screens, opened])
        elif session.progress is not before:
            self._show_question()

    def _show_question(self) -> None:
        self._show([screen_for(self._session)])

    def _show(self, screens: list[Screen]) -> None:
        self._screens = screens
        self._buffer.reset(Document(self._screen.text))
        self._app.layout.focus(self._input if self._screen.prompt else self._above)
        self._has_work.set()
        self._app.invalidate()

    def _typed(self) -> None:
        screen = self._screen
        screen.text = self._buffer.text
        if screen.on_typed:
            screen.on_typed(screen.text)
            self._has_work.set()

    async def _work_between_keys(self) -> None:
        while True:
            if work := (screen := self._screen).work:
                screen.work = work if _run_a_slice(work) else None
                self._app.invalidate()
            else:
                self._has_work.clear()
                # Not `wait_for`: in Python 3.11 it can swallow the cancellation with which the walk ends.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_PAUSE):
                        await self._has_work.wait()
                # Each answer leaves a state of the vault behind. Python would collect many at once, within a key.
                if not self._has_work.is_set() and gc.get_count()[0] > _MUCH_GARBAGE:
                    gc.collect()
            await asyncio.sleep(0.001)
            # While text is typed, a change is left for Enter to find, so that the text is not swept away.
            if not (self._is_editing or self._screen.prompt or self._app.is_done) and self._session.catch_up():
                self._show_question()

    def _edit(self) -> None:
        session, place = self._session, self._screen.place
        if not place:
            return

        def edit() -> None:
            try:
                session.after_editor(place[0], open_in_editor(session.snapshot.vault.file_of(place[0]), place[1]))
            except MindnetError as problem:
                session.message = StatusMessage("problem", str(problem))

        def resume(finished: "asyncio.Future[None]") -> None:
            self._is_editing = False
            finished.result()
            self._show_question()

        self._is_editing = True
        asyncio.ensure_future(run_in_terminal(edit)).add_done_callback(resume)

    def _quit(self) -> None:
        if not self._app.is_done:
            self._app.exit()

    def _fail(self, problem: BaseException | None) -> None:
        """Exits the interface with a key handler's exception, so that the terminal is restored before it is printed."""
        if problem and not self._app.is_done:
            self._app.exit(exception=problem)


def _run_a_slice(work: Iterator[None]) -> bool:
    """Advances the background work for `_SLICE` seconds, and returns whether any may be left."""
    end = time.monotonic() + _SLICE
    return any(time.monotonic() > end for _ in work)


def _message_lines(message: StatusMessage | None) -> list[Line]:
    if not (message and message.text):
        return []
    mark, style = _MARKS[message.kind]
    return [line(Styled(mark + message.text, style))]
