"""Who takes part, what they have, and what they ask for."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from moollm_nb.extend import CommandError, Turn
from moollm_nb.rules import condition_values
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


@dataclass(frozen=True)
class Request:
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
    return turn.atlas.rooms_with("logistics", "logistic_advertisements", "storage", "grid-cell")


def settings(room: Room) -> Mapping[str, Any]:
    return values.mapping(room.fields.get("logistics"))


def mode_of(room: Room) -> str:
    """Empty for a room that takes no part. Grid cells and storage rooms are storage unasked."""
    if mode := values.fold(values.text(settings(room).get("mode"))):
        if mode not in MODES:
            hint = did_you_mean(mode, MODES) + offer("Modes", MODES)
            raise CommandError(f'{room.sheet.file}: there is no logistics mode "{mode}".{hint}')
        return mode
    if settings(room).get("request_list") or _advertisements(room):
        return "requester"
    return "storage" if room.types & {"storage", "grid-cell"} else ""


def network_of(room: Room) -> str:
    own = values.text(settings(room).get("network"))
    return (
        network_of(room.parent) if not own and compass.cell_at(room.path) and room.parent else own
    )


def goods_in(room: Room) -> list[Thing]:
    """Its stacks, and the loose things that could be carried off."""
    piles = [each for each in room.things if each.form == "stack"]
    return piles + [each for each in room.things if _is_loose(each, room)]


def _is_loose(thing: Thing, room: Room) -> bool:
    is_machinery = paths.is_code(thing.path) and values.first(room.fields, "script", "processor")
    is_fixed = thing.has_home or thing.is_room or thing.fields.get("rider") or is_machinery
    return thing.form in ("file", "folder") and thing.portable and not is_fixed


def kind_of(thing: Thing) -> tuple[str, tuple[str, ...]]:
    """What a request is matched against. A gear that arrives as `gear-2.yml` is still a gear."""
    numbered = re.fullmatch(r"(.+)-\d+", thing.id) if thing.form != "stack" else None
    kinds = (values.slug(thing.name), *thing.tags, *sorted(thing.types))
    return thing.id, (*kinds, numbered[1]) if numbered else kinds


def count_of(thing: Thing) -> int:
    return int(thing.fields["count"]) if thing.form == "stack" else 1


def requests_of(turn: Turn, room: Room) -> Iterator[Request]:
    """Only a requester or a buffer asks. Its conditions are judged in the room itself."""
    if mode_of(room) not in ("requester", "buffer"):
        return
    turn = turn.but(place=room.path)
    for want in values.several(settings(room).get("request_list")):
        priority = values.text(values.mapping(want).get("priority")).lower()
        if (score := values.number(priority)) is None:
            priority = priority if priority in PRIORITIES else "normal"
            score = PRIORITIES[priority]
        yield from _request(room, "request_list", want, score, f"{score:g} for {priority} priority")
    for name, written in _advertisements(room).items():
        advert = Action(name, values.mapping(written))
        condition = values.text(advert.fields.get("score_if"))
        truth = condition_values.truth(turn, condition, room) if condition else None
        bonus = advert.bonus if truth else 0
        verdict = {True: "true", False: "false", None: "unknown"}[truth]
        sums = f"{advert.base_score:g} base" + (
            f" + {bonus:g} ({condition}: {verdict})" if condition else ""
        )
        for want in values.several(advert.fields.get("wants")):
            yield from _request(room, name, want, advert.base_score + bonus, sums)


def ways_between(turn: Turn, start: Room) -> dict[str, list[Exit]]:
    """The shortest way from a room to each that a bot could reach. Belts are tried first."""
    found: dict[str, list[Exit]] = {start.path: []}
    frontier = deque([start])
    while frontier:
        room = frontier.popleft()
        for way in sorted(room.ways, key=lambda each: not is_belt(each)):
            other = turn.atlas.room(way.target) if way.target and way.target not in found else None
            if other and not (
                way.locked or way.hidden or other.is_apart or other.visibility == "secret"
            ):
                found[other.path] = [*found[room.path], way]
                is_restricted = other.access.keys() & {"requires", "who_allowed"}
                frontier += [] if is_restricted else [other]
    return found


def is_belt(way: Exit) -> bool:
    return way.kind == "declared" and values.yes(way.sheet.fields.get("belt"))


def _advertisements(room: Room) -> Mapping[str, Any]:
    key = "logistic_advertisements"
    return values.mapping(room.fields.get(key) or settings(room).get(key))


def _request(room: Room, label: str, want: Any, score: float, sums: str) -> Iterator[Request]:
    fields = values.mapping(want) or {"item": want}
    item, tags = values.line(fields.get("item")), values.words(fields.get("tags"))
    count = values.number(fields.get("count"))
    if item or tags:
        yield Request(room.path, label, item, tags, 1 if count is None else int(count), score, sums)
