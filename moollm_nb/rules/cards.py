"""Cards are templates. To play one is to call it: an activation holds its state and its result."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import file_names, paths
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.cards import activation_of
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.things import Thing, read_thing


def activate(turn: Turn, card: Thing, parameters: Mapping[str, Any]) -> Thing:
    """Clone a card into the room, as `<name>-001.yml`."""
    if not card.is_card:
        raise NoMatch(f"{card.name} is not a card.")
    taken = {thing.id for thing in turn.here.things} | set(
        map(paths.stem, turn.files.listing(turn.here.path))
    )
    name = values.slug(card.id if card.id != "CARD" else card.name)
    name = file_names.portable(f"{name}-").removesuffix("-")
    in_use = file_names.TakenNames(taken)
    id = next(each for n in count(1) if (each := f"{name}-{n:03}") not in in_use)
    file = paths.child(turn.here.path, f"{id}.yml")
    turn.write_yaml(file, {"activation": activation_of(card, id, parameters)})
    return read_thing(turn.files, file)


def complete(turn: Turn, instance: Thing, value: Any) -> None:
    if not instance.is_activation:
        raise NoMatch(f"{instance.name} is not a card in play.")
    if is_complete(instance):
        returned = instance.return_value
        raise CommandError(
            f"{instance.id} has already returned {values.line(returned) or returned}."
        )
    if value is None:
        raise CommandError("A card needs a value to return, and null is none.")
    turn.set(instance.sheet, ("return_value",), value)


def is_complete(instance: Thing) -> bool:
    return instance.return_value is not None
