"""Store what a release does, in tests/stored/release-N/, and compare today's code with it.

To add a release, write `scripts/` for what is new in it, and any `worlds/` that they need.
Then, with EXPORT a checkout of the release, this adds its bundled worlds, its lessons, and the
results of the scripts:

    PYTHONPATH=EXPORT python -P tests/releases.py store release-3

Wording may change, so no test reads the replies. This shows how today's differ:

    python -m tests.releases replies release-1 [SCRIPT...]

A script has one command a line. `! ` marks one that the rules refuse, `... ` continues a command,
`# ` starts a comment, and `>>> ` starts Python, which has the names in `Game.names`. A later
version may understand more, so store no line that was refused only for its grammar.

Only the package's public names are used here, so that any version can run it.
"""

import argparse
import difflib
import hashlib
import json
import os
import re
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import moollm_nb

STORED = Path(__file__).resolve().parent / "stored"
RELEASES = sorted(STORED.glob("release-*"))
RECORDS = {"players", "taken", "away", "cursors", "needs", "world", "parcels"}  # In .moollm/.
TIMES = re.compile(r"(\d{4}-\d\d-\d\dT)?\d\d:\d\d:\d\dZ?|\b\d+(\.\d+)? m?s\b")
FOLDER = "folder"  # What stands for a folder's hash.


class Game:
    """A script being played in a scratch folder. The copy that it plays is `game/` there."""

    def __init__(self, release, folder):
        self.root = folder / "game"
        self.players = []
        self.names = {
            "play": lambda world, **how: self._become(
                moollm_nb.play(release / "worlds" / world, into=self.root, **how)
            ),
            "join": lambda **how: self._become(moollm_nb.open_world(self.root, **how)),
            "write": self._write,
            "root": self.root,
            "release": release,
        }

    def _become(self, player):
        self.players.append(player)
        self.names["me"] = player

    def _write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def run(self, line):
        """Run a line, and return whether it was accepted, and its reply."""
        try:
            if line.startswith(">>> "):
                exec(line.removeprefix(">>> "), self.names)
                return True, ""
            return True, self.names["me"].do(line).text
        except (moollm_nb.CommandError, AssertionError) as refusal:
            return False, str(refusal)

    def files(self):
        """A short hash of each of the world's own files, and of each record of its state."""
        found = {}
        for folder, folders, files in os.walk(self.root):
            inside = Path(folder).relative_to(self.root)
            if inside.parts == (".moollm",):
                folders[:], files = RECORDS.intersection(folders), []
            elif inside.parts and inside.parts[0] != ".moollm":
                found[inside.as_posix()] = FOLDER
            for name in files:
                raw = Path(folder, name).read_bytes()
                found[(inside / name).as_posix()] = hashlib.sha256(raw).hexdigest()[:8]
        return found

    def view(self):
        """What Python is told of the player's surroundings."""
        me = self.names["me"]
        here = me.here
        return {
            "stack": [room.path for room in me.stack],
            "exits": {name: [way.target, bool(way.locked)] for name, way in here.exits.items()},
            "things": sorted(thing.id for thing in here.things),
            "characters": sorted(each.id for each in here.characters),
            "inventory": sorted(thing.id for thing in me.inventory),
        }


def lines_of(script):
    """Each line of a script as (its number, the line, whether it should be accepted)."""
    text = script.read_text(encoding="utf-8")
    for found in re.finditer(r"(?m)^(?!# )(! )?(.+(?:\n\.\.\. .*)*)", text):
        number = text.count("\n", 0, found.start()) + 1
        yield number, found[2].replace("\n... ", "\n"), not found[1]


def changes(before, after):
    """The entries that differ, with None for one that has gone."""
    keys = sorted(before.keys() | after.keys())
    return {key: after.get(key) for key in keys if before.get(key) != after.get(key)}


