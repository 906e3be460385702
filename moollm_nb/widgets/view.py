"""The base of every live view: it follows the world, runs what is chosen, and shows errors."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Self

import traitlets
from IPython.display import display

from moollm_nb.commands import background
from moollm_nb.commands.following import Moment
from moollm_nb.commands.reply import Reply
from moollm_nb.commands.session import Session, in_a_view
from moollm_nb.render.html import as_html
from moollm_nb.render.text import as_text, one_line
from moollm_nb.rules.turn import Turn
from moollm_nb.widgets import assets, broken_files, cells, interrupts
from moollm_nb.widgets.colab import RepeatingWidget
from moollm_nb.widgets.unthreaded import painter
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.errors import CommandError, interruption

__all__ = ["CommandView", "View", "close_all"]

GATHER_SECONDS = 0.03  # The first change is drawn at once. Those this soon after it, together.

# A trusted notebook that is reopened would otherwise say "model not found" under each picture.
_HIDE_DEAD_VIEW = (
    "<style>.jp-OutputArea-child:has(.moollm-still) + .jp-OutputArea-child"
    ":has(>.lm-Panel.jp-OutputArea-output):not(:has(.moollm-view)){display:none}</style>"
)

_CAPTION = (
    '<p style="opacity:.7"><small>This is a picture of the view, as it was. '
    "For the live view, run the notebook's cells down to this one.</small></p>"
)

_log = logging.getLogger(__name__)


def close_all() -> None:
    """Close every live view, and leave nothing hooked into the shell."""
    cells.close_all()
    painter.leave_the_shell()


class View(RepeatingWidget):
    """A widget drawn by widgets/NAME.js and NAME.css.

    A subclass writes `refresh` and `picture`, and `receive` if its front end sends more than
    commands. `show` puts it in a cell; `start` alone makes it live, to go inside another widget.
    """

    answer = traitlets.Unicode().tag(sync=True)  # The reply to what was last chosen, as HTML.
    error = traitlets.Unicode().tag(sync=True)  # Why what was last chosen failed.
    trouble = traitlets.Unicode().tag(sync=True)  # Why the view cannot be drawn just now.
    # What is wrong in the files that it shows.
    broken: traitlets.List[str] = traitlets.List().tag(sync=True)
    place = traitlets.Unicode().tag(sync=True)  # The room that it was drawn in.
    ended = traitlets.Bool().tag(sync=True)  # Its world has been closed.
    framed = traitlets.Bool(True).tag(sync=True)  # False inside a widget that has its own frame.

    follows_changes = True  # False for a view that changes only when it is sent a message.

    def __init__(self, name: str, session: Session | None = None) -> None:
        self._esm, self._css = assets.script(name), assets.styles(name)
        self.session = session
        self._background = session.background if session else background.usual()
        self._start_thread = self._background.start if self.follows_changes else None
        self._is_unthreaded = self.follows_changes and not self._start_thread
        self.relay: Callable[[str], None] | None = None  # Runs commands in this view's stead.
        self._unfollow: Callable[[], object] | None = None
        self._following = threading.Lock()
        self._drawing = threading.RLock()
        self._stale, self._stopped = threading.Event(), False
        self._envelope: dict[str, Any] = {}  # That of the message in hand.
        self._telling = threading.Lock()
        self._told_at: dict[str, Moment] = {}  # When the answer and the error were true.
        super().__init__()
        self.on_msg(self._on_message)

    def refresh(self) -> None:
        """Set the traits from the world as it is now. Never called on two threads at once."""
        raise NotImplementedError

    def picture(self) -> Reply:
        """Return what the last refresh saw, to leave in the saved notebook."""
        raise NotImplementedError

    def sheets(self, turn: Turn) -> Iterable[Sheet]:
        """Return the files whose faults the view should show. It is called after `refresh`."""
        return broken_files.around_the_player(turn)

    def receive(self, message: dict[str, Any]) -> None:
        """Act on a message from the front end. What this raises is shown in the view."""
        self.run(str(message["command"]))

    def run(self, command: str) -> None:
        """Run a command as the player, and show the reply."""
        if self.session is None or self.session.closed:
            raise CommandError("This view has no open world. Open one, and run its cell again.")
        if self.relay:
            self.relay(command)
            return
        self.answer = ""
        reply = self.session.run(command)
        self.answer = as_html(reply) if reply.blocks else ""

    def finish_aside(self, name: str, work: Callable[[], None]) -> None:
        """Finish the message in hand on a thread. It still shows as running, and can be stopped."""
        if not self._start_thread:
            work()
            return
        envelope = self._envelope.copy()
        self._envelope.clear()

        def finish() -> None:
            try:
                with interrupts.stoppable() as means:
                    self._send_receipt(envelope, means=means, aside=True)
                    work()
            except KeyboardInterrupt as interrupt:
                self.error = interruption(interrupt)
            finally:
                self._send_receipt(envelope, done=True)

        self._send_receipt(envelope, aside=True)
        self._start_thread(name, finish)

    def open(self) -> None:
        """Leave it to `start` to tell the front end of this view.

        A page that is still loading asks for the state of every widget. If it were given one that
        is not yet drawn, that answer could overwrite the drawing, and the view would stay blank.
        """

    def start(self) -> Self:
        """Draw the view and follow the world. If it cannot be drawn, close it and raise."""
        try:
            cells.adopt(self)
            if self.session is not None:
                self._unfollow = self.session.follow(self.refresh_soon)
            with self._drawing:
                self._draw_all()
                super().open()
            if self._start_thread:
                self._start_thread("moollm-view", self._keep_drawing)
            elif self._is_unthreaded:
                painter.add(self._redraw, self.session)
        except BaseException:
            self.close()
            raise
        return self

    def show(self) -> None:
        """Display a still picture, then the live view, whose styles hide the picture."""
        with self._drawing:
            still = self.start().still()
        self.leave(still)
        display(self.whole())  # type: ignore[no-untyped-call]

    def still(self) -> dict[str, str]:
        """Return the picture as text and as HTML, by media type."""
        picture = self.picture()
        html = f'<div class="moollm-still">{_HIDE_DEAD_VIEW}{as_html(picture)}{_CAPTION}</div>'
        return {"text/plain": as_text(picture), "text/html": html}

    def leave(self, still: dict[str, str]) -> None:
        """Leave the picture in the running cell."""
        display(still, raw=True)  # type: ignore[no-untyped-call]

    def whole(self) -> object:
        """Return the widget that `show` displays."""
        return self

    def refresh_soon(self) -> None:
        """Ask for a refresh, from any thread."""
        if self._start_thread:
            self._stale.set()
        elif not self._stopped:
            painter.draw_soon(self._redraw)

    def close(self) -> None:
        """Stop following the world and free the widget."""
        if getattr(self, "_stopped", True):  # ipywidgets closes again when it is collected.
            return
        self._stopped = True
        self._stale.set()
        self._stop_following()
        cells.release(self)
        self.on_msg(self._on_message, remove=True)
        super().close()
        self.layout.close()

    def __repr__(self) -> str:
        return "(Run this cell for the live view.)"

    def _keep_drawing(self) -> None:
        while not self.ended:
            self._stale.wait()
            self._stale.clear()
            if self._stopped:
                return
            began = time.thread_time()
            self._redraw()
            # Rest for longer than the work took, so that a busy cell keeps most of the processor.
            time.sleep(max(GATHER_SECONDS, 4 * (time.thread_time() - began)))

    def _redraw(self) -> None:
        with self._drawing, self._reporting_to("trouble"):
            if self.session is None or not self.session.closed:
                self._draw_all()
        if self.session is not None and self.session.closed:
            self._stop_following()
            self.trouble, self.ended = "", True

    def _draw_all(self) -> None:
        if (session := self.session) is None:
            return self.refresh()
        try:
            self.place = session.read(_place, keeping_up=False)
            self.refresh()
        finally:  # A broken file may be the very reason why it cannot be drawn.
            self._drop_old_news(session)
            if self.framed:  # Otherwise the widget around it speaks for it.
                self.broken = session.read(
                    lambda turn: broken_files.faults_in(self.sheets(turn)), keeping_up=False
                )

    @traitlets.validate("answer", "error")
    def _note_when_told(self, proposal: Any) -> Any:
        if proposal.value and self.session:
            with self._telling:
                self._told_at[proposal.trait.name] = self.session.moment()
        return proposal.value

    def _drop_old_news(self, session: Session) -> None:
        """Take away an answer or an error that the world has moved on from."""
        with self._telling:
            for trait, moment in list(self._told_at.items()):
                if session.has_changed_since(moment):
                    del self._told_at[trait]
                    setattr(self, trait, "")

    def _stop_following(self) -> None:
        painter.remove(self._redraw)
        with self._following:
            unfollow, self._unfollow = self._unfollow, None
        if unfollow:
            unfollow()

    def _on_message(self, _view: object, message: dict[str, Any], _buffers: object) -> None:
        interrupts.deliver(message, self._act_on)

    def _act_on(self, message: dict[str, Any]) -> None:
        """Act on a message. One in an envelope gets a receipt as it begins, and as it ends."""
        if "repeat" in message:
            return self.repeat_all()
        self._envelope = envelope = message.pop("envelope", {})
        if envelope.get("knock") or envelope.get("cells") not in (None, cells.count()):
            # It had to wait, and may have been withdrawn meanwhile. If not, it is sent now.
            return self._send_receipt(envelope, free=True, cells=cells.count())
        self.error = ""
        try:
            with (
                painter.running() if self._is_unthreaded else nullcontext(),
                self._reporting_to("error"),
                in_a_view(),
                interrupts.stoppable() as means,
            ):
                self._send_receipt(envelope, means=means)
                self._refuse_if_moved(message.get("command"), envelope.get("place"))
                self.receive(message)
        finally:
            self._send_receipt(envelope, done=True)

    def _send_receipt(self, envelope: dict[str, Any], **news: object) -> None:
        if envelope:
            self.send({"receipt": {"id": envelope["id"], **news}})

    def _refuse_if_moved(self, command: str | None, place: str | None) -> None:
        """Refuse what was chosen on a picture of another room, where it meant something else."""
        is_tied = place and command and command not in ("undo", "redo")
        if (
            is_tied
            and self.session
            and not self.session.closed
            and (self.session.read(_place, keeping_up=False) != place)
        ):
            raise CommandError(f"Not run: {command}. You chose it in a room that you have left.")

    @contextmanager
    def _reporting_to(self, trait: str) -> Iterator[None]:
        """Show a failure in the view. Left alone it would land in a log, or in another cell."""
        problem = ""
        try:
            yield
        except CommandError as refusal:
            problem = str(refusal)
        except KeyboardInterrupt as interrupt:
            if trait != "error":  # It was meant for the cell that set off this refresh.
                raise
            problem = interruption(interrupt)
        except Exception as fault:
            _log.debug("A view failed", exc_info=True)
            problem = f"{type(fault).__name__}: {fault}"
        setattr(self, trait, one_line(problem))


def _place(turn: Turn) -> str:
    return turn.here.path


class CommandView(View):
    """A view of what one command would reply just now. A subclass writes `draw`."""

    session: Session

    def __init__(self, name: str, session: Session, command: str) -> None:
        super().__init__(name, session)
        self.command = command
        self._seen: Reply | None = None

    def draw(self, reply: Reply) -> None:
        """Set the traits from the reply. It is called only when the reply has changed."""
        raise NotImplementedError

    def refresh(self) -> None:
        reply = self.session.glance(self.command)
        if self._seen is None or reply.blocks != self._seen.blocks:
            self.draw(reply)
            self._seen = reply

    def picture(self) -> Reply:
        return self._seen or Reply()
