"""`do:` lists: how a world's own files make things happen, with no code and no model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from moollm_nb.rules import building, facts, inventory, reach, speech
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world import values
from moollm_nb.world.errors import CommandError, did_you_mean, offer
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, read_thing

Owner = Thing | Room

DEEPEST = 16  # A `do:` list may run a command that sets off another.
MOST_STEPS = 5000  # In one command.
COST_OF_A_SPAWN = 10


def carry_out(turn: Turn, steps: Any, owner: Owner) -> None:
    """Take each step in turn. `owner` is whoever wrote them, and is `self` in them."""
    if turn.depth >= DEEPEST:
        raise CommandError(
            f"The do: lists of {owner.name} set each other off over {DEEPEST} times."
        )
    inner = replace(turn, depth=turn.depth + 1)
    for step in values.several(steps):
        if turn.spend(1) > MOST_STEPS:
            raise CommandError(f"One command may take at most {MOST_STEPS:,} steps of do: lists.")
        _take(inner, step if isinstance(step, dict) else {"run": step}, _as_it_is_now(turn, owner))


def _take(turn: Turn, step: Mapping[str, Any], owner: Owner) -> None:
    if "if" in step:
        is_true = facts.truth(turn, values.text(step["if"]), owner)
        rest = {key: value for key, value in step.items() if key not in ("if", "then", "else")}
        carry_out(turn, step.get("then") or rest if is_true else step.get("else"), owner)
        return
    for word, argument in step.items():
        if word not in STEPS:
            hint = did_you_mean(word, STEPS) + offer("Steps", [*STEPS, "if"])
            raise CommandError(f'{owner.sheet.file}: a do: list has no step "{word}".{hint}')
        STEPS[word](turn, argument, _as_it_is_now(turn, owner))


def _say(turn: Turn, words: Any, owner: Owner) -> None:
    speaker = owner.id if isinstance(owner, Thing) else paths.name(owner.path)
    speech.say(turn, values.prose(words), speaker)
    turn.tell(f"{owner.name}: {values.prose(words)}")


def _tell(turn: Turn, words: Any, _: Owner) -> None:
    turn.tell(values.prose(words))


def _run(turn: Turn, line: Any, owner: Owner) -> None:
    if turn.place:
        raise CommandError(f"{owner.sheet.file}: nobody is there to run a command on a tick.")
    turn.host.perform(turn, values.text(line))


def _set(turn: Turn, fields: Any, owner: Owner) -> None:
    for name, value in _fields_in(fields, "set", owner).items():
        building.set_field(turn, *_field(turn, name, owner), value)


def _add(turn: Turn, amounts: Any, owner: Owner) -> None:
    for name, amount in _fields_in(amounts, "add", owner).items():
        subject, keys = _field(turn, name, owner)
        was, more = (
            values.number(values.dig(subject.sheet.fields, *keys) or 0),
            values.number(amount),
        )
        if was is None or more is None or values.number(was + more) is None:
            raise CommandError(
                f"{owner.sheet.file}: cannot add {amount} to {name}. Both must be numbers."
            )
        building.set_field(turn, subject, keys, values.tidy(was + more))


def _spawn(turn: Turn, what: Any, owner: Owner) -> None:
    """A name, the fields of a new thing, or a file to copy."""
    turn.spend(COST_OF_A_SPAWN - 1)
    fields = dict(values.mapping(what))
    if paths.is_yaml(written := values.text(what)):
        file = paths.resolve(paths.parent(owner.sheet.file), written)
        if not file or turn.files.kind(file) != "file":
            raise CommandError(f"{owner.sheet.file}: there is no {written} to spawn.")
        fields = dict(read_thing(turn.files, file).fields)
        written = paths.stem(file)
    thing = building.create(turn, values.line(fields.pop("name", None)) or written, fields)
    turn.tell(f"{thing.name} appears.")


def _remove(turn: Turn, name: Any, owner: Owner) -> None:
    thing = owner if values.text(name) == "self" else reach.find(turn, values.text(name))
    if isinstance(thing, Room):
        raise CommandError(f"{owner.sheet.file}: a room cannot remove itself.")
    inventory.destroy(turn, thing)


STEPS: Mapping[str, Callable[[Turn, Any, Owner], None]] = {
    "say": _say,
    "tell": _tell,
    "set": _set,
    "add": _add,
    "spawn": _spawn,
    "remove": _remove,
    "run": _run,
}


def _fields_in(argument: Any, word: str, owner: Owner) -> Mapping[str, Any]:
    if not isinstance(argument, dict):
        raise CommandError(f"{owner.sheet.file}: write it as {word}: {{field: value}}.")
    return argument


def _field(turn: Turn, name: str, owner: Owner) -> tuple[Owner | Exit, tuple[str, ...]]:
    """`oil` is the owner's. `player.gold`, `room.lighting` and `north.locked` are others'."""
    owner = _as_it_is_now(turn, owner)
    first, *rest = name.split(".")
    others: dict[str, Owner | Exit] = {
        **turn.here.exits,
        **{paths.name(room.path): room for room in turn.here.children},
        **{each.id: each for _, each in reach.at_hand(turn)},
    }
    others = {key: each for key, each in others.items() if key not in owner.fields}
    others |= {"self": owner, "player": turn.actor, "me": turn.actor, "room": turn.here}
    subject, keys = (others[first], rest) if rest and first in others else (owner, [first, *rest])
    if isinstance(subject, Character) and keys[0] in ("location", "home"):
        raise CommandError(f"{owner.sheet.file}: to move somebody, run a command such as go north.")
    return subject, tuple(keys)


def _as_it_is_now(turn: Turn, owner: Owner) -> Owner:
    """An earlier step may have changed it, or picked it up."""
    if isinstance(owner, Room):
        return turn.atlas.room(owner.path) or owner
    if owner.form == "file" and turn.files.kind(owner.path):
        return read_thing(turn.files, owner.path)
    return next((each for _, each in reach.at_hand(turn) if each.id == owner.id), owner)
