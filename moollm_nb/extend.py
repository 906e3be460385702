"""The names that a feature is written with. docs/extending.md has a whole example."""

from moollm_nb.commands.feature import Feature, SavedState
from moollm_nb.commands.hooks import after_command, before_verb, on_unknown_word
from moollm_nb.commands.possible import possible_commands
from moollm_nb.commands.reply import Block, Code, Item, Listing, Reply, Table, Text, Title
from moollm_nb.commands.vocabulary import Slot, View, command
from moollm_nb.render.html import block_html
from moollm_nb.render.text import block_text
from moollm_nb.rules.hooks import after_move, after_thing_added, on_tick
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError, NoMatch

__all__ = [
    "Block",
    "Code",
    "CommandError",
    "Feature",
    "Item",
    "Listing",
    "NoMatch",
    "Reply",
    "SavedState",
    "Slot",
    "Table",
    "Text",
    "Title",
    "Turn",
    "View",
    "after_command",
    "after_move",
    "after_thing_added",
    "before_verb",
    "block_html",
    "block_text",
    "command",
    "on_tick",
    "on_unknown_word",
    "possible_commands",
]
