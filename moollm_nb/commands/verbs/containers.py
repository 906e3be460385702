"""Containers: things hold other things, to any depth, and tags find them again."""

from moollm_nb.commands import acting
from moollm_nb.commands.reply import Code, Reply
from moollm_nb.commands.verbs.cards import activate
from moollm_nb.commands.verbs.carrying import extinguish, get, light_
from moollm_nb.commands.verbs.moving import unlock
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import access, actions, building, inventory, light, reach, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world import contents
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@command("put THING in|into|on THING", character=True, handling=True)
def put(turn: Turn, thing: Thing, holder: Thing) -> Reply:
    """Put one thing inside another."""
    return Reply(
        f"You put {thing.name} in {holder.name}.", value=inventory.put(turn, thing, holder)
    )


@command("take|get NAME from ANYTHING", character=True)
def take_from(turn: Turn, name: str, source: Thing | Room | Exit) -> Reply:
    """Take something out of a container, or by its path: `take ../chest/gold from here`."""
    if isinstance(source, Exit) or (isinstance(source, Thing) and reach.is_somebody(source)):
        raise CommandError(f"You cannot take things from {source.name}.")
    thing = (
        reach.find(turn, name, "room")
        if isinstance(source, Room)
        else reach.find_in(turn, name, source)
    )
    return acting.with_its_action(turn, thing, ("get", "take"), lambda: get(turn, thing))


@command("open THING", character=True, handling=True)
def open_(turn: Turn, holder: Thing) -> Reply:
    """Show what is in a container."""
    if reach.is_somebody(holder):
        raise NoMatch(f"{holder.name} is somebody, and cannot be opened.")
    held = reach.inside(turn, holder)
    if holder.is_shut and not holder.sheet.document.broken:
        turn.set(holder.sheet, ("open",), True)
    if holder.writing and not held:
        return Reply(f"There is writing on {holder.name}. Try: read {holder.id}", value=held)
    lines = "".join(f"\n  - {each.id}{_how_full(turn, each)}" for each in held)
    return Reply(
        f"{holder.id} contains:{lines}" if held else f"{holder.name} is empty.", value=held
    )


@command("close THING", character=True, handling=True)
def close(turn: Turn, holder: Thing) -> Reply:
    """Close something that has an `open` field."""
    if not holder.is_open:
        raise NoMatch(f"{holder.name} is not open.")
    turn.set(holder.sheet, ("open",), False)
    return Reply(f"You close {holder.name}.")


@command("use THING", character=True)
def use(turn: Turn, thing: Thing) -> Reply:
    """Do the obvious: switch a light, turn a key, play a card, or take the thing's best action."""
    names = {values.fold(name) for name in (thing.id, thing.name)}
    doors = [way for way in turn.here.ways if way.locked and ways.way_named(turn, way.name)]
    locks: list[Exit | Thing] = [*doors, *(each for _, each in reach.at_hand(turn))]
    for lock in locks:
        if lock.locked and values.fold(lock.key) in names:
            return unlock(turn, lock, None)
    if thing.is_light_source:
        return extinguish(turn, thing) if thing.is_lit else light_(turn, thing)
    if thing.is_card:
        return activate(turn, thing, None)
    for offer in actions.offers(turn, thing):
        if not offer.barred_by and offer.action.verb not in (
            "get",
            "take",
            "drop",
            "examine",
            "look",
        ):
            return acting.act(turn, acting.ChosenAction(thing, offer.action))
    raise NoMatch(f"{thing.name} offers nothing to do with it.")


@command("tag THING TAG", builds=True)
def tag(turn: Turn, thing: Thing, tag: str) -> Reply:
    """Mark something with a tag, as in `tag wrench @favorite`."""
    if _has_tag(thing.tags, tag):
        raise CommandError(f"{thing.name} is already tagged @{tag}.")
    if isinstance(thing.sheet.get("tags"), list):
        turn.append(thing.sheet, ("tags",), tag)
    else:
        building.set_field(turn, thing, ("tags",), [*thing.tags, tag])
    return Reply(f"{thing.name} is tagged @{tag}.")


@command("untag THING TAG", builds=True)
def untag(turn: Turn, thing: Thing, tag: str) -> Reply:
    """Take a tag off."""
    if not _has_tag(thing.tags, tag):
        raise CommandError(f"{thing.name} is not tagged @{tag}.")
    written = thing.written_tags
    found = [index for index, each in enumerate(written) if _has_tag([each], tag)]
    if len(found) == len(written):
        turn.unset(thing.sheet, ("tags",))
    else:
        for index in reversed(found):
            turn.unset(thing.sheet, ("tags", index))
    return Reply(f"{thing.name} is no longer tagged @{tag}.")


@command("search [ANYTHING] [TAG]", character=True, handling=True)
def search(turn: Turn, place: Thing | Room | Exit | None, tag: str | None) -> Reply:
    """Search a container, to any depth, for a tag. Alone, look for hidden exits and rooms."""
    if isinstance(place, Thing):
        held = [] if reach.is_somebody(place) else reach.inside(turn, place)
        return _found(turn, held, tag, place.id)
    if place and place != turn.here:
        raise NoMatch(f"You can search only the room that you are in, not {place.name}.")
    if tag:
        carried = [] if place else reach.carried(turn)
        return _found(turn, carried + reach.in_sight(turn), tag, "this room" if place else "reach")
    if not light.can_see(turn):
        raise CommandError("It is too dark to search. You need a light.")
    rooms = access.search(turn)
    hidden = [way.name for way in turn.here.ways if way.hidden]
    finds = [f"You discover {room.name}." for room in rooms] + [
        f"There is a hidden way: {each}." for each in hidden
    ]
    return Reply(*finds or ["You find nothing hidden."], value=rooms)


def _found(turn: Turn, things: list[Thing], tag: str | None, where: str) -> Reply:
    every = sorted(contents.unpacked(turn.atlas, things), key=lambda each: each[0])
    found = [(path, each) for path, each in every if not tag or _has_tag(each.tags, tag)]
    if not found:
        return Reply(f"Nothing in {where}" + (f" is tagged @{tag}." if tag else "."), value=[])
    lines = (
        path + (f" [{' '.join('@' + t for t in each.tags)}]" if each.tags and not turn.game else "")
        for path, each in found
    )
    return Reply(
        Code("\n  ".join([f"Found in {where}:", *lines])), value=[each for _, each in found]
    )


def _has_tag(tags: list[str], tag: str) -> bool:
    return values.fold(tag) in map(values.fold, tags)


def _how_full(turn: Turn, thing: Thing) -> str:
    count = len(contents.open_contents(turn.atlas, thing))
    return f" ({count} item{'s' * (count > 1)})" if count else ""
