"""The lab: a fork of the world with play and pause, sliders, moving characters and plots."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import traitlets
from IPython.display import DisplayHandle

from moollm_nb.commands.describe.rooms import warnings
from moollm_nb.commands.reply import Block, Plot, Reply, Text, Title
from moollm_nb.experiments import readings
from moollm_nb.features.floor import colours
from moollm_nb.features.simulation import lab_plots, parameters
from moollm_nb.features.simulation.lab_run import LabRun
from moollm_nb.player import Player, current_or_none, session_of
from moollm_nb.render.html import block_html, picture_html
from moollm_nb.render.plot import COLOURS
from moollm_nb.render.text import block_text, one_line
from moollm_nb.rules import needs
from moollm_nb.rules.turn import Turn
from moollm_nb.widgets.lab_stage import Stage, Token, token_of, with_tokens
from moollm_nb.widgets.view import View
from moollm_nb.world.dialects.sheets import read_sheet
from moollm_nb.world.errors import CommandError

MOST_DRAWN = 2500  # Characters.
MOST_NOTES = 5


@dataclass(frozen=True)
class Scene(Block):
    """The stage with the characters on it."""

    is_wide = True

    svg: str
    description: str


@block_text.register
def _text(scene: Scene) -> str:
    return scene.description


@block_html.register
def _html(scene: Scene) -> str:
    tallest = 36 if scene.svg.count("moollm-lab-room") < 30 else 64
    size = f"max-width:100%;max-height:{tallest}em"
    return f"<div>{picture_html(scene.svg, scene.description, size)}</div>"


class LabView(View):
    """The lab's view. It has no thread: time passes only when the front end asks for ticks."""

    follows_changes = False

    setup = traitlets.Dict().tag(sync=True)  # What stays the same until Reset.
    stage = traitlets.Unicode().tag(sync=True)  # The rooms, as SVG.
    tokens: traitlets.List[Token] = traitlets.List().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)  # What changes from tick to tick.
    answered = traitlets.Dict().tag(sync=True)  # The last request's id, and if it was carried out.

    def __init__(self, player: Player, typed: str = "") -> None:
        if session_of(player).game:
            raise CommandError("A lab shows the whole world, so a game has none.")
        self._player, self._typed = player, lab_plots.plots_typed(typed)
        self._chosen: dict[str, float] = {}  # The sliders that have been moved.
        self._still: DisplayHandle | None = None
        self._origin = player.fork()  # As the world was at the last Reset.
        self._begin()
        self.lab.fork.read(self._check_typed)
        super().__init__("lab")

    def receive(self, message: dict[str, Any]) -> None:
        is_done = False
        try:
            self._carry_out(message)
            is_done = True
        finally:
            self.answered = {"id": message.get("id"), "done": is_done}
            self.refresh()

    def _act_on(self, message: dict[str, Any]) -> None:
        refusal = self.error if "picture" in message else ""  # Nobody pressed anything.
        with self._drawing, self.hold_sync():
            super()._act_on(message)
            self.error = self.error or refusal

    def refresh(self) -> None:
        self.lab.fork.read(self._draw)

    def picture(self) -> Reply:
        lab, frame = self.lab, self.frame
        settings = ", ".join(f"{name} = {value}" for name, value in frame["values"].items())
        about = f"{len(lab.statuses):,} characters at tick {lab.tick:,}."
        tops = {lab_plots.NEEDS: self.setup["full"]}
        plots = (
            Plot(title, tuple((name, tuple(each)) for name, each in lines.items()), tops.get(title))
            for title, lines in lab.trace.plots().items()
            if lab.tick > lab.first
        )
        return Reply(
            Title(f"Lab: {self.setup['world']}", f"tick {lab.tick:,}"),
            Text(settings, "aside") if settings else "",
            Scene(with_tokens(self.stage, self.tokens, frame["seats"]), about),
            *plots,
        )

    def leave(self, still: dict[str, str]) -> None:
        """Leave the picture in the cell, in place of any earlier one."""
        handle = self._still or DisplayHandle()  # type: ignore[no-untyped-call]
        show: Callable[..., None] = handle.update if self._still else handle.display
        show(still, raw=True)
        self._still = handle

    def close(self) -> None:
        if not getattr(self, "_stopped", True):
            with self._drawing:
                self.lab.fork.close()
                self._origin.close()
        super().close()

    def _carry_out(self, message: dict[str, Any]) -> None:
        match message:
            case {"ticks": int(ticks)}:
                self.lab.advance(ticks)
            case {"param": str(name), "value": int() | float() as value}:
                self.lab.assign(name, value)
                self._chosen[name] = value
            case {"follow": str(name)}:
                self.lab.follow(name)
            case {"reset": True}:
                self._reset()
            case {"picture": True} if self._still:
                self.leave(self.still())

    def _reset(self) -> None:
        """Fork the world anew. If it has been closed and played again, fork the new copy."""
        now, earlier = current_or_none(), self.lab
        if session_of(self._player).closed and now and now.world.name == self._origin.world.name:
            self._player = self._player if session_of(now).game else now
        if not (is_closed := session_of(self._player).closed):
            self._origin = self._player.fork()
        self._begin()
        self.lab.follow(earlier.followed)
        earlier.fork.close()
        if is_closed:
            self._notes.append("This world has been closed, so Reset went back to the last fork.")

    def _begin(self) -> None:
        lab = LabRun(session_of(self._origin.fork()), self._typed)
        notes = list(lab.fork.read(_broken_files))
        for name, value in list(self._chosen.items()):
            try:
                lab.assign(name, value)
            except CommandError as refusal:
                notes.append(f"The slider {name} was not kept. {refusal}")
                del self._chosen[name]
        self._stage, self.lab, self._notes = Stage(lab.fork), lab, notes
        self._setup = lab.fork.read(self._read_setup)

    def _check_typed(self, turn: Turn) -> None:
        for name, lines in self._typed.items():
            readings.check(turn, name, lines[name])

    def _draw(self, turn: Turn) -> None:
        lab = self.lab
        if self._stage.room_count != turn.atlas.index.room_count():
            self._stage = Stage(lab.fork)
        everyone = zip(turn.atlas.characters(), lab.statuses, strict=True)
        shown = [(who, now) for who, now in everyone if who.path != turn.actor.path or now.needs]
        drawn = shown[:MOST_DRAWN]
        seats = self._stage.seats({who.path: now.room for who, now in drawn})
        notes = [*self._notes, *(f"No point for {n}: {why}" for n, why in lab.unplotted.items())]
        if unseen := len(shown) - sum(map(bool, seats)):
            notes.append(f"Not drawn: {unseen:,} of the {len(shown):,} characters.")
        followed = next((each for each in lab.statuses if each.name == lab.followed), None)
        self.stage = self._stage.svg
        self.tokens = [token_of(who, number) for number, (who, _) in enumerate(drawn)]
        self.setup = self._setup
        self.frame = {
            "first": lab.first,
            "tick": lab.tick,
            "values": parameters.current(turn),
            "seats": seats,
            "plots": [[title, list(lines.items())] for title, lines in lab.trace.plots().items()],
            "marks": list(lab.marks),
            "events": [(each.tick, each.who, one_line(each.what, 200)) for each in lab.events],
            "followed": followed and followed._asdict(),
            "notes": [one_line(each, 300) for each in notes[:MOST_NOTES]],
        }

    def _read_setup(self, turn: Turn) -> dict[str, Any]:
        names = (name for lines in self.lab.plots.values() for name in lines)
        needy = (turn.taken_by(each) for each in turn.atlas.characters() if each.needs)
        return {
            "world": one_line(turn.world.name, 80),
            "parameters": [asdict(each) | {"allowed": None} for each in parameters.declared(turn)],
            "colours": COLOURS,
            "named": [name for name in names if name in colours.NAMES],  # Drawn in that colour.
            "needs": lab_plots.NEEDS,
            "full": max(map(needs.full, needy), default=0),
        }


def _broken_files(turn: Turn) -> Iterator[str]:
    """Say which of the world's YAML files cannot be read, and where."""
    for file in turn.atlas.index.yaml_files():
        if (sheet := read_sheet(turn.files, file)).document.broken:
            yield from map(block_text, warnings(sheet))
