"""The hooks of the commands: moments at which a feature may refuse a line, or add to its reply."""

from collections.abc import Iterable
from typing import Any

from moollm_nb.commands.reply import Choice, Reply, Text
from moollm_nb.commands.vocabulary import Command
from moollm_nb.rules.hooks import Hook
from moollm_nb.storage.steps import Step
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

before_verb: Hook[[Command, list[object]], None] = Hook()
"""A command is about to run, with these arguments. Raise CommandError to refuse it.

A bare exit comes as GO. An advertised verb, or a feature's own word, has no pattern.
"""

after_verb: Hook[[Command, list[object]], Reply] = Hook()
"""A command has run, changing the world or not. An answer is added to its reply."""

is_for_authors: Hook[[Command], bool] = Hook()
"""Answer True to keep a command from the player of a game: it is not run, listed or completed."""

after_command: Hook[[], Reply] = Hook()
"""A command has changed the world, and is not yet committed. An answer is added to its reply."""

on_unknown_word: Hook[[str], Reply] = Hook()
"""This line begins with no command or exit. Answer it, if it is yours."""

redefined_verb: Hook[[str], Command] = Hook()
"""This line is a verb and then no word. Answer if the player has given the verb another meaning."""

last_resort: Hook[[str], Command] = Hook()
"""No command, exit or action takes this line. Answer with a command to be given the whole of it."""

before_no_match: Hook[[str], None] = Hook()
"""This line cannot be read. Raise CommandError to give a better reason."""

on_refusal: Hook[[str, str, CommandError], Reply] = Hook()
"""This typed line stopped at this command, for this reason. An answer is the line's whole reply.

Then what the line had done is thrown away, so answer with a `Later` to change anything.
"""

known_words: Hook[[], Iterable[str]] = Hook()
"""Answer with the words that `on_unknown_word` would take now, for Tab and for suggestions."""

completions: Hook[[str, str], Iterable[str]] = Hook()
"""Tab was pressed after this much of a line, in this word. Answer with more words to offer."""

is_usable: Hook[[Command], bool] = Hook()
"""Answer False if this command can be of no use just now. Then it is not suggested."""

after_say: Hook[[str, str], Reply] = Hook()
"""The actor has said these words, which will be logged with this id. Answer with what follows."""

on_prose_effect: Hook[[str, str, Text], Reply] = Hook()
"""This action has been done, and this effect of it is only prose. Answer in place of the note."""

close_look: Hook[[Thing | Room], Reply] = Hook()
"""A thing or a room is being described. Answer with more to show under its description."""

room_listings: Hook[[Room], Reply] = Hook()
"""LOOK is listing what is in a room. Answer with more listings."""

pie_choices: Hook[[Thing | Room, str], Iterable[Choice]] = Hook()
"""Answer with more for the pie of a thing, which is typed so, or of the room that the actor is in.

A choice that is not enabled is left out, and disables an advertised one with the same label.
"""

own_choices: Hook[[], Iterable[Choice]] = Hook()
"""Answer with more that the actor can do with no thing in particular, for the pie's "You"."""

explanation_of: Hook[[str], Reply] = Hook()
"""WHY has been asked of this name. The first answer is shown."""

world_pictures: Hook[[], Reply] = Hook()
"""TIMELINE has gone back to some moment. Answer with a picture of the world as it is then."""

transcript_line: Hook[[Step], str | Text] = Hook()
"""Answer with a line that takes a step again, if its own would not, or else with a warning."""

state_in_record: Hook[[str, dict[str, Any]], dict[str, Any]] = Hook()
"""`state_key` is reading the record `TOPIC/KEY`. Answer with the part that a rule can tell."""
