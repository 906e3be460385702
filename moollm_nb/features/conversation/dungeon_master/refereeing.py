"""Running the dungeon master's commands as the player's own, with only the verbs it may use."""

from collections.abc import Sequence
from dataclasses import dataclass

from moollm_nb.commands import hooks, interpreter, lines
from moollm_nb.commands.reply import settled
from moollm_nb.commands.vocabulary import Command
from moollm_nb.extend import CommandError, Reply, Turn
from moollm_nb.features.conversation.acting import SPEECH
from moollm_nb.rules.questions import Which
from moollm_nb.world.exits import DIRECTIONS, direction

BUILDING = ("create", "describe", "dig")
MOVING = ("go", "enter", "exit", "back", "cd", "jump", "climb", "drive")
END_OF_COMMAND = ".\n"  # In a step of several. No typed line ends so, as each is stripped.


@dataclass(frozen=True)
class Ruling:
    """A command that the model proposed, and the world's reply or its refusal."""

    command: str
    reply: Reply
    refusal: CommandError | None = None
    line: str = ""  # What was done, as the journal keeps it.
    stops: bool = False  # Whether the commands after it would now be done in the wrong place.


def journalled(rulings: Sequence[Ruling]) -> str:
    done = [each.line for each in rulings if each.line]
    return done[0] if len(done) == 1 else "".join(each + END_OF_COMMAND for each in done)


def rule_on(turn: Turn, command: str, may_build: bool) -> Ruling:
    """Try a command. A refused move, or a question for the player, stops those after it."""
    turn = _restricted(turn.as_played(), may_build)
    memory, verb = turn.state(lines.Memory), command.split()[0].lower()
    if verb == "go" and not interpreter.reading(turn, command):  # A model often writes `go ROOM`.
        walk = f"go to{command[2:]}"
        command = walk if interpreter.reading(turn, walk) else command
    try:
        with turn.attempt():
            reply, line = lines.run(turn, command, memory.recalled._replace(question=None))
            reply = reply if verb in SPEECH else settled(reply)  # Speech waits for its answers.
    except CommandError as refusal:
        is_a_move = verb in MOVING or direction(verb) in DIRECTIONS or verb in turn.here.exits
        return Ruling(command, Reply(), refusal, stops=is_a_move or isinstance(refusal, Which))
    return Ruling(command, reply, line=line, stops=isinstance(reply.value, CommandError))


def _restricted(turn: Turn, may_build: bool) -> Turn:
    """Return a turn that refuses an author's verbs, and sends no refusal back to the model."""

    def check(turn: Turn, command: Command, _: list[object]) -> None:
        if turn.is_nested or command.character:
            return
        if not (command.builds and command.verbs[0] in BUILDING):
            raise CommandError(f"The dungeon master cannot use {command.verbs[0].upper()}.")
        if not may_build:
            raise CommandError("The dungeon master may not build. See --build in: %world")

    checks = (check, *turn.listeners.get(hooks.before_verb, ()))
    return turn.but(listeners={**turn.listeners, hooks.before_verb: checks, hooks.on_refusal: ()})
