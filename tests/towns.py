"""Towns of Sims made from a seed, in many of the ways that a world can be written.

`python -m tests.towns FIRST COUNT` prints a digest of how each one runs. tests/stored/ticks.json
is what the first release, commit 5cd6565, printed for `0 60`.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path
from random import Random

import yaml

import moollm_nb

NEEDS = ["hunger", "social", "energy"]
STEPS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
DEEDS = [
    {"add": {"stock": -1}},
    {"add": {"stock": -1, "player.gold": 1}},
    {"add": {"player.needs.energy": -1}},
    {"set": {"mood": "used"}},
    {"set": {"lamp.state": "off"}},
    {"set": {"north.locked": True}},
    {"add": {"room.wear": 1}},
    {"set": {"advertisements.USE.score": 3}},
    {"say": "Next, please."},
    {
        "spawn": {
            "name": "Bun",
            "actions": {"MUNCH": {"satisfies": "hunger", "do": {"remove": "self"}}},
        }
    },
    {"run": "go east"},
    {"run": "get lamp"},
    {"if": "needs.hunger < 4", "then": {"add": {"stock": 2}}},
]
GUARDS = [
    "stock > 0",
    "needs.hunger < 6",
    "player.gold < 3",
    "here(sim-1)",
    "sim_0.needs.social > 2",
]


def action(chance, is_a_persons=False):
    made = {"score": chance.choice([1, 5, 5, 20, 0.1]), "satisfies": {}}
    for need in chance.sample(NEEDS, chance.randint(1, 2)):
        made["satisfies"][need] = chance.choice([1, 2.5, 4, None])
    if chance.random() < 0.3:
        made["guard"] = chance.choice(GUARDS)
    if chance.random() < 0.15:
        made["score_if"] = chance.choice(GUARDS)
    if chance.random() < (0.15 if is_a_persons else 0.6):
        made["do"] = chance.sample(DEEDS, chance.randint(1, 2))
    return made


def thing(chance, name):
    verbs = chance.sample(["USE", "RUB", "SIT", "SEARCH", "LOOK", "CLIMB"], chance.randint(1, 3))
    offers = {verb: action(chance) for verb in verbs}
    return {"name": name, "stock": chance.randint(0, 9), "advertisements": offers}


def town(seed):
    """Return the files of a town, by path."""
    chance, files = Random(seed), {}
    cells = [(x, y) for x in range(chance.randint(1, 3)) for y in range(chance.randint(2, 3))]
    rooms = [f"r{x}{y}" for x, y in cells]
    for (x, y), name in zip(cells, rooms, strict=True):
        ways = {way: (x + dx, y + dy) for way, (dx, dy) in STEPS.items()}
        exits = {way: {"to": "../r{}{}/".format(*to)} for way, to in ways.items() if to in cells}
        room = {"name": name.upper(), "exits": exits}
        if chance.random() < 0.5:
            files[f"{name}/fridge.yml"] = {"object": thing(chance, "Fridge")}
        if chance.random() < 0.15:
            files[f"{name}/lamp.yml"] = {"object": {"type": "light-source", "state": "on"}}
        room |= chance.choice(
            [
                *[{}] * 6,
                {"lighting": "none"},
                {"objects": {"swing": thing(chance, "Swing")}},
                {"actions": {"NAP": action(chance)}},
                {"npcs": {"ghost": {"name": "Ghost", "actions": {"CHAT": action(chance, True)}}}},
                {"access": {"who_denied": ["sim-1", "sim-2"]}},
                {"on_enter": {"do": {"add": {"player.gold": 1}}}},
                {"remember_visitors": True},
            ]
        )
        files[f"{name}/ROOM.yml"] = {"room": room}
    for number in range(chance.randint(2, 8)):
        scale, room = chance.choice([1, 1, 1, 10]), chance.choice(rooms)
        needs = {need: chance.choice([2, 5.0, 7.5, 10]) * scale for need in NEEDS}
        sim = {"name": f"Sim {number}", "gold": 0, "autonomous": chance.random() < 0.9}
        sim |= {"needs": needs} if chance.random() < 0.8 else {"sims": {"needs": needs}}
        sim |= chance.choice([{}, {}, {"decay": 0.3}, {"decay": {"hunger": 1}}, {"needs_max": 20}])
        sim |= {"interests": ["use", "chat"]} if chance.random() < 0.15 else {}
        sim |= {"advertisements": {"CHAT": action(chance, True)}} if chance.random() < 0.8 else {}
        file = chance.choice([f"{room}/sim-{number}.yml", f"people/sim-{number}/CHARACTER.yml"])
        sim |= {"location": f"{room}/"} if "people" in file or chance.random() < 0.5 else {}
        files[file] = {"character": sim}
        if "people" in file and chance.random() < 0.3:
            files[f"people/sim-{number}/inventory/toy.yml"] = {"object": thing(chance, "Toy")}
    for name in rooms:  # In the dark, the first release's hooks wrongly missed the room's things.
        if f"{name}/fridge.yml" in files and "lighting" not in str(files):
            files[f"{name}/ROOM.yml"]["room"]["on_tick"] = {"do": {"add": {"fridge.stock": 1}}}
    files["player.yml"] = {"character": {"name": "Player", "location": f"{rooms[0]}/"}}
    return {
        path: yaml.safe_dump(data, sort_keys=False, default_flow_style=chance.choice([False, None]))
        for path, data in files.items()
    }


def story(seed, folder):
    """Run a town, and return its events and the files that it leaves."""
    for path, text in town(seed).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8", newline="\n")
    events = []
    with moollm_nb.open_world(folder, seed=seed) as me:
        for line in ("tick", "tick 14", "tick 5"):
            try:
                events += [[each.tick, each.who, each.what] for each in me.do(line).value]
            except moollm_nb.CommandError:
                events.append("refused")
    kept = ("*.yml", ".moollm/needs/*", ".moollm/players/*", ".moollm/world/*", ".moollm/taken/*")
    found = sorted(path for pattern in kept for path in folder.rglob(pattern))
    return events, {path.relative_to(folder).as_posix(): path.read_text() for path in found}


def digest(seed, folder):
    return hashlib.sha256(json.dumps(story(seed, folder), sort_keys=True).encode()).hexdigest()[:16]


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    with tempfile.TemporaryDirectory() as name:
        seeds = range(first, first + count)
        print(json.dumps({each: digest(each, Path(name, str(each))) for each in seeds}, indent=1))
