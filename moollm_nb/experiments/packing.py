"""Sending a world and its Python functions to other processes, which need not share our disk.

cloudpickle sends a lambda or a notebook's function by value, where pickle would send its name.
"""

import io
import pickle
from functools import lru_cache
from pathlib import Path

import cloudpickle

from moollm_nb.commands.lines import Memory
from moollm_nb.commands.session import Session
from moollm_nb.experiments.design import Design, Trial
from moollm_nb.experiments.runs import Failure, Run, run_trial
from moollm_nb.features import installed
from moollm_nb.features.conversation.voices import Conversations
from moollm_nb.features.pipelines.stages import Processors
from moollm_nb.player import Player, session_of
from moollm_nb.rules.actions import RegisteredActions
from moollm_nb.rules.model_access import ModelAccess
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.memory_store import MemoryStore
from moollm_nb.storage.steps import History
from moollm_nb.world.errors import CommandError
from moollm_nb.world.world import World

# No tick uses these, and they may hold a key, a connection or an executor.
_LEFT_BEHIND = (Conversations, ModelAccess, Processors, Memory)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A function may refer to `me`. It is sent as a mark, which stands for the worker's Player."""

    start: Player

    def persistent_id(self, value: object) -> str | None:
        if not isinstance(value, Player):
            return None
        if session_of(value) is not session_of(self.start):
            raise pickle.PicklingError("it refers to a Player other than the experiment's")
        return "me"


class _Unpickler(pickle.Unpickler):
    start: Player

    def persistent_load(self, mark: object) -> Player:
        return self.start


def pack(start: Player, design: Design | None = None) -> bytes:
    """Return all that a worker needs. Refuse, by name, a function that cannot be sent."""
    readings = design.record if design else {}
    session, world = session_of(start), start.world
    built_in = installed.rulebook().vocabulary.commands
    commands = [each for each in session.vocabulary.commands if each not in built_in]
    states = {kind: each for kind, each in session.states.made() if kind not in _LEFT_BEHIND}
    actions = session.states.get(RegisteredActions).by_subject_and_verb
    parts = [
        *((f'The function for "{name}"', each) for name, each in readings.items()),
        *((f"The action {verb.upper()} on {on}", each) for (on, verb), each in actions.items()),
        *((f'The command "{each.patterns[0]}"', each) for each in commands),
        *((f"The state {kind.__name__}", each) for kind, each in states.items()),
        ("The experiment", (design, commands, states)),
    ]
    mounts = {name: each.root for name, each in world.mounts.items()}
    packed = io.BytesIO()
    pickle.dump((world.store.files, mounts, session.player_file, session.game), packed)

    def dump(turn: Turn) -> None:
        with session.within(turn):  # So that the Player it was forked from stands for it.
            for what, part in parts:
                pickler = _Pickler(packed if part is parts[-1][1] else io.BytesIO())
                pickler.start = start
                try:
                    pickler.dump(part)
                except Exception as error:
                    if design is None:
                        raise pickle.PicklingError(f"{what} cannot be pickled: {error}") from error
                    raise CommandError(
                        f"{what} cannot be sent to the executor: {error}. "
                        "Use a ThreadPoolExecutor, or no executor."
                    ) from error

    session.read(dump)
    return packed.getvalue()


def run_packed(packed: bytes, trial: Trial) -> Run | Failure:
    """Do one run in a worker."""
    return run_trial(*_unpack_once(packed), trial)


def unpack(packed: bytes) -> tuple[Player, Design]:
    """Return the Player that was packed, in memory and with no history, and the design."""
    source = io.BytesIO(packed)
    files, mounts, player_file, game = pickle.load(source)
    world = World(MemoryStore(files, History.of([])))
    for name, folder in mounts.items():
        world.mount(name, Path(folder))
    session = Session.open(world, installed.rulebook(), None, 0, game)
    session.player_file = player_file
    unpickler = _Unpickler(source)
    unpickler.start = Player(session, "Playing a fork, in memory.")
    design, commands, states = unpickler.load()
    for each in reversed(commands):
        session.add_command(each)
    session.states.adopt(states)
    return unpickler.start.fork(), design


_unpack_once = lru_cache(maxsize=1)(unpack)
