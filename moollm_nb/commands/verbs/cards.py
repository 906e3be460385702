"""Cards: playing one is calling it, and completing it is returning."""

import re

from moollm_nb.commands.reply import Reply
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules import cards, reach
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.yaml.documents import parse_value
from moollm_nb.world import folders
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import Thing, read_thing

_SETTING = r"""(?<![\w-])([\w-]++)=("[^"]*"|'[^']*'|\[[^\]]*\]|\{[^}]*\}|(?:(?!,[\w-]++=)\S)++)"""


def _cards(turn: Turn) -> list[reach.Addressed]:
    """Those within reach, and the room's own CARD.yml."""
    found = [each for each in reach.at_hand(turn) if each[1].is_card]
    file = folders.declaration(turn.files, turn.here.path, "CARD")
    return found + ([("card", read_thing(turn.files, file))] if file else [])


def _card(turn: Turn, text: str) -> Thing:
    return reach.best_match(text, _cards(turn)) or reach.find(turn, text)


def _instance(turn: Turn, text: str) -> Thing:
    playing = [each for each in reach.at_hand(turn) if each[1].is_activation]
    return reach.best_match(text, playing) or reach.find(turn, text)


def _instances(turn: Turn) -> list[str]:
    return [address for address, thing in reach.at_hand(turn) if thing.is_activation]


CARD = Slot("CARD", _card, lambda turn: [address for address, _ in _cards(turn)])
INSTANCE = Slot("INSTANCE", _instance, _instances, most_words=1)


@command("activate CARD [with TEXT]", character=True, handling=True)
def activate(turn: Turn, card: Thing, settings: str | None) -> Reply:
    """Play a card, which puts a copy of it in the room, as in `activate goblin with depth=3`."""
    instance = cards.activate(turn, card, settings_in(settings or ""))
    return Reply(f"{card.name} is in play as {instance.id}.", value=instance)


@command("complete INSTANCE VALUE", character=True, handling=True)
def complete(turn: Turn, instance: Thing, written: str) -> Reply:
    """Write a played card's return value. After that it can be removed."""
    value = parse_value(written)
    cards.complete(turn, instance, value)
    return Reply(f"{instance.id} returned {written}.", value=value)


def settings_in(text: str) -> dict[str, object]:
    """Read `depth=3 goal="find it"`."""
    if rest := re.sub(_SETTING, "", text).strip(" ,"):
        raise CommandError(f'"{rest[:60]}" is not a setting. Write them as name=value.')
    return {name: parse_value(value.rstrip(",")) for name, value in re.findall(_SETTING, text)}
