"""Which thing is meant: by exact id, then by name or alias, then by a word of its name."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from moollm_nb.rules import access, knowledge, light, routes
from moollm_nb.rules.questions import the_one
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.cache import remembered
from moollm_nb.world import contents, pictures
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch, did_you_mean, offer
from moollm_nb.world.mounts import codebase
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

Scope = Literal["anywhere", "carried", "room"]
Addressed = tuple[str, Thing]  # A thing, and what to type for it.

ARTICLES = frozenset(("the", "a", "an", "my"))
ME = frozenset(("me", "myself", "self"))
PRONOUNS = frozenset(("it", "them", "him", "her"))
ALL = frozenset(("all", "everything"))
_NOT_NAMES = ME | PRONOUNS | ALL  # Alone, `it` is no word of the name Post-it Note.


class NotHere(NoMatch):
    """Nothing in the room goes by that name."""

    def __init__(self, message: str, wanted: str = "") -> None:
        super().__init__(message)
        self.wanted = wanted


@dataclass(frozen=True)
class ThingGroup:
    """Some things that lie together, and the path that leads to them."""

    prefix: str
    things: list[Thing]


def carried(turn: Turn) -> list[Thing]:
    return turn.carried


def in_sight(turn: Turn, room: Room | None = None) -> list[Thing]:
    """The room's things and its other characters, if there is light to see them by."""
    room = room or turn.here
    if not light.can_see(turn, room):
        return []
    others = (each for each in room.characters if each.path != turn.actor_file)
    return [*(each for each in room.things if not _is_a_hidden_room(turn, each)), *others]


def things_in_sight(turn: Turn, room: Room) -> list[Thing]:
    return [each for each in in_sight(turn, room) if not is_somebody(each)]


def inside(turn: Turn, holder: Thing) -> list[Thing]:
    """What is in a container. One that is also a room keeps to its access rules, and its dark."""
    check_open(turn, holder)
    if room := _as_room(turn, holder):
        return things_in_sight(turn, room)
    return contents.of_thing(turn.atlas, holder)


def at_hand(turn: Turn, scope: Scope = "anywhere") -> list[Addressed]:
    """What is carried or in sight, without looking inside anything."""
    return _at_hand(turn, (turn.viewpoint, scope)).copy()


@remembered
def _at_hand(turn: Turn, about: tuple[Hashable, Scope]) -> list[Addressed]:
    scope = about[1]
    groups = [ThingGroup("inventory/", carried(turn))] if scope != "room" else []
    in_own_pocket = scope == "anywhere" and turn.here.path == turn.actor.inventory_folder
    groups += [ThingGroup("./", in_sight(turn))] if scope != "carried" and not in_own_pocket else []
    ids = Counter(each.id for group in groups for each in group.things if not each.is_only_listed)
    return [
        (_address(thing, group) if ids[thing.id] > (not thing.is_only_listed) else thing.id, thing)
        for group in groups
        for thing in group.things
    ]


def in_the_room(turn: Turn) -> list[Addressed]:
    """Return what is in sight, each with an address that nothing carried shares."""
    return at_hand(turn)[len(carried(turn)) :] or at_hand(turn, "room")


def address_of(turn: Turn, thing: Thing) -> str:
    """What to type for a thing, so that no other is meant."""
    near = _addresses(turn, turn.viewpoint).get((thing, thing.sheet.at))
    return near or address_among(_within_reach(turn, "anywhere"), thing) or thing.id


@remembered
def _addresses(turn: Turn, _: Hashable) -> dict[tuple[Thing, object], str]:
    return {(each, each.sheet.at): address for address, each in reversed(at_hand(turn))}


def is_within_reach(turn: Turn, thing: Thing) -> bool:
    """Say whether a thing is carried or in this room, at any depth."""
    is_inside = paths.within(thing.path, turn.here.path)
    return is_inside or address_among(_within_reach(turn, "anywhere"), thing) is not None


def within_reach(turn: Turn) -> list[Addressed]:
    """Return all that can be named here, whatever is in open containers included."""
    return _within_reach(turn, "anywhere")


def address_among(found: list[Addressed], thing: Thing) -> str | None:
    return next((a for a, each in found if each == thing and each.sheet.at == thing.sheet.at), None)


def find(
    turn: Turn, text: str, scope: Scope = "anywhere", only: Callable[[Thing], bool] = bool
) -> Thing:
    if scope != "carried" and values.fold(text) in ME and only(turn.actor):
        return turn.actor
    near = [each for each in at_hand(turn, scope) if only(each[1])]
    exact = [each for name, each in near if text in (name, each.id) and not each.is_only_listed]
    if len(exact) == 1:
        return exact[0]
    thing = _along_path(turn, text, scope) if "/" in text or _is_a_line(turn, text) else None
    if thing and only(thing) and (scope != "carried" or _is_carried(turn, thing)):
        return thing
    reachable = _within_reach(turn, scope)
    if thing := best_match(text, [each for each in reachable if only(each[1])]):
        return thing
    names = [address for address, _ in near]
    if unfit := next((each for address, each in reachable if _rank(text, address, each)), None):
        raise NoMatch(f"{unfit.name} will not do for that.{offer('These would', names)}")
    message = _not_found(turn, text, scope, names)
    raise NoMatch(message) if scope == "carried" or only is is_somebody else NotHere(message, text)


