"""In a game, lamps burn down, and a grue waits in the dark."""

from collections.abc import Iterator

from moollm_nb.extend import CommandError, Text, Turn
from moollm_nb.features.games import scoring
from moollm_nb.features.games.dialect import Fuel, fuel_of, grue_in
from moollm_nb.rules import building, hooks, light, owners
from moollm_nb.world import contents
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


def burn_lamps(turn: Turn) -> list[Text]:
    """Burn a move's oil in each lit lamp that is here or was left behind. Return the warnings."""
    warnings, still_burning = [], []
    for path in sorted({turn.here.path, *scoring.progress(turn).rooms_with_flames}):
        room = turn.atlas.room(path)
        for lamp, fuel in list(_burning_in(turn, room)) if room else ():
            warning = _burn(turn, lamp, fuel)
            warnings += [Text(warning, "warning")] if warning and room == turn.here else []
            still_burning += [path] if fuel.oil > fuel.per_move else []
    scoring.record(turn, rooms_with_flames=tuple(dict.fromkeys(still_burning)))
    return warnings


@hooks.before_lighting
def refuse_an_empty_lamp(turn: Turn, lamp: Thing) -> None:
    if turn.game and (fuel := fuel_of(lamp)) and fuel.oil <= 0:
        raise CommandError(f"{lamp.name} has no oil left.")


def stir_the_grue(turn: Turn) -> list[Text]:
    """Count a move in a grue's dark. The first gives its warning, and the last ends the game."""
    grue = None if light.can_see(turn) else grue_in(turn.here)
    moves = scoring.progress(turn).moves_in_the_dark + 1 if grue else 0
    scoring.record(turn, moves_in_the_dark=moves)
    if grue is None:
        return []
    if moves >= grue.darkness_turns:
        scoring.end(turn, "lose", grue.attack)
    elif moves > 1:
        return [Text("Something is moving in the dark, and it is closer now.", "warning")]
    return [Text(grue.warning, "warning")] if moves == 1 else []


def _burning_in(turn: Turn, room: Room) -> Iterator[tuple[Thing, Fuel]]:
    people = {each.path: each for each in room.characters if each.has_file}
    people |= {turn.actor_file: turn.actor} if room == turn.here else {}
    carried = [
        thing for each in people.values() for thing in contents.of_character(turn.atlas, each)
    ]
    for _, thing in contents.unpacked(turn.atlas, carried + room.things):
        if thing.is_lit and (fuel := fuel_of(thing)):
            yield thing, fuel


def _burn(turn: Turn, lamp: Thing, fuel: Fuel) -> str:
    """Use a move's oil, and return the most urgent warning whose level that has passed."""
    left = values.tidy(max(fuel.oil - fuel.per_move, 0))
    building.set_field(turn, lamp, fuel.keys, left)
    if left:
        passed = [level for level in fuel.warnings if left <= level < fuel.oil]
        return fuel.warnings[min(passed)] if passed else ""
    empty = owners.as_it_is_now(turn, lamp)
    light.switch(turn, empty if isinstance(empty, Thing) else lamp, on=False)
    return fuel.warnings.get(0) or f"{lamp.name} goes out."
