"""The `move` step: a character takes a random exit, or goes to a free room."""

import ast
from collections.abc import Callable, Iterator, Mapping
from itertools import compress
from random import Random
from typing import Any

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.simulation import counting, dialect, groups
from moollm_nb.features.simulation.dialect import Move
from moollm_nb.rules import access, do_lists, hooks, movement, owners, ways
from moollm_nb.rules.owners import Owner
from moollm_nb.world.conditions import Unknown
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character


@hooks.do_steps
def steps(_: Turn) -> Mapping[str, Callable[[Turn, Any, Owner], Room | None]]:
    return {"move": move_step}


def move_step(turn: Turn, written: Any, owner: Owner) -> Room | None:
    """Move the list's character, or else whoever is acting. With nowhere to go, they stay."""
    try:
        move = dialect.move_in(written)
        theirs = _turn_of_mover(turn, owner)
        # A float would be hashed, and a browser's 32-bit Python hashes it to another number.
        # This integer is the hash that a 64-bit Python gives.
        chosen = _choose(theirs, move, Random(int(do_lists.draw(turn) * 2**61)))
    except (ValueError, Unknown) as fault:
        raise CommandError(f"{owner.sheet.file}: {fault}") from fault
    if chosen is None:
        return None
    room = movement.jump(theirs, chosen)
    if theirs.actor_file == turn.actor_file and not turn.place:
        turn.told.extend([f"You move to {room.name}.", *theirs.told])
    else:
        turn.tell(f"{theirs.actor.name} moves to {room.name}.")
    return room


def _turn_of_mover(turn: Turn, owner: Owner) -> Turn:
    if isinstance(owner, Character):
        if not (owner.has_file and owners.as_it_is_now(turn, owner)):
            raise ValueError(
                f"{owner.name} can move only with a file of its own, or if autonomous."
            )
        turn = turn.taken_by(owner)
    elif turn.place:
        raise ValueError("on a tick, only a character can move.")
    return turn.but(place="", hook_room="", is_nested=True, told=[])


def _choose(turn: Turn, move: Move, chance: Random) -> Room | None:
    """Of the rooms that meet `where`, take the `best`, or draw by `weight`, or else take any."""

    def read(tree: ast.expr, reading: counting.Reading, among: list[Room]) -> list[float]:
        members: list[groups.Member] = [(room, room.path) for room in among]
        return [
            each or 0 for each in counting.read_for_each(turn, turn.actor, members, tree, reading)
        ]

    found = (
        each for each in _shuffled(_within_range(turn, move), chance) if _is_open(turn, move, each)
    )
    if not (move.where or move.best or move.weight):
        return next(found, None)
    rooms = list(found)
    if move.where:
        rooms = list(compress(rooms, read(move.where, counting.is_so, rooms)))
    if move.best and (scores := read(move.best, counting.number_of, rooms)):
        highest = max(scores)
        rooms = [room for room, score in zip(rooms, scores, strict=True) if score == highest]
    if move.weight:
        weights = [max(each, 0) for each in read(move.weight, counting.number_of, rooms)]
        return chance.choices(rooms, weights)[0] if any(weights) else None
    return rooms[0] if rooms else None


def _within_range(turn: Turn, move: Move) -> list[Room]:
    if move.to != "exit":
        return groups.every_room(turn, "world").copy()
    targets = dict.fromkeys(way.target for way in ways.ways_from(turn, turn.here) if not way.locked)
    return [room for path in targets if path and (room := turn.atlas.room(path))]


def _is_open(turn: Turn, move: Move, room: Room) -> bool:
    if move.to == "free" and groups.characters_in(turn, room.path):
        return False
    return room != turn.here and access.may_see(turn, room) and not access.refusal(turn, room)


def _shuffled(rooms: list[Room], chance: Random) -> Iterator[Room]:
    """Empty a list in a random order. Most moves need only the first few of a large world."""
    while rooms:
        yield rooms.pop(chance.randrange(len(rooms)))
