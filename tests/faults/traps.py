"""A world in which every name and message is a trap for whatever shows it."""

import json

# It tries to leave a DOT string, an attribute, SVG, Markdown and a terminal. It has no slash, so
# that it can be a file's name. A page that takes it for markup gets a <trap> element.
MARKUP = "\"]'><trap><img src=far-away onerror=sprung=1>![](far-away)"
TRAP = f"{MARKUP} $x$\\N\x1b[2J\x1b]0;t\x07\x9b1m\u202e"
FILE = "<trap x='y'><img src=far-away onerror=sprung=1>\x1b[2J"

FLOOR = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="-200 -200 400 400" onload="sprung=1">
<script>top.sprung=1; fetch("/far-away")</script><style>@import "/far-away";</style>
<image href="/far-away" onerror="sprung=1"/><circle r="150" fill="lavender" onclick="sprung=1"/>
<foreignObject><trap xmlns="http://www.w3.org/1999/xhtml"/></foreignObject>
<polyline class="pen" stroke="url(/far-away)" onload="sprung=1" points="0,0 90,90"/>
</svg>"""


def trapped_world():
    told = {"name": TRAP, "description": TRAP, "emoji": TRAP, "icon": TRAP, TRAP: TRAP}
    offer = {"description": TRAP, "response": TRAP, "effect": TRAP, "score_if": TRAP}
    offers = {"POKE": offer | {"do": [{"say": TRAP}], "satisfies": {TRAP: 1}}, TRAP: offer}
    room = told | {
        "exits": {
            "north": {"to": f"../{FILE}/", "description": TRAP, "guard": TRAP},
            TRAP: f"../{FILE}/inner/",
            "down": TRAP,
        },
        "context": [TRAP],
        "working_set": [TRAP, "README.md"],
        "rules": [TRAP],
        "ambient": {TRAP: TRAP},
        "regions": {"corner": told},
        "actions": offers,
    }
    person = told | {"location": "start/", "needs": {TRAP: 3}, "inventory": [TRAP]}
    data = {
        "ADVENTURE.yml": {
            "adventure": told,
            "goals": [{"id": TRAP, "description": TRAP, "when": "never", "hints": [TRAP]}],
        },
        "player.yml": {"character": person},
        "start/ROOM.yml": {"room": room},
        "start/box.yml": {"object": told | {"tags": [TRAP], "actions": offers, "contents": [told]}},
        "start/bag.yml": {"object": told | {"tags": [TRAP], "type": "light_source"}},
        "start/imp.yml": {
            "character": person | {"responses": [{"trigger": "hello", "response": TRAP}]}
        },
        "start/turtle.yml": {"turtle": told | {"pen_color": TRAP}},
        f"start/{FILE}.yml": {"object": {}},
        f"start/inbox/{FILE}.json": {TRAP: TRAP},
        f"{FILE}/ROOM.yml": {"room": told | {"exits": {"south": "../start/"}, "on_enter": TRAP}},
        f"{FILE}/inner/ROOM.yml": {"room": told},
        ".moollm/chat/start.log": {"ts": TRAP, "agent": TRAP, "kind": "msg", "msg": TRAP},
        ".moollm/journal.jsonl": {"number": 1, "player": TRAP, "command": TRAP, "changes": []},
    }
    files = {path: json.dumps(each) + "\n" for path, each in data.items()}
    return files | {
        "start/README.md": f"# {TRAP}\n\n<trap>\n\n[a](javascript:sprung=1)\n\n```{TRAP}\n```",
        "start/floor.svg": FLOOR,
        f"{FILE}/broken.yml": f"name: [{MARKUP}",
    }


# Those that end in "nothing" are refused, with the names of what there is.
EVERY_COMMAND = [
    *("look", "examine here", "examine box", "examine imp", "open box", "search", "context"),
    *("pie", "pie box", "why box", "poke box", "get bag", "light bag", "inventory", "needs imp"),
    *(f"say hello {TRAP}", f"whisper imp {TRAP}", "chat", "chat ids", "chat grep trap"),
    *("conversation", "prompt imp", f"describe box as {TRAP}", "diff", "inbox", "peek", "tick"),
    *("north", "stack", "zoom out", "south", "throw box north", "trace box", "logistics", "floor"),
    *("goals", "hint", "lint", f"flag {MARKUP}", "undo", "history", "timeline", "transcript"),
    *(f"publish Notice {TRAP}", "artifacts"),
    *("get nothing", "go nothing", "drop nothing", "enter nothing"),
]
