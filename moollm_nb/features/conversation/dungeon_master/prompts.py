"""What the dungeon master's model is sent. It is told only what the character can perceive."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from moollm_nb.commands.acting import quoted
from moollm_nb.commands.describe import rooms
from moollm_nb.conversation.models import shape
from moollm_nb.conversation.prompts import sections
from moollm_nb.conversation.proposals import Attempt
from moollm_nb.conversation.requests import Request
from moollm_nb.extend import Item, Listing, Text, Turn
from moollm_nb.render.text import block_text, one_line
from moollm_nb.rules import actions, reach

MOST_COMMANDS = 8  # In one reply.
MOST_LISTED = 40  # Of things, of exits, and of advertised verbs.
LONGEST_DESCRIPTION = 800  # Of the room.
LONGEST_REPLY = 400  # Of a command's reply, for the narrator.

SCHEMA = shape(commands={"type": "array", "items": {"type": "string"}, "maxItems": MOST_COMMANDS})
TASK = """\
You translate a player's sentence into commands of a text adventure. Reply in JSON. Give one \
command for each thing that the player wants to do, in order, and no others. Use the names that \
you are shown. For a thing that is not in view yet, guess its name.
The commands: go EXIT; go to ROOM; get THING; get all; \
get all from THING; drop THING; open THING; close THING; \
put THING in THING; give THING to PERSON; examine THING; read THING; eat THING; drink THING; \
wear THING; light THING; unlock EXIT; say WORDS; ask PERSON about TOPIC; look; wait; and any that \
are listed as possible."""
BUILDING = """\
You may also build: create NAME; describe THING as TEXT; describe here as TEXT; dig DIRECTION NAME \
(which makes a room, and does not enter it)."""
EXAMPLES = """\
"Pocket the coin and wander south" is {"commands": ["get coin", "go south"]}
"What's that painting?" is {"commands": ["examine painting"]}
"Let's loot the chest" is {"commands": ["open chest", "get all from chest"]}
"Run to the shed and take what you find" is {"commands": ["go to shed", "get all"]}
"I fly to the moon" is {"commands": []}"""
NARRATE = """\
You narrate a text adventure. Retell the events that you are given, in one or two short sentences \
that begin with "You". Add no event, thing or person. What was refused did not happen."""


def for_commands(turn: Turn, sentence: str, done: Sequence[str], may_build: bool) -> Request:
    """Ask what a sentence comes to, from here, once these commands of it have been done."""
    turn = turn.as_played()
    rest = f"Done so far: {'; '.join(done)}. Give only the commands that remain." if done else ""
    return Request(
        sections(TASK, BUILDING * may_build, EXAMPLES),
        sections(_scene(turn), f'The player says: "{sentence}"', rest),
        SCHEMA,
        speaker="",  # A recording must not serve the commands of another sentence.
    )


def for_narration(deeds: Sequence[Attempt]) -> Request:
    """Ask for the story. The sentence is left out, or the model would tell what was only wished."""
    events = (
        f"> {each.command}\n{'Refused: ' * (not each.done)}{one_line(each.outcome, LONGEST_REPLY)}"
        for each in deeds
    )
    return Request(NARRATE, sections(*events, "Retell this briefly."), speaker="")


def in_view(turn: Turn) -> set[str]:
    """Return the actor's room and what is at hand there, to tell when there is more to see."""
    turn = turn.as_played()
    return {turn.here.path, *(thing.id for _, thing in reach.at_hand(turn))}


def _scene(turn: Turn) -> str:
    """Write the room as LOOK shows it, but short, with the verbs that are advertised there."""
    title, *blocks = rooms.view_of_room(turn)
    prose = (each.text for each in blocks if isinstance(each, Text) and each.tone == "plain")
    description = one_line(" ".join(prose), LONGEST_DESCRIPTION)
    carried = rooms.listing("Carried", map(rooms.item, reach.carried(turn)))
    offered = rooms.listing("Also possible", map(Item, _advertised(turn)))
    listings = (each for each in (*blocks, *carried, *offered) if isinstance(each, Listing))
    lines = [
        f"The player is in {block_text(title)}. {description}",
        *(block_text(replace(each, items=each.items[:MOST_LISTED])) for each in listings),
    ]
    return "\n".join(lines)


def _advertised(turn: Turn) -> Iterator[str]:
    advertisers: list[tuple[str, actions.Advertiser]] = [*reach.at_hand(turn), ("here", turn.here)]
    for name, advertiser in advertisers:
        for offer in actions.offers(turn, advertiser):
            if not offer.barred_by:
                slots = (each.upper() for each in offer.action.parameters)
                yield " ".join([offer.action.verb, quoted(name), *slots])
