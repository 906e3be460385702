"""Where a stage's output goes: by `routing_rules`, else the exit `next`, else the only exit."""

from typing import Any

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.pipelines import dialect, payloads, queues
from moollm_nb.features.pipelines.stages import Payload, stage_of
from moollm_nb.rules import condition_values, ways
from moollm_nb.storage import encodings
from moollm_nb.world import conditions
from moollm_nb.world.conditions import Described, Unknown
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean
from moollm_nb.world.exits import Exit, direction
from moollm_nb.world.rooms import Room

Destination = tuple[str, str]  # A folder, and why the item goes there.


class Router:
    """Chooses where each output of a room goes. One router serves a whole batch."""

    def __init__(self, turn: Turn, room: Room) -> None:
        self._turn, self._room = turn, room
        self._rules = dialect.routing_rules(room)
        self._inboxes: dict[str, str] = {}
        self._onward = queues.onward_exit(room)

    def destinations(self, item: Payload) -> list[Destination]:
        """Return where an item goes, by the first rule that is true. Each exit gets a copy."""
        for rule in self._rules:
            names = _Names(self._turn, self._room, item)
            if rule.condition and conditions.truth(rule.condition, names, {}):
                return self._through(rule.exits, f", as {rule.condition}")
        for rule in self._rules:
            if rule.default is not None:
                return self._through(rule.default, ", by default")
        if self._onward:
            return self._through((self._onward.name,), "")
        if queues.ways_on(self._room):
            raise CommandError(
                f"{self._room.path} has several exits, and no rule or exit `next` chooses one."
            )
        return [(self._room.path, "kept")]

    def rooms_fed(self) -> list[Room]:
        """Return every room that an output might go to from here."""
        names = [name for rule in self._rules for name in (*rule.exits, *(rule.default or ()))]
        ways_out = map(self._way, names)
        targets = (way.target for way in (*ways_out, self._onward) if way and way.target)
        return list(filter(None, map(self._turn.atlas.room, targets)))

    def _way(self, name: str) -> Exit | None:
        exits = self._room.exits
        return exits.get(direction(name)) or exits.get(direction(name.removeprefix("door-")))

    def _through(self, names: tuple[str, ...], why: str) -> list[Destination]:
        if not names:
            raise CommandError(f"A routing rule of {self._room.path} has no throw_to.")
        return [(self._inbox(name), f"sent {name}{why}") for name in names]

    def _inbox(self, name: str) -> str:
        if name not in self._inboxes:
            if (way := self._way(name)) is None:
                hint = did_you_mean(name, self._room.exits)
                raise CommandError(f'{self._room.path} has no exit "{name}".{hint}')
            if (room := ways.beyond(self._turn, way)).is_apart:
                raise CommandError(f"Nothing can be sent {name}: {room.path} is read-only.")
            self._inboxes[name] = room.inbox
        return self._inboxes[name]


def errors_room(turn: Turn, room: Room) -> Room | None:
    """Return where the exit `errors` leads, if failed items can be sent there."""
    way = room.exits.get("errors")
    beyond = turn.atlas.room(way.target) if way and way.target and not way.locked else None
    return beyond if beyond and not beyond.is_apart and beyond != room else None


def passes_items_on(turn: Turn, room: Room) -> bool:
    """Say whether a room with no processor forwards items.

    It does if it says where to, or if it only feeds a stage.
    The room where that stage's results end up does not, or they would go round again.
    """
    if _says_where_to(room):
        return True
    way = queues.onward_exit(room)
    beyond = turn.atlas.room(way.target) if way and way.target else None
    return bool(beyond and stage_of(turn, beyond) and room not in _fed_from(turn, beyond))


def _says_where_to(room: Room) -> bool:
    return bool(dialect.routing_rules(room)) or "next" in room.exits


def _fed_from(turn: Turn, start: Room) -> set[Room]:
    seen, waiting = {start}, [start]
    while waiting:
        room = waiting.pop()
        if _says_where_to(room) or stage_of(turn, room):
            new = set(Router(turn, room).rooms_fed()) - seen
            seen |= new
            waiting += new
    return seen


class _Names:
    """Looks up a rule's names: the item's fields, its `name`, `suffix`, `size` and `text`."""

    def __init__(self, turn: Turn, room: Room, item: Payload) -> None:
        self._item, self._otherwise = item, condition_values.names(turn, room)

    def __call__(self, name: str) -> Any:
        item = self._item
        try:
            value = payloads.decode(item.name, item.content)
        except CommandError:
            value = None
        own = values.mapping(value)
        suffix = payloads.split_name(item.name)[1].lstrip(".")
        fields = {"name": item.name, "suffix": suffix, "size": len(item.content), "value": value}
        fields |= {**own, **values.mapping(own.get("object"))}
        if name in ("item", "output", "result"):
            return fields.get(name, Described(item.name, fields))
        try:
            return conditions.field_of(fields, name)
        except Unknown:
            return encodings.decode(item.content) if name == "text" else self._otherwise(name)
