"""Each tick, goods go to the best score; then by the shortest way; then to the first to ask."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

from msgspec import Struct

from moollm_nb.commands.hooks import state_in_record
from moollm_nb.extend import Turn, on_tick
from moollm_nb.features.logistics import dialect, network, shipments
from moollm_nb.features.logistics.network import GoodsRequest
from moollm_nb.rules import stacks
from moollm_nb.storage import records
from moollm_nb.world.dialects import values
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

USUAL_BOTS = 4  # That a room may have out at once. A way that is all belts needs none.
USUAL_LOAD = 100
DECISIONS_KEPT = 30
# Whom each mode may take from, keenest giver first.
SOURCES = {
    "requester": ("active-provider", "buffer", "storage", "passive-provider"),
    "buffer": ("active-provider", "storage", "passive-provider"),
    "storage": ("active-provider",),
}


class Decision(Struct, frozen=True):
    """Goods that were sent somewhere, and why."""

    tick: int
    item: str
    source: str
    to: str
    why: str


class Ledger(Struct, frozen=True):
    """The tick at which each open request began, and the latest decisions."""

    asked: dict[str, int] = {}
    decisions: tuple[Decision, ...] = ()


@dataclass(frozen=True)
class Match:
    """Goods that could meet a request, and the way that they would go."""

    request: GoodsRequest
    source: Room
    thing: Thing
    way: list[Exit]
    count: int
    asked: int

    @property
    def rank(self) -> tuple[float, int, int, int]:
        keenness = SOURCES["requester"].index(dialect.mode_of(self.source))
        return -self.request.score, len(self.way), self.asked, keenness

    @property
    def carrier(self) -> str:
        return "belt" if all(map(dialect.is_belt, self.way)) else "bot"

    def __str__(self) -> str:
        request = self.request
        way = f"{len(self.way)} away, asking since tick {self.asked}"
        sums = f"{request.label}: {request.arithmetic}"
        return f"{request.room} scores {request.score:g} ({sums}), {way}"


def ledger(turn: Turn) -> Ledger:
    return records.load(turn.files, "world", "logistics", Ledger)


@state_in_record
def order_of_requests(_: Turn, name: str, record: dict[str, Any]) -> dict[str, Any] | None:
    """Keep, of the ledger, only which open requests are older than which."""
    if name != "world/logistics":
        return None
    asked = values.mapping(record.get("asked"))
    ticks = sorted(set(asked.values()))
    return {key: ticks.index(tick) for key, tick in asked.items() if tick != ticks[-1]}


@on_tick
def run(turn: Turn, tick: int) -> Iterator[tuple[str, str]]:
    """Load goods, and move every shipment by a room."""
    _dispatch(turn, tick)
    for shipment in shipments.under_way(turn):
        yield shipment.carrier, shipments.advance(turn, shipment)


def _dispatch(turn: Turn, tick: int) -> None:
    rooms = [room for room in network.active_rooms(turn) if dialect.mode_of(room)]
    if not rooms:
        return
    requests = [each for room in rooms for each in _requests(turn, room)]
    before = ledger(turn)
    asked = {
        each.key: before.asked.get(each.key, tick) for each in requests if _lack(turn, each) > 0
    }
    givers = [e.path for e in rooms if dialect.mode_of(e) != "requester" and network.goods_in(e)]
    decisions = list(before.decisions)
    while matches := sorted(_matches(turn, requests, givers, asked), key=lambda each: each.rank):
        best = matches[0]
        rivals = {
            str(each)
            for each in matches
            if each.thing == best.thing and each.request != best.request
        }
        why = f"{best.count} by {best.carrier}. {best}." + "".join(
            f" It beat: {each}." for each in sorted(rivals)[:3]
        )
        shipments.load(turn, best.source, best.thing, best.count, best.request.room, best.carrier)
        decisions.append(Decision(tick, best.thing.id, best.source.path, best.request.room, why))
    records.save(
        turn.files, "world", "logistics", Ledger(asked, tuple(decisions[-DECISIONS_KEPT:]))
    )


def _requests(turn: Turn, room: Room) -> list[GoodsRequest]:
    if dialect.mode_of(room) == "storage":
        only = values.line(room.stores_only)
        return [GoodsRequest(room.path, "storage", only, (), inf, 0, "takes what is pushed out")]
    return list(network.requests_of(turn, room))


def _lack(turn: Turn, request: GoodsRequest) -> float:
    """Return how many a request still needs, counting the goods that are on their way."""
    room = turn.atlas.room(request.room)
    here = [e for e in (room.things if room else ()) if request.is_met_by(*network.kind_of(e))]
    coming = [
        each.count
        for each in _under_way(turn)
        if each.to == request.room and request.is_met_by(each.item, each.tags)
    ]
    return request.count - sum(each.count for each in here) - sum(coming)


def _under_way(turn: Turn) -> list[dialect.Shipment]:
    return turn.files.cache.get(_shipments, turn, None)


def _shipments(turn: Turn, _: None) -> list[dialect.Shipment]:
    return shipments.under_way(turn)


def _matches(
    turn: Turn,
    requests: list[GoodsRequest],
    givers: list[str],
    asked: dict[str, int],
) -> Iterator[Match]:
    for request in requests:
        room, lack = turn.atlas.room(request.room), _lack(turn, request)
        if room is None or lack <= 0:
            continue
        for source in filter(None, map(turn.atlas.room, givers)):
            if dialect.mode_of(source) not in SOURCES[dialect.mode_of(room)]:
                continue
            goods = [e for e in network.goods_in(source) if request.is_met_by(*network.kind_of(e))]
            way = network.ways_between(turn, source).get(room.path) if goods else None
            if not (way and _may_supply(turn, source, room, way)):
                continue
            for thing in goods:
                if (count := _load_of(turn, thing, source, room, lack)) > 0:
                    yield Match(request, source, thing, way, count, asked.get(request.key, 0))


def _may_supply(turn: Turn, source: Room, room: Room, way: list[Exit]) -> bool:
    if dialect.network_of(source) != dialect.network_of(room):
        return False
    out = [each for each in _under_way(turn) if each.source == source.path]
    if all(map(dialect.is_belt, way)):  # A belt takes one load a tick.
        return not any(each.at == source.path and each.to == room.path for each in out)
    bots = dialect.bots_of(source)
    return sum(each.carrier == "bot" for each in out) < min(
        USUAL_BOTS if bots is None else bots, 100
    )


def _load_of(turn: Turn, thing: Thing, source: Room, room: Room, lack: float) -> int:
    if not thing.is_stack:
        return 1
    coming = sum(
        each.count for each in _under_way(turn) if (each.to, each.item) == (room.path, thing.id)
    )
    most = dialect.load_of(source) or USUAL_LOAD
    return int(min(thing.count, lack, most, stacks.space_for(turn, room, thing.id) - coming))
