"""How a world's files describe logistics: modes, requests, belts and shipments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from moollm_nb.extend import CommandError
from moollm_nb.rules.stacks import Goods
from moollm_nb.storage import paths
from moollm_nb.world import compass
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.errors import did_you_mean, offer
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

MODES = ("passive-provider", "active-provider", "requester", "storage", "buffer")
PRIORITIES = {"high": 75.0, "normal": 50.0, "low": 25.0}
SIGNS = ("logistics", "logistic_advertisements", "storage", "grid-cell")  # Keys and types.


@dataclass(frozen=True)
class Want:
    """An entry of a `request_list`, or of an advertisement's `wants`."""

    item: str
    tags: tuple[str, ...]
    count: int


class Shipment:
    """Goods on their way, as their crate's file describes them."""

    def __init__(self, crate: Thing) -> None:
        self.crate, self.at = crate, paths.parent(paths.parent(crate.path))
        self.item, self.source, self.to, self.carrier = (
            values.text(crate.fields.get(key)) for key in ("item", "from", "to", "carrier")
        )
        self.count = int(values.number(crate.fields.get("count")) or 0)
        self.tags = values.words(crate.fields.get("kinds"))

    @property
    def goods(self) -> Goods | None:
        """The part of a stack that it carries. A thing with a file is inside the crate instead."""
        if not (stack := values.mapping(self.crate.fields.get("stack"))):
            return None
        instances = tuple(values.several(stack.get("instances")))
        return Goods(self.item, self.count, instances, values.mapping(stack.get("about")))

    def holding_only(self, left: Goods) -> dict[str, Any]:
        """Return what to write in its file once part of its stack has been unloaded."""
        stack = {**self.crate.fields["stack"], "instances": list(left.instances)}
        rest = {"name": f"{left.count} {left.item}", "count": left.count, "stack": stack}
        return {"shipment": {**self.crate.fields, **rest}}


def mode_of(room: Room) -> str:
    """Return a room's mode, or "" if it takes no part. Grid cells are storage unless they say."""
    if mode := values.fold(values.text(_settings(room).get("mode"))):
        if mode not in MODES:
            hint = did_you_mean(mode, MODES) + offer("Modes", MODES)
            raise CommandError(f'{room.sheet.file}: there is no logistics mode "{mode}".{hint}')
        return mode
    if _settings(room).get("request_list") or _advertisements(room):
        return "requester"
    return "storage" if room.types & {"storage", "grid-cell"} else ""


def network_of(room: Room) -> str:
    """Return the name of a room's network. A grid cell with none is in its parent's."""
    own = values.text(_settings(room).get("network"))
    return (
        network_of(room.parent) if not own and compass.cell_at(room.path) and room.parent else own
    )


def bots_of(room: Room) -> float | None:
    return values.number(_settings(room).get("bots"))


def load_of(room: Room) -> float | None:
    return values.number(_settings(room).get("load"))


def listed_wants(room: Room) -> Iterator[tuple[Want, float, str]]:
    """Yield each entry of `request_list`, with its score and its priority as written."""
    for written in values.several(_settings(room).get("request_list")):
        priority = values.text(values.mapping(written).get("priority")).lower()
        if (score := values.number(priority)) is None:
            priority = priority if priority in PRIORITIES else "normal"
            score = PRIORITIES[priority]
        if want := _want(written):
            yield want, score, priority


def advertised_wants(room: Room) -> Iterator[tuple[Action, str, list[Want]]]:
    """Yield each advertisement, with the condition for its bonus and what it wants."""
    for name, written in _advertisements(room).items():
        fields = values.mapping(written)
        wants = filter(None, map(_want, values.several(fields.get("wants"))))
        yield Action(name, fields), values.text(fields.get("score_if")), list(wants)


def is_belt(way: Exit) -> bool:
    return way.kind == "declared" and values.yes(way.sheet.fields.get("belt"))


def is_machinery(thing: Thing, room: Room) -> bool:
    """Say whether a thing is code that the room's processor may need."""
    return paths.is_code(thing.path) and bool(values.first(room.fields, "script", "processor"))


def is_restricted(room: Room) -> bool:
    """Say whether only some may enter a room. Goods are brought to it, but never through it."""
    return bool(room.access.keys() & {"requires", "who_allowed"})


def _settings(room: Room) -> Mapping[str, Any]:
    return values.mapping(room.fields.get("logistics"))


def _advertisements(room: Room) -> Mapping[str, Any]:
    key = "logistic_advertisements"
    return values.mapping(room.fields.get(key) or _settings(room).get(key))


def _want(written: Any) -> Want | None:
    fields = values.mapping(written) or {"item": written}
    item, tags = values.line(fields.get("item")), values.words(fields.get("tags"))
    count = values.number(fields.get("count"))
    return Want(item, tags, 1 if count is None else int(count)) if item or tags else None
