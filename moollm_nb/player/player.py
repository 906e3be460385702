"""A Player, who does things in an open world, and the Result of each command."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, Self, TypeVar

from moollm_nb.commands import background
from moollm_nb.commands.reply import Reply, Table
from moollm_nb.commands.session import Session
from moollm_nb.commands.vocabulary import Command, Handler
from moollm_nb.conversation import Conversation
from moollm_nb.conversation.agents import Function
from moollm_nb.features.agents import admitting, observing, results, state_keys
from moollm_nb.features.conversation.dungeon_master import verbs as dungeon_master
from moollm_nb.features.conversation.voices import Conversations
from moollm_nb.features.games import scoring
from moollm_nb.features.pipelines import payloads, stages, thrown_values
from moollm_nb.render.text import as_text
from moollm_nb.rules import movement, reach, room_names, ways
from moollm_nb.rules.actions import RegisteredActions
from moollm_nb.rules.model_access import ModelAccess
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.yaml.emit import as_data
from moollm_nb.world import opening
from moollm_nb.world.copies import forking
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.errors import CommandError, harmless
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing
from moollm_nb.world.world import World

A = TypeVar("A", bound=Function)
H = TypeVar("H", bound=Handler)
F = TypeVar("F", bound=Callable[..., object])


class Result:
    """What a command replied: a record of that moment, as text or HTML, and a value."""

    def __init__(self, reply: Reply) -> None:
        self._reply = reply

    @property
    def value(self) -> object:
        return self._reply.value

    @cached
    def text(self) -> str:
        return as_text(self._reply)

    def to_dict(self) -> dict[str, Any]:
        """Return the reply as JSON data: `ok`, `text`, `blocks` and `value`."""
        return results.as_dict(self._reply, self.text)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        from moollm_nb.render.html import as_html

        return as_html(self._reply)


class Player:
    """A character in an open world. Get one from `play` or `open_world`."""

    def __init__(self, session: Session, opened: str) -> None:
        self._own_session = session
        self._opened = opened
        session.states.provide(Player, self)

    @property
    def _session(self) -> Session:
        return self._own_session.or_running_fork()

    def __repr__(self) -> str:
        if self._session.closed:
            return "<Player, closed>"
        return self._session.read(
            lambda turn: harmless(f"<Player {turn.actor.id} in {turn.here.path}>")
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def do(self, command: str) -> Result:
        """Run a command. A mistake raises CommandError, and changes nothing.

        If a line of several commands stops part way, what was done stays done, and the result's
        value is the CommandError.
        """
        return Result(self._session.run(command))

    @property
    def world(self) -> World:
        return self._session.world

    @property
    def here(self) -> Room:
        in_a_step = self._session.is_in_a_step()
        return self._session.read(lambda turn: turn.here if in_a_step else turn.here.live())

    @property
    def inventory(self) -> list[Thing]:
        return self._session.read(reach.carried)

    @property
    def stack(self) -> list[Room]:
        """The rooms entered and not yet returned from, outermost first."""
        return self._session.read(lambda turn: [room.live() for room in movement.stack(turn)])

    @property
    def score(self) -> float:
        """The points from `score:` steps, and from the goals that have been met."""
        return self._session.read(scoring.score)

    @property
    def outcome(self) -> str | None:
        """How the game has ended: "win" or "lose", or None while it goes on."""
        return self._session.read(scoring.outcome)

    def observe(self) -> dict[str, Any]:
        """Return what your character perceives, and has heard since last time, as JSON data."""
        return self._session.read(
            lambda turn: observing.observe(turn, scoring.score(turn), scoring.outcome(turn))
        )

    def admissible(self) -> list[str]:
        """List, in alphabetical order, commands that would be accepted now."""
        return self._session.read(
            lambda turn: admitting.admissible(turn, has_ended=bool(scoring.outcome(turn)))
        )

    def state_key(self) -> str:
        """Return a short text that is equal for equal states, however they were reached."""
        return self._session.read(state_keys.state_key)

    @contextmanager
    def visit(self, room: str) -> Iterator[Room]:
        """Enter a room for the length of a `with` block, and come back however the block ends."""
        session = self._session
        actor, frames = session.read(lambda turn: (turn.actor, movement.frames(turn)))
        self.do(f"enter {room}")
        try:
            yield self.here
        finally:
            line = f'zoom in "{frames[-1]}"'
            session.change(line, lambda turn: movement.return_to(turn.taken_by(actor), frames))

    def fork(self) -> Player:
        """Return an independent Player on a copy of the world that is only in memory."""
        fork = Player(self._session.fork(), "Playing a fork, in memory.")
        if self._conversations.model:
            fork._conversations.offer_model(fork._session.states.get(ModelAccess))
        return fork

    def __deepcopy__(self, _: object) -> Player:
        return self.fork()

    def save(self, folder: str | Path) -> Path:
        """Write the world, with its history, into a new or empty folder, and return that."""
        place = Path(folder).expanduser()
        forking.save(self._session.fork().world, place)
        return place

    def command(self, *patterns: str, character: bool = False) -> Callable[[H], H]:
        """Decorate a function `(turn, *slots)` to add a verb: `@me.command("paint THING WORD")`.

        It returns a Reply or a string, and its docstring is its help. With `character`, a world's
        `do:` lists and a model may use it too.
        """
        if not all(isinstance(each, str) for each in patterns):
            raise CommandError('A command needs a pattern, as in: @me.command("paint THING WORD")')

        def register(function: H) -> H:
            @wraps(function)
            def call(turn: Turn, *slots: object) -> Reply | str | None:
                with turn.state(Session).within(turn):  # So `me.do` is done by whoever acts.
                    return function(turn, *slots)

            self._session.add_command(Command(call, patterns, character, topic="Yours"))
            return function

        return register

    def action(self, verb: str, on: str, **fields: object) -> Callable[[F], F]:
        """Decorate a function `(me, thing)` to make it a verb of a thing, an `@tag` or a room.

        Keywords such as `score` and `guard` are those of a YAML action. Its `me.do` calls are all
        one step, taken by whoever acts, and any text that it returns is shown. A third parameter
        is given the rest of the line.
        """

        def register(function: F) -> F:
            third = _third_parameter(function)

            def call(turn: Turn, thing: Thing | Room) -> None:
                me = turn.state(Player)  # In a fork, that is the fork.
                typed = str(turn.action_arguments.get("argument", ""))
                is_given = third and (typed or third.default is third.empty)
                with me._session.within(turn):
                    turn.tell(str(function(me, thing, *[typed] * bool(is_given)) or ""))

            about = {"description": function.__doc__} if function.__doc__ else {}
            about |= {"parameters": third.name} if third else {}
            action = Action(values.slug(verb), as_data({**about, **fields}), call)
            registered = self._session.states.get(RegisteredActions).by_subject_and_verb
            registered[values.fold(on), action.verb] = action
            self._session.notify()
            return function

        return register

    def stage(
        self, room: str, executor: Executor | None = None, batch_size: int = 0
    ) -> Callable[[F], F]:
        """Decorate a function to make it a room's processor: from an item's value to the next.

        It may return None to drop the item, or yield several. With a `batch_size`, here or in the
        room's file, it is given a list. An `executor` runs it on threads, processes or a cluster.
        """
        path = self._session.read(lambda turn: room_names.find_room(turn, room, False).path)

        def register(function: F) -> F:
            self._session.states.get(stages.Processors).functions[path] = (
                function,
                executor,
                batch_size,
            )
            self._session.notify()
            return function

        return register

    def throw(self, value: object, exit: str, name: str = "value") -> Result:
        """Send data, text, bytes, a DataFrame, an array or a figure through an exit, as a file."""

        def send(turn: Turn) -> str:
            way = ways.find_way(turn, exit)
            return thrown_values.deliver(turn, name, *payloads.encode(value), way)

        words = (f'"{each}"' if " " in each else each for each in (name or "value", exit))
        file = self._session.change(f"throw {' '.join(words)}", send)
        return Result(Reply(f"{name} landed in {file}."))

    def trust(self) -> Result:
        """Let the world's scripts run, as they are now. One that changes must be trusted again."""
        scripts = self._session.read(stages.trust)
        if scripts and background.IN_A_BROWSER:
            return Result(Reply("A browser cannot run scripts, so trusting them changes nothing."))
        table = Table(("Room", "Command"), tuple((each.room, each.command) for each in scripts))
        return Result(
            Reply("These may now run:", table) if scripts else Reply("This world has no scripts.")
        )

    def mount(self, name: str, path: str | Path) -> Room:
        """Add any folder to the world, read-only, as the room `@name`. Nothing in it is run."""
        room = self.world.mount(name, opening.world_folder(path))
        self._session.notify()
        return self.world.rooms[room]

    @property
    def conversation(self) -> Conversation:
        """The conversation of the room that you are in."""
        return self._conversations.here(self._session)

    def agent(self, name: str) -> Callable[[A], A]:
        """Decorate a function `(message)` to speak for a character, or as a new voice here.

        It returns what to say, or None to pass.
        """

        def register(function: A) -> A:
            self._conversations.cast(self._session, name, function)
            return function

        return register

    def use_model(self, name: str, base_url: str | None = None, **options: Any) -> None:
        """Let characters speak through an OpenAI-compatible endpoint. See `Model.use`."""
        self._conversations.model.use(name, base_url, **options)
        self._conversations.offer_model(self._session.states.get(ModelAccess))
        self._session.notify()

    def record(self, file: str | Path) -> None:
        """Save every exchange with the model from now on."""
        self._conversations.model.record(file)

    def replay(self, file: str | Path) -> None:
        """Serve a recording in place of a model. It needs no key and no network."""
        self._conversations.model.replay(file)
        self._conversations.offer_model(self._session.states.get(ModelAccess))
        self._session.notify()

    def dungeon_master(self, on: bool = True, build: bool = False) -> Result:
        """Send the model every line that is not a command. With `build`, it may make things too."""
        return Result(dungeon_master.configure(self._session, on, build))

    def close(self) -> None:
        self._session.close()

    @property
    def _conversations(self) -> Conversations:
        return self._session.states.get(Conversations)


def reply_of(result: Result) -> Reply:
    return result._reply


def session_of(player: Player) -> Session:
    return player._session


def _third_parameter(function: Callable[..., object]) -> inspect.Parameter | None:
    """Return the parameter that takes an action's argument. `n=n` in a loop's lambda is not one."""
    for each in list(inspect.signature(function).parameters.values())[2:3]:
        is_open = isinstance(each.default, type | str | None) and each.default in (
            each.empty,
            None,
            "",
        )
        if each.kind <= each.POSITIONAL_OR_KEYWORD and is_open:
            return each
    return None
