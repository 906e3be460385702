"""The core as a feature: the words and the room hooks that every session has."""

from moollm_nb.commands import slots
from moollm_nb.commands.feature import Feature
from moollm_nb.commands.verbs import (
    building,
    cards,
    carrying,
    chat,
    containers,
    files,
    frames,
    help,
    history,
    looking,
    menus,
    moving,
    saying,
    stacks,
    throwing,
    time,
    transcript,
    vehicles,
)
from moollm_nb.rules import room_hooks

# Of two forms of one verb, the earlier is tried first.
feature = Feature(
    *(slots, room_hooks, looking, moving, frames, carrying, stacks, containers, cards, building),
    *(chat, saying, help, history, transcript, menus, throwing, time, vehicles, files),
)
