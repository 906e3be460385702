"""What the player's character could know. In game mode, that is all that the player is shown."""

from msgspec import Struct

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records
from moollm_nb.storage.cache import remembered
from moollm_nb.world import contents
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


class Visits(Struct, frozen=True):
    rooms: tuple[str, ...] = ()


def visited(turn: Turn) -> frozenset[str]:
    """Return the paths of the rooms that the actor has stood in, in a game."""
    return _recorded(turn, turn.actor_file) | {turn.here.path}


def note_visits(turn: Turn, *rooms: Room) -> None:
    known = _recorded(turn, turn.actor_file)
    if new := {room.path for room in rooms} - known:
        records.save(turn.files, "visits", turn.actor_file, Visits(tuple(sorted(known | new))))


def knows(turn: Turn, path: str | None) -> bool:
    """Say whether a room may be named to the player, or by them."""
    return (
        not turn.is_players_move
        or path == turn.here.path
        or path in _recorded(turn, turn.actor_file)
    )


def can_reach_into(turn: Turn, room: Room) -> bool:
    """Say whether a path may lead to a room's things. In a game, only this room's are at hand."""
    return not turn.is_players_move or room.whole == turn.here.whole


def can_see_into(turn: Turn, holder: Thing) -> bool:
    """Say whether a container shows what it holds. In a game, one that is shut does not."""
    return not (turn.is_players_move and holder.is_shut)


def seen_in(turn: Turn, holder: Thing) -> list[Thing]:
    return contents.open_contents(turn.atlas, holder) if can_see_into(turn, holder) else []


def key_to(turn: Turn, lock: Exit | Thing) -> str:
    """Return the name of a lock's key. In a game, finding that out is the puzzle."""
    return "" if turn.game else lock.key


@remembered
def _recorded(turn: Turn, actor_file: str) -> frozenset[str]:
    return frozenset(records.load(turn.files, "visits", actor_file, Visits).rooms)
