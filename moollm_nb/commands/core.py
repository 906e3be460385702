"""The core as a feature: the words and the room hooks that every session has."""

from moollm_nb.commands import (
    building,
    cards,
    carrying,
    chat,
    containers,
    frames,
    helping,
    history,
    looking,
    menus,
    moving,
    saying,
    slots,
    throwing,
    time,
    transcript,
    vehicles,
)
from moollm_nb.commands.feature import Feature
from moollm_nb.rules import thresholds

# Of two forms of one verb, the earlier is tried first.
feature = Feature(
    *(slots, thresholds, looking, moving, frames, carrying, containers, cards, building),
    *(chat, saying, helping, history, transcript, menus, throwing, time, vehicles),
)
