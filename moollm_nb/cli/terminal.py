"""Playing in a terminal, or from a pipe."""

import asyncio
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from moollm_nb.cli.acting import Answer, attempt
from moollm_nb.cli.watching import POLL_SECONDS, Watch
from moollm_nb.commands import interpreter
from moollm_nb.commands.scripts import commands_in
from moollm_nb.commands.session import Session
from moollm_nb.player import Player, opening_of, session_of
from moollm_nb.render.text import one_line, printable
from moollm_nb.world.errors import CommandError, harmless

REMEMBERED_LINES = 1000
PROMPT = "> "


def play(me: Player) -> None:
    """Show the first room, and run commands until QUIT or the end of the input."""
    print(opening_of(me).text, end="\n\n", flush=True)
    if sys.stdin.isatty() and sys.stdout.isatty():
        _play_at_a_prompt(me)
        return
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    _run(session_of(me), sys.stdin, partial(attempt, me), echo=True)


def _play_at_a_prompt(me: Player) -> None:
    print("Type help for the commands. Tab completes, and quit or Ctrl+D leaves.\n")
    prompt, watch = _prompt_for(session_of(me)), Watch(me)
    watch.take()  # What was said before the player came is for CHAT to show.

    def give(command: str) -> Answer:
        answer = watch.attempt(command)
        watch.has_news()
        print(_news(watch, already_told=answer.result.text), end="")
        return answer

    async def show_news() -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(CommandError):  # The next command will say what is wrong.
                if watch.has_news():
                    await run_in_terminal(lambda: print(_news(watch), end="", flush=True))

    def listen() -> None:
        prompt.app.create_background_task(show_news())

    while True:
        try:
            typed = prompt.prompt(pre_run=listen)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        try:
            if not _run(session_of(me), typed.splitlines(), give, echo=False):
                return
        except KeyboardInterrupt:
            print("\nInterrupted.\n")
        except CommandError as error:  # The world cannot be read just now.
            print(error, end="\n\n")


def _news(watch: Watch, already_told: str = "") -> str:
    """Write a line for each thing that was heard, less the answers that a reply has in it."""
    heard = (
        each for each in watch.take()["heard"] if each["text"].removesuffix("…") not in already_told
    )
    forms = {"did": "({who}: {text})", "whispered": "{who} (whispers): {text}"}
    return "".join(
        f"{one_line(forms.get(e['kind'], '{who}: {text}').format(**e))}\n" for e in heard
    )


def _run(session: Session, lines: Iterable[str], give: Callable[[str], Answer], echo: bool) -> bool:
    """Run the commands in some lines, and say whether the player wants to go on."""
    for _, command in commands_in(lines, session):
        if _means_to_leave(session, command):
            return False
        if echo:
            print(PROMPT + printable(command))
        answer = give(command)
        error = "" if answer.error in answer.result.text else answer.error
        print(*filter(None, (answer.result.text, error)), sep="\n", end="\n\n", flush=True)
    return True


def _means_to_leave(session: Session, command: str) -> bool:
    """Say whether this is QUIT, and the world has no use of its own for the word."""
    is_quit = command.lower() in ("quit", "q")
    return is_quit and not session.read(lambda turn: interpreter.reading(turn, command))


def _prompt_for(session: Session) -> PromptSession[str]:
    keys = KeyBindings()

    @keys.add("enter")
    def run_or_go_on(event: KeyPressEvent) -> None:
        typed = event.current_buffer
        commands = list(commands_in(typed.text.splitlines(), session))
        if commands and session.is_unfinished(commands[-1][1]):
            typed.newline()
        else:
            typed.validate_and_handle()

    return PromptSession(
        PROMPT,
        multiline=True,
        prompt_continuation=". ",
        key_bindings=keys,
        history=_history(),
        completer=_Words(session),
        complete_while_typing=False,
    )


class _Words(Completer):
    """Offers what Tab offers in a notebook."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        with suppress(CommandError):
            fragment, words = self._session.complete(document.current_line_before_cursor)
            yield from (Completion(harmless(word), -len(fragment)) for word in words)


def _history() -> History:
    """Return the lines of earlier sittings, cut to the latest, or none if they cannot be kept."""
    try:
        file = user_state_path("moollm-nb", ensure_exists=True) / "history"
        file.touch(mode=0o600)
        history = FileHistory(file)
        newest_first = list(history.load_history_strings())
        if len(newest_first) > REMEMBERED_LINES:
            file.write_bytes(b"")
            for line in reversed(newest_first[:REMEMBERED_LINES]):
                history.store_string(line)
    except OSError:
        return InMemoryHistory()
    return history