def find_in(turn: Turn, text: str, holder: Thing) -> Thing:
    held = list(contents.unpacked(turn.atlas, inside(turn, holder)))
    inner = text.removeprefix(f"{address_of(turn, holder)}/") if "/" in text else text
    by_address = [thing for address, thing in held if address in (text, inner)]
    if thing := next(iter(by_address), None) or best_match(text, held):
        return thing
    names = [address for address, _ in held]
    hint = did_you_mean(text, names) + offer("It holds", names)
    raise NoMatch(f'There is no "{text}" in {holder.name}.{hint}')


def check_open(turn: Turn, holder: Thing) -> None:
    if holder.locked:
        raise CommandError(f"{holder.name} is locked.")
    if room := _as_room(turn, holder):
        access.check_entry(turn, room)


def best_match(text: str, candidates: list[Addressed]) -> Thing | None:
    """The one that fits best. If several fit equally, ask."""
    ranked = [(rank, each) for each in candidates if (rank := _rank(text, *each))]
    if not ranked:
        return None
    best = min(rank for rank, _ in ranked)
    return the_one(text, _told_apart([each for rank, each in ranked if rank == best]))


def _told_apart(found: list[Addressed]) -> list[Addressed]:
    """Give things that share an address their files' names, or else their own, if those differ."""
    uses = Counter(address for address, _ in found)
    files = Counter(paths.name(thing.path) for _, thing in found)
    names = Counter(values.fold(thing.name) for _, thing in found)

    def typed(address: str, thing: Thing) -> str:
        file, folder = paths.name(thing.path), address[: address.rfind("/") + 1]
        if uses[address] > 1 and thing.has_file and files[file] == 1:
            return folder + file
        is_named_apart = uses[address] > 1 and names[values.fold(thing.name)] == 1
        return folder + values.fold(thing.name) if is_named_apart else address

    return [(typed(address, thing), thing) for address, thing in found]


def _as_room(turn: Turn, thing: Thing) -> Room | None:
    return turn.atlas.room_at(thing.path) if thing.is_room else None


def _is_a_hidden_room(turn: Turn, thing: Thing) -> bool:
    room = _as_room(turn, thing)
    return room is not None and not access.may_see(turn, room)


def _rank(text: str, address: str, thing: Thing) -> tuple[int, ...] | None:
    """Lower is better. A thing that is only listed never shadows a real one."""
    if pictures.is_picture(text) and paths.is_yaml(thing.path) and paths.stem(text) == thing.id:
        text = thing.id  # lamp.png is part of lamp.yml.
    wanted = values.fold(text)
    names = [values.fold(name) for name in (thing.name, *thing.aliases)]
    words = set(values.slug(thing.name).split("-")) | set(values.fold(thing.id).split("-"))
    typed = set(values.slug(text).split("-")) - ARTICLES - {""}
    file = paths.name(thing.path) if thing.has_file else thing.id
    fits = (
        text in (thing.id, file),
        wanted in (values.fold(thing.id), values.fold(file)),
        wanted in names,
        not typed <= _NOT_NAMES and typed <= words and "/" not in text,
    )
    if not any(fits):
        return None
    closeness = fits.index(True)
    depth = address.removeprefix("./").removeprefix("inventory/").count("/")
    return (
        thing.is_only_listed,
        closeness,
        thing.is_inline,
        0 if closeness == 3 else depth,
    )


def _within_reach(turn: Turn, scope: Scope) -> list[Addressed]:
    found = at_hand(turn, scope)
    seen = {(thing.path, thing.sheet.at) for _, thing in found}
    deeper = list(in_the_rest_of_the_room(turn)) if scope != "carried" else []
    for address, holder in found + deeper:
        is_open = partial(knowledge.can_see_into, turn)
        held = contents.unpacked(turn.atlas, knowledge.seen_in(turn, holder), is_open)
        deeper += [(f"{address}/{inner}", thing) for inner, thing in held]
    if scope != "carried" and light.can_see(turn):
        deeper += [(f"inbox/{each.id}", each) for each in turn.atlas.things_in(turn.here.inbox)]
    return found + [each for each in deeper if (each[1].path, each[1].sheet.at) not in seen]


def in_the_rest_of_the_room(turn: Turn) -> Iterator[Addressed]:
    """From a region, what is in the room that it is part of."""
    room, prefix = turn.here, ""
    while room.is_region and room.parent:
        room, prefix = room.parent, f"{prefix}../"
        yield from ((prefix + each.id, each) for each in in_sight(turn, room))


