"""What is advertised where, kept from one character's choice to the next during a TICK.

To look at every room afresh for every character would be right, but slow. So what was seen is
kept, and the market looks again only when a file changes in a way that could matter to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter
from typing import Any

from moollm_nb.rules import access, actions, light, owners, reach, routes
from moollm_nb.rules.actions import Advertiser
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.cache import remembered
from moollm_nb.storage.files import Files
from moollm_nb.world import differences
from moollm_nb.world.dialects import inline
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.dialects.sheets import read_sheet
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

ROOMS_CONSIDERED = 30
# Our own records that decide what is in a room. The others are about needs, flags and the clock.
_RECORDS_THAT_MATTER = (f"{paths.HOME}/taken", f"{paths.HOME}/prototypes")

Route = tuple[Room, list[Exit]]


@dataclass(eq=False, slots=True)
class Advert:
    """One action of one advertiser."""

    advertiser: Advertiser
    action: Action
    room: Room
    character_file: str  # If the advertiser is a character, who cannot take up its own offer.
    place: tuple[int, str]  # The advertiser's, by which its room lists it.
    is_one_of_several: bool
    like: "Advert" = field(init=False)  # The first advert that must always score as this one does.

    def advertiser_now(self, turn: Turn) -> Advertiser:
        """Return the advertiser with its fields as they are now."""
        was = self.advertiser
        if isinstance(was, Thing) and was.has_file:
            return turn.atlas.thing(was.path) or was
        return owners.as_it_is_now(turn.but(place=self.room.path), was) or was


class Market:
    """The adverts that each character can get to. Use it within one command."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._data = {path: _data_in(turn.files, path) for path in turn.files.touched()}
        self._characters: dict[str, Character] = {}  # These three are by a character's file,
        self._rooms_of: dict[str, Room] = {}
        self._carried: dict[str, list[Advert]] = {}
        self._routes: dict[str, list[Route]] = {}  # and these two by a room's path.
        self._adverts: dict[str, list[Advert]] = {}
        self._prototypes: set[str] = set()
        self._kinds: dict[object, Advert] = {}
        turn.files.take_news()

    def characters(self) -> dict[str, Character]:
        """Return everybody, by file. Their needs, place and variables may be out of date."""
        self._catch_up()
        if not self._characters:
            self._characters = {each.path: each for each in self._turn.atlas.characters()}
            self._prototypes = {each.prototype_file for each in self._characters.values()}
        return self._characters

    def room_of(self, turn: Turn) -> Room:
        """Return the room that the actor is in."""
        self._catch_up()
        if turn.actor_file not in self._rooms_of:
            self._rooms_of[turn.actor_file] = turn.here
        return self._rooms_of[turn.actor_file]

    def within_reach(self, turn: Turn) -> Iterator[tuple[list[Advert], list[Exit]]]:
        """Yield adverts with the way to them: those carried, then each room's, nearest first."""
        here = self.room_of(turn)
        if turn.actor_file not in self._carried:
            self._carried[turn.actor_file] = self._adverts_of(turn, here, [*turn.carried])
        if carried := self._carried[turn.actor_file]:
            yield carried, []
        for room, way_there in self._routes.get(here.path) or self._routes_from(turn, here):
            known = self._adverts.get(room.path)
            if adverts := self._look_in(turn, room) if known is None else known:
                yield adverts, way_there

    def _routes_from(self, turn: Turn, here: Room) -> list[Route]:
        found, is_the_same_for_all = _nearest_rooms(turn, (turn.actor_file, here.path))
        if is_the_same_for_all:
            self._routes[here.path] = found
        return found

    def _look_in(self, turn: Turn, room: Room) -> list[Advert]:
        """List a room's adverts, and keep them if everybody would see the same."""
        if room.is_dark or any(each.is_room for each in room.things):
            own = [room] if light.can_see(turn, room) else []
            return self._adverts_of(turn, room, [*reach.in_sight(turn, room), *own])
        adverts = self._adverts_of(turn, room, [*room.things, *room.characters, room])
        self._adverts[room.path] = adverts
        return adverts

    def _adverts_of(self, turn: Turn, room: Room, advertisers: list[Advertiser]) -> list[Advert]:
        adverts = [
            Advert(each, action, room, file, _place_of(each, room, number), len(found) > 1)
            for number, each in enumerate(advertisers)
            for found in [_worth_weighing(turn, each)]
            for file in [each.path if isinstance(each, Character) else ""]
            for action in found
        ]
        for each in adverts:
            kind = each.action.fixed_terms
            each.like = self._kinds.setdefault(kind, each) if kind else each
        return adverts

    def _catch_up(self) -> None:
        files = self._turn.files
        for path in files.take_news():
            if path.startswith(paths.HOME) and not path.startswith(_RECORDS_THAT_MATTER):
                continue
            before = self._data[path] if path in self._data else _data_in(files.before, path)
            self._data[path] = after = _data_in(files, path)
            changed = differences.keys_that_play_reads(before, after)
            if changed == {"location"} and path in self._rooms_of:
                self._note_move(path)
            elif changed:
                self._characters, self._rooms_of, self._carried = {}, {}, {}
                self._routes, self._adverts, self._kinds = {}, {}, {}

    def _note_move(self, file: str) -> None:
        """Move a character's adverts from the room that it has left to the one that it is in."""
        theirs = self._turn.but(actor_file=file)
        self._carried.pop(file, None)
        left, entered = self._rooms_of[file], theirs.here
        self._rooms_of[file] = entered
        for room in {left, entered}:
            known = self._adverts.pop(room.path, None)
            if known is not None and not self._may_stand_for_another(theirs.actor, room):
                own = self._adverts_of(theirs, room, [theirs.actor] if room == entered else [])
                others = [each for each in known if each.character_file != file]
                self._adverts[room.path] = sorted(others + own, key=attrgetter("place"))

    def _may_stand_for_another(self, character: Character, room: Room) -> bool:
        """Say whether it may hide its prototype, or an npc of its name, or be hidden so itself."""
        is_kin = character.prototype_file in self._characters or character.path in self._prototypes
        return is_kin or not self._characters or bool(inline.embedded_characters(room.sheet))


