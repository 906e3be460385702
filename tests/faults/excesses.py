"""Worlds and commands that ask for far too much. As a program, it tries each one under a cap."""

import json
import multiprocessing
import sys
import tempfile
from pathlib import Path

import moollm_nb
from moollm_nb.features import installed
from tests.worlds import HOUSE, write_files

MOST_MEMORY, MOST_SECONDS = 2**30, 15
LONG = 99_000  # Just short of the limit on a line, so that all of it is parsed.
TURTLE = {"hall/turtle.yml": "turtle: {rider: ann}\n"}


def gadget(steps, more=""):
    return {"hall/gadget.yml": f"name: Gadget\nn: 0\n{more}\nactions: {{poke: {{do: {steps}}}}}\n"}


def many(step, times):
    return f"[{', '.join([step] * times)}]"


def laughs():
    levels = [f"a{n + 1}: &a{n + 1} {many(f'*a{n}', 9)}" for n in range(30)]
    return "\n".join(["a0: &a0 [ha]", *levels])


def boxes(depth):
    folders = ["hall" + "/b.contents" * level for level in range(depth)]
    return {f"{folder}/b.yml": "name: B\n" for folder in folders}


def stroke(points):
    line = f'<polyline class="pen" points="{"1,1 2,2 " * (points // 2)}"/>'
    return {"hall/floor.svg": f"<svg>{line}</svg>"}