def _is_carried(turn: Turn, thing: Thing) -> bool:
    held = (each for _, each in contents.unpacked(turn.atlas, carried(turn)))
    return paths.within(thing.path, turn.actor.inventory_folder) or thing in held


def _address(thing: Thing, group: ThingGroup) -> str:
    """For a thing that shares its id: by its group, else its file's name, else its whole path."""
    twins = [each for each in group.things if each.id == thing.id]
    if len(twins) == 1 or not thing.has_file:
        return group.prefix + thing.id
    file = paths.name(thing.path)
    is_enough = sum(paths.name(each.path) == file for each in twins) == 1
    return group.prefix + file if is_enough else thing.path


def _along_path(turn: Turn, text: str, scope: Scope) -> Thing | None:
    """Follow `box/key`, `./box/key`, `inventory/key` or `../hall/key`, a step at a time."""
    if text.startswith(("@", "/", "$", "../")) or _is_a_line(turn, text):
        return _far_away(turn, text)
    first, *rest = [part for part in text.split("/") if part] or [""]
    place: Room | Thing | ThingGroup | None
    if first.lower() == "inventory":
        place = ThingGroup("", carried(turn))
    elif first.lower() in (".", "here"):
        place = turn.here
    else:
        place = best_match(first, at_hand(turn, scope)) or _step(turn, turn.here, first)
    return _follow(turn, place, rest)


def _is_a_line(turn: Turn, text: str) -> bool:
    """In a mount, `a.py:42` needs no more of its path."""
    return turn.here.is_mounted and codebase.split_line(text)[1] is not None


def _far_away(turn: Turn, text: str) -> Thing | None:
    """`../hall/key` or `/world-name/hall/key`; in a mount, `@lib/a.py:42` or `/lib/a.py`."""
    written, line = codebase.split_line(text)
    path = turn.atlas.follow(turn.here.path, written)
    if path and paths.is_mounted(path):
        return codebase.file_thing(path, line) if turn.atlas.kind(path) == "file" else None
    room = turn.atlas.room_around(path) if path else None
    if not path or not room or access.is_undiscovered(turn, room):
        return None
    if not knowledge.can_reach_into(turn, room):
        return None
    _check_reachable(turn, room)
    return _follow(turn, room, paths.relative(path, room.path).split("/"))


def _follow(turn: Turn, place: Room | Thing | ThingGroup | None, parts: list[str]) -> Thing | None:
    for part in parts:
        place = _step(turn, place, part) if place else None
    return place if isinstance(place, Thing) else None


def _check_reachable(turn: Turn, room: Room) -> None:
    access.check_entry(turn, room)
    if room != turn.here.parent and routes.route(turn, room) is None:
        raise CommandError(f"There is no open way to {room.path}, so it is out of reach.")


def _step(
    turn: Turn, place: Room | Thing | ThingGroup, part: str
) -> Room | Thing | ThingGroup | None:
    if isinstance(place, Thing):
        check_open(turn, place)
        place = _as_room(turn, place) or ThingGroup("", knowledge.seen_in(turn, place))
    if isinstance(place, ThingGroup):
        return best_match(part, [(thing.id, thing) for thing in place.things])
    if part in ("inbox", "outbox", "failed", "images") and light.can_see(turn, place):
        return ThingGroup("", turn.atlas.things_in(paths.child(place.path, part)))
    room = turn.atlas.room(paths.child(place.path, part)) if part not in (".", "..") else None
    if room and not access.is_undiscovered(turn, room) and knowledge.can_reach_into(turn, room):
        _check_reachable(turn, room)
        return room
    return best_match(part, [(thing.id, thing) for thing in in_sight(turn, place)])


def _not_found(turn: Turn, text: str, scope: Scope, names: list[str]) -> str:
    if scope != "carried" and not light.can_see(turn):
        return f'It is too dark to find "{text}". You need a light.'
    if scope == "carried":
        return f'You do not carry "{text}".{did_you_mean(text, names)}{offer("You carry", names)}'
    if address := _seen_in_a_region(turn, text):
        return f'There is no "{text}" within reach. Did you mean {address}?'
    return f'There is no "{text}" here.{did_you_mean(text, names)}{offer("Within reach", names)}'


def _seen_in_a_region(turn: Turn, text: str) -> str | None:
    seen = (address for address, each in in_the_regions(turn) if _rank(text, each.id, each))
    return next(seen, None)


def in_the_regions(turn: Turn) -> Iterator[Addressed]:
    """Yield what LOOK shows in this room's regions, with the path that reaches it."""
    for room in turn.here.children:
        if room.lets_out("visible_from_parent") and access.may_see(turn, room):
            yield from ((f"{paths.name(room.path)}/{e.id}", e) for e in in_sight(turn, room))


def is_somebody(thing: Thing) -> bool:
    return isinstance(thing, Character)