def results_of(script, folder):
    """Play a script in a scratch folder, and yield what each line did."""
    game = Game(script.parent.parent, folder)
    files, view = {}, {}
    try:
        for number, line, _ in lines_of(script):
            accepted, reply = game.run(line)
            earlier_files, earlier_view, files, view = files, view, game.files(), game.view()
            yield {
                "number": number,
                "line": line,
                "accepted": accepted,
                "files": changes(earlier_files, files),
                "view": changes(earlier_view, view),
                "reply": reply.replace(str(folder), "FOLDER"),
            }
    finally:
        for player in game.players:
            player.close()


def scripts_of(release):
    return sorted(release.glob("scripts/*.txt"))


def results_file(script):
    return script.parent.parent / "results" / f"{script.stem}.jsonl"


def stored_results(script):
    return [json.loads(line) for line in results_file(script).read_bytes().splitlines()]


def fresh_results(script):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return list(results_of(script, Path(folder).resolve()))


def code_cells(lesson):
    """A notebook's code cells. An exercise has its `solution`, and its check has `check`."""
    cells = []
    for cell in json.loads(lesson.read_bytes())["cells"]:
        source, tags = "".join(cell["source"]), cell["metadata"].get("tags", ())
        if cell["cell_type"] == "code":
            cells.append({"source": source} | ({"check": True} if "check" in tags else {}))
        if "exercise" in tags:
            exercise = cells[-1]
        if "solution" in tags:
            (exercise["solution"],) = re.findall(r"(?ms)^```\w*\n(.*?)\n```$", source)
    return cells


def store(release):
    """Fill in a release's folder, from whichever checkout `moollm_nb` was imported from."""
    if (release / "results").exists():
        raise SystemExit(f"{release.name} has its results, and what is stored is never remade.")
    if not scripts_of(release):
        raise SystemExit(f"There are no scripts in {release / 'scripts'}.")
    checkout = Path(moollm_nb.__file__).parent.parent
    print(f"Storing what {checkout} does.")
    course = checkout / "example_notebooks"
    for source in (checkout / "moollm_nb/worlds", course / "recordings"):
        for file in source.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                copy = release / file.relative_to(source.parent)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    shutil.copyfile(checkout / "tests/stored/offered.txt", release / "offered.txt")
    lessons = {each.stem: code_cells(each) for each in sorted(course.glob("*.ipynb"))}
    (release / "lessons.json").write_bytes(json.dumps(lessons, indent=1).encode() + b"\n")

    results = {script: fresh_results(script) for script in scripts_of(release)}
    surprises = [
        f"{script.name}:{number}: {line}\n    {result['reply']}"
        for script in results
        for (number, line, accepted), result in zip(lines_of(script), results[script], strict=True)
        if result["accepted"] != accepted
    ]
    if surprises:
        raise SystemExit("\n".join(["These did not go as their scripts say:", *surprises]))
    (release / "results").mkdir()
    for script, each in results.items():
        lines = (json.dumps(result, ensure_ascii=False, separators=(",", ":")) for result in each)
        results_file(script).write_bytes("".join(f"{line}\n" for line in lines).encode())


def show_changed_replies(scripts):
    count = 0
    for script in scripts:
        for then, now in zip(stored_results(script), fresh_results(script), strict=True):
            old, new = (TIMES.sub("TIME", each["reply"]).split("\n") for each in (then, now))
            if old != new:
                count += 1
                diff = difflib.unified_diff(old, new)
                print(f"{script.name}:{then['number']}: {then['line']}")
                print(*(f"    {line.rstrip()}" for line in list(diff)[2:]), sep="\n")
    print(f"Replies that differ: {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=["store", "replies"])
    parser.add_argument("release", choices=[each.name for each in RELEASES])
    parser.add_argument("script", nargs="*", help="for replies; all of them if none is named")
    arguments = parser.parse_args()
    chosen = STORED / arguments.release
    known = {script.stem: script for script in scripts_of(chosen)}
    if unknown := set(arguments.script) - known.keys():
        parser.error(f"there is no script {min(unknown)}. Choose from: {', '.join(known)}")
    if arguments.job == "store":
        store(chosen)
    else:
        show_changed_replies(known[name] for name in arguments.script or known)