@remembered
def _nearest_rooms(turn: Turn, who_and_where: tuple[str, str]) -> tuple[list[Route], bool]:
    """Return the rooms that a character considers, and whether no access rule had a say in it."""
    nested, start = turn.but(is_nested=True), turn.atlas.room(who_and_where[1])
    found = list(islice(routes.outward(nested, start=start), ROOMS_CONSIDERED))
    next_door = {way.target for room, _ in found for way in room.ways if way.target}
    return found, not any(access.has_rules(turn.atlas.room(path)) for path in next_door)


def _place_of(advertiser: Advertiser, room: Room, number: int) -> tuple[int, str]:
    """Sort as a room does: things, those whose files it keeps, visitors, npcs, and then itself."""
    if not isinstance(advertiser, Character) or advertiser.is_inline:
        return 0 if type(advertiser) is Thing else 3, f"{number:09}"
    kept_as = paths.parent(advertiser.path) if advertiser.has_own_folder else advertiser.path
    return (1, kept_as) if paths.parent(kept_as) == room.path else (2, advertiser.path)


def _worth_weighing(turn: Turn, advertiser: Advertiser) -> list[Action]:
    """Leave out what is hidden, and LOOK, which is always our command and so fills no need."""
    offered = actions.advertised(turn, advertiser)
    return [each for each in offered if not each.hidden and each.verb != "look"]


def _data_in(files: Files, path: str) -> Any:
    is_a_sheet = paths.is_yaml(path) and files.kind(path) == "file"
    return read_sheet(files, path).document.data if is_a_sheet else None
