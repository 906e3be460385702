"""Lines for any command in the registry, with slots filled from what is really at hand."""

import json
from contextlib import suppress

from moollm_nb import CommandError
from moollm_nb.commands.acting import quoted
from moollm_nb.player import session_of
from moollm_nb.rules import reach
from moollm_nb.world import contents
from tests.vocabulary import VOCABULARY

NAMES = ["box", "lamp", "Tea Room", "café ☕", "inbox", "ROOM", "balloon", "apple"]
VALUES = ["3", "true", "false", "null", "blue", "[1, a]", "{x: 1, y: 2}", "green/", "a: b # c"]
KEYS = [
    *("colour", "name", "description", "type", "tags", "aliases", "locked", "open", "state"),
    *("portable", "home", "location", "position", "contents", "stacks", "stacks.arrow", "exits"),
    *("needs.fun", "actions", "rider", "heading", "procedures", "world_position", "to", "zones"),
]
INPUTS = {
    "setxy": ["10 -20"],
    "repeat": ["3 [fd 20 rt random 90]"],
    "to": ["hop :n fd :n end", "twirl\n  rt 45 ; a turn\nend"],
    "if": ["xcor < 50 [fd 5]"],
    "ifelse": ["1 = 2 [fd 5] [bk 5]"],
    "make": ['"n 4 fd :n'],
    **{verb: ["fd 10"] for verb in ("penup", "pu", "pendown", "pd", "home", "clean")},
    **{verb: ["fd 10"] for verb in ("clearscreen", "cs")},
}

# The slots for which Tab has nothing to offer.
FREE = {
    "COUNT": ["1", "2", "3"],
    "NUMBER": ["1", "2.5"],
    "AMOUNT": ["1", "2.5"],
    "STEP": ["0", "1", "2"],
    "HOME": ["home"],
    "WORD": ["ann"],
    "NAME": NAMES,
    "TEXT": ["look", "luck=3", "Well met.", "get lamp"],
    "SENTENCE": ["It is old.", '"Odd: yes # no"'],
    "VALUE": VALUES,
    "FILE": ["green/note.txt", "mill/sack.yml"],
    "CONTENT": [r'"name: Sack\n"'],
    "CONDITION": ["depth > 0", "has(lamp)", "lines > 3 or not here(key)"],
}
# What Tab offers is not all that these take.
MORE = {
    "TAG": ["@new"],
    "CHECKPOINT": ["one", "café ☕"],
    "LOAD": ["blue"],
    "SPOT": ["10,20", "-90,45"],
    "TRAIL": ["0,0 then 60,60", "-90,45"],
    "TITLE": ["plan"],
    "DIRECTION": ["hatch"],
    "ROOM": ["inventory"],
}


def line_for(command, me, chance):
    forms = [
        (verb, form)
        for verb in dict.fromkeys(command.verbs)
        for form in VOCABULARY.forms[verb]
        if form.command is command
    ]
    verb, form = chance.choice(forms)

    def words(turn):
        for part in form.parts:
            found = part if isinstance(part, tuple) else fillings(turn, verb, part.name, chance)
            yield chance.choice(found or ["nothing"])

    return session_of(me).read(lambda turn: " ".join([verb, *words(turn)]))


def fillings(turn, verb, slot, chance):
    if slot == "INPUTS":
        return INPUTS.get(verb, ["5", "45"])
    if slot == "NAME" and verb in ("get", "take"):
        return [quoted(thing.id) for _, thing in inner_things(turn)]
    if slot == "NAME" and verb == "unflag":
        return list(turn.mind.flags)
    if slot == "NAME" and verb in ("trace", "retry"):
        return ["key", "chaff", "wheat"]
    if verb == "throw-value" and slot in ("WORD", "TEXT"):
        return [".json", ".txt"] if slot == "WORD" else ['text:"[1, 2]"']
    if verb == "conversation-set":
        return [json.dumps([{"room": turn.here.path, "key": "situation", "value": "Fog."}])]
    if slot in FREE:
        return FREE[slot]
    offered = []
    with suppress(CommandError):
        offered = sorted(
            map(quoted, VOCABULARY.slots["ANYBODY" if slot == "ADDRESSEE" else slot].suggest(turn))
        )
    if slot == "FIELD":
        return [f"{each}.{chance.choice(KEYS)}" for each in (*offered, "me", "here")]
    if slot == "ADDRESSEE":
        return [f"{each}:" for each in offered]
    if slot in ("THING", "NEARBY"):
        offered += [quoted(address) for address, _ in inner_things(turn)]
    return offered + MORE.get(slot, [])


def inner_things(turn):
    every = contents.unpacked(turn.atlas, [thing for _, thing in reach.at_hand(turn)])
    return [(address, thing) for address, thing in every if "/" in address]
