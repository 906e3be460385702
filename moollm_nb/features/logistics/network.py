"""The rooms that take part in logistics: their goods, their requests and the ways between them."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from moollm_nb.extend import Turn
from moollm_nb.features.logistics import dialect
from moollm_nb.rules import actions, condition_values
from moollm_nb.storage.cache import remembered
from moollm_nb.world.dialects import values
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@dataclass(frozen=True)
class GoodsRequest:
    """A room wants to hold `count` of something."""

    room: str
    label: str
    item: str
    tags: tuple[str, ...]
    count: float
    score: float
    arithmetic: str

    @property
    def key(self) -> str:
        return f"{self.room} {self.label} {self.item} {' '.join(self.tags)}"

    def is_met_by(self, item: str, tags: tuple[str, ...]) -> bool:
        kinds = {values.fold(each) for each in (item, *tags)}
        return all(values.fold(each) in kinds for each in filter(None, (self.item, *self.tags)))


def active_rooms(turn: Turn) -> list[Room]:
    """Return the rooms whose files, or whose containers' files, speak of logistics."""
    return turn.atlas.rooms_with(*dialect.SIGNS)


def goods_in(room: Room) -> list[Thing]:
    """Return a room's stacks, and the loose things that could be carried off."""
    piles = [each for each in room.things if each.is_stack]
    return piles + [each for each in room.things if _is_loose(each, room)]


def _is_loose(thing: Thing, room: Room) -> bool:
    is_fixed = thing.has_home or thing.is_room or thing.rider or dialect.is_machinery(thing, room)
    return (thing.has_file or thing.is_folder) and thing.portable and not is_fixed


def kind_of(thing: Thing) -> tuple[str, tuple[str, ...]]:
    """Return the id and kinds that a request may ask for. `gear-2.yml` is still a gear."""
    numbered = re.fullmatch(r"(.+)-\d+", thing.id) if not thing.is_stack else None
    kinds = (values.slug(thing.name), *thing.tags, *sorted(thing.types))
    return thing.id, (*kinds, numbered[1]) if numbered else kinds


def requests_of(turn: Turn, room: Room) -> Iterator[GoodsRequest]:
    """Yield what a requester or a buffer asks for. Conditions are judged in the room itself."""
    if dialect.mode_of(room) not in ("requester", "buffer"):
        return
    turn = turn.but(place=room.path)
    for want, score, priority in dialect.listed_wants(room):
        sums = f"{score:g} for {priority} priority"
        yield GoodsRequest(room.path, "request_list", want.item, want.tags, want.count, score, sums)
    for advert, condition, wants in dialect.advertised_wants(room):
        advert = actions.with_values(turn, room, advert)
        score, sums = advert.base_score, f"{advert.base_score:g} base"
        if condition:
            truth = condition_values.truth(turn, condition, room)
            bonus = advert.bonus if truth else 0
            verdict = {True: "true", False: "false", None: "unknown"}[truth]
            score, sums = score + bonus, f"{sums} + {bonus:g} ({condition}: {verdict})"
        for want in wants:
            yield GoodsRequest(
                room.path, advert.verb, want.item, want.tags, want.count, score, sums
            )


@remembered
def ways_between(turn: Turn, start: Room) -> dict[str, list[Exit]]:
    """Return the shortest way to each room that a bot could reach. Belts are tried first."""
    found: dict[str, list[Exit]] = {start.path: []}
    frontier = deque([turn.atlas.room(start.path) or start])
    while frontier:
        room = frontier.popleft()
        for way in sorted(room.ways, key=lambda each: not dialect.is_belt(each)):
            other = turn.atlas.room(way.target) if way.target and way.target not in found else None
            if other and not (
                way.locked or way.hidden or other.is_apart or other.visibility == "secret"
            ):
                found[other.path] = [*found[room.path], way]
                frontier += [] if dialect.is_restricted(other) else [other]
    return found