# Each is the files to add to the house, the commands, and what the last must say.
# A number in place of a file's text stands for that many zero bytes.
EXCESSES = {
    "a huge file": (lambda: {"hall/big.yml": 5_000_000}, "x big", "size limit"),
    "a vast file": (lambda: {"hall/big.txt": 2**31}, "x big", "limit of 256 MB"),
    "a vast room": (lambda: {"study/ROOM.yml": 2**31}, "north", "limit of 256 MB"),
    "a long text": (lambda: {"hall/big.txt": "ab\n" * 30_000_000}, "x big", "Lines 1 to 200 of"),
    "a long README": (lambda: {"hall/README.md": "* a\n" * 9_000_000}, "look", "The rest"),
    "a vast README": (lambda: {"hall/README.md": 2**31}, "look", "A long hall"),
    "a huge floor": (lambda: stroke(5_000_000), "floor", "floor.svg is over the limit"),
    "a blank floor": (lambda: {"hall/floor.svg": f"<svg>{' ' * 10**6}</svg>"}, "floor", "lamp at"),
    "a huge module": (
        lambda: {"lib/a.py": "x = [1]\n" * 2_000_000},
        "enter @lib/a.py",
        "size limit",
    ),
    "deep brackets": (lambda: {"hall/a.yml": "[" * 10**6}, "x a", "nesting limit"),
    "many aliases": (lambda: {"hall/a.yml": laughs()}, "x a", "alias expansion limit"),
    "many mistakes": (lambda: {"hall/a.yml": '- "a" b\n' * 99_999}, "x a", "repair limit"),
    "a deep message": (
        lambda: {"hall/inbox/a.json": "[" * 10**6},
        "peek",
        "Its value is its bytes",
    ),
    "deep folders": (lambda: {f"hall/{'a/' * 400}ROOM.yml": "{}"}, "lint; look", "A long hall"),
    "deep containers": (lambda: boxes(70), f"put lamp in {'b/' * 65}b", "at most 64"),
    "a crowded box": (
        lambda: {"hall/box.yml": f"contents: {many('pea', 8000)}"},
        "open box; get pea-7",
        "You take pea",
    ),
    "a crowded room": (
        lambda: {"study/ROOM.yml": f"objects: {many('{name: pea}', 8000)}"},
        "north; floor; get pea-7",
        "You take pea",
    ),
    "long inherited lists": (
        lambda: {
            "CONTAINER.yml": f"inherits: {{seen: {list(range(60_000))}}}",
            "study/ROOM.yml": f"name: Study\nseen: {list(range(60_000, 120_000))}",
        },
        "north",
        "Study",
    ),
    "a long line": (dict, "get " + "lamp " * 10**6, "at most 100,000 characters"),
    "many words": (dict, "give " + "a to " * (LONG // 5), "give"),
    "many rooms": (dict, "zoom out " + "attic " * (LONG // 6), "Attic"),
    "many stops": (dict, "drag to " + "1,1 then " * (LONG // 9) + "0,0", "at most 500 stops"),
    "many spaces": (dict, "drag to a" + " " * LONG + "b", "on the floor"),
    "a long setting": (dict, "create a with " + "b" * LONG, "is not a setting"),
    "a deep key": (dict, "set lamp" + ".k" * (LONG // 2) + " 1", "nesting limit"),
    "a deep key in a do: list": (
        lambda: gadget(f"[{{set: {{? a{'.a' * 5000} : 1}}}}]"),
        "poke gadget",
        "nesting limit",
    ),
    "a deep value": (dict, f"set lamp.a {'[' * 99}{']' * 99}", "nesting limit"),
    "a long condition": (dict, "expect " + "not " * 9999 + "1", "at most 1,000 characters"),
    "a long repeat": (lambda: TURTLE, "repeat 1e300 [rt 1]", "1,000,000 steps"),
    "nested repeats": (lambda: TURTLE, "repeat 9999 [repeat 9999 [rt 1]]", "1,000,000 steps"),
    "many lines": (lambda: TURTLE, "repeat 999999 [fd 1 rt 90]", "200,000 lines"),
    "endless recursion": (lambda: TURTLE, "to f f end f", "1,000 calls deep"),
    "wide recursion": (
        lambda: TURTLE,
        f"to f :n if :n > 0 [f :n - 1 f :n - 1] if 0 [{'pu ' * 99}] end f 99",
        "1,000,000 steps",
    ),
    "a loop at the bottom of a recursion": (
        lambda: TURTLE,
        'make "g 1 to f :n ifelse :n > 0 [f :n - 1] [repeat 999 [repeat 999 [rt :g]]] end f 990',
        "1,000,000 steps",
    ),
    "deep Logo brackets": (lambda: TURTLE, "fd " + "(" * 9999, "at most 50 deep"),
    "many ticks": (dict, "tick 999999999999", "at most 10,000 ticks"),
    "many goods": (
        lambda: {"study/ROOM.yml": "stacks: {arrow: 5}"},
        "north; get 999999999999999 arrow",
        "has only 5 arrow",
    ),
    "many instances": (
        lambda: {"study/ROOM.yml": f"stacks: {{gem: {{instances: {list(range(3000))}}}}}"},
        "north; get 1 gem; get 2900 gem",
        "You take 2900 gem",
    ),
    "many undos": (dict, "get lamp; undo 999999999999", "only 1"),
    "a vast context": (
        lambda: {
            "study/ROOM.yml": f"working_set: {many('a.txt', 2000)}",
            "study/a.txt": "a" * 9_000_000,
        },
        "north; context 999999999999",
        "at most 1,000,000 tokens",
    ),
    "a vast context_budget": (
        lambda: {
            "study/ROOM.yml": f"context_budget: 1.0e+99\nworking_set: {many('a.txt', 2000)}",
            "study/a.txt": "a" * 9_000_000,
        },
        "north; context",
        "of 1,000,000 tokens",
    ),
    "a do: list that runs itself": (lambda: gadget("[poke gadget]"), "poke gadget", "16 times"),
    "a long do: list": (lambda: gadget(many("{tell: a}", 30_000)), "poke gadget", "steps of do:"),
    "do: lists within do: lists": (
        lambda: (
            gadget(many("prod pin", 500))
            | {"hall/pin.yml": f"name: Pin\nactions: {{prod: {{do: {many('{tell: a}', 50)}}}}}"}
        ),
        "poke gadget",
        "steps of do:",
    ),
    "Logo in a do: list": (
        lambda: TURTLE | gadget(many('"repeat 999999 [rt 1]"', 999)),
        "poke gadget",
        "steps of do:",
    ),
    "a do: list that spawns": (lambda: gadget(many("{spawn: a}", 9999)), "poke gadget", "steps of"),
    "busy ticks": (
        lambda: {"study/ROOM.yml": f"name: Study\non_tick: {{do: {many('{tell: a}', 1000)}}}"},
        "tick 1000",
        "steps of do:",
    ),
}


def attempt(name, folder):
    """Print what the last command says, or the first to be refused."""
    files, lines, _ = EXCESSES[name]
    write_files(folder, HOUSE)
    for path, content in files().items():
        (file := folder / path).parent.mkdir(parents=True, exist_ok=True)
        with file.open("w") as stream:
            stream.truncate(content) if isinstance(content, int) else stream.write(content)
    import resource  # Windows lacks it, and can still read the list above.

    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with moollm_nb.open_world(folder) as me:
        me.mount("lib", folder / ("lib" if (folder / "lib").exists() else "hall"))
        try:
            said = [me.do(line).text for line in lines.split(";")][-1]
        except moollm_nb.CommandError as refusal:
            said = str(refusal)
    print(json.dumps([name, said[:2000] + said[-2000:]]), flush=True)


if __name__ == "__main__":
    installed.rulebook()  # Imported once, before the forks.
    for name in sys.argv[2:] or EXCESSES:
        with tempfile.TemporaryDirectory(dir=sys.argv[1]) as folder:
            child = multiprocessing.get_context("fork").Process(
                target=attempt, args=(name, Path(folder)), name=name
            )
            child.start()
            child.join()
