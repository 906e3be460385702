"""Whatever stops a command, and wherever, the world is wholly before it or wholly after it."""

import os
import random
import shutil
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.player import session_of
from moollm_nb.storage.store import JOURNAL, Store
from tests.accounts import Account, Child, share
from tests.faults.injection import WritePoints, die, interrupt, io_error, no_space
from tests.worlds import do, files_of, ids, refused, write_files

COTTAGE = {
    "player.yml": "character: {name: Ann, location: hall/}\n",
    "hall/ROOM.yml": "room: {exits: {north: ../mill/}}\n",
    "hall/lamp.yml": "object: {name: Lamp, type: light_source, state: off}\n",
    "hall/bag.yml": "object: {name: Bag, contents: [{id: bead, name: Bead}]}\n",
    "hall/bag/purse/coin.yml": "object: {name: Coin}\n",
    "hall/turtle.yml": "turtle: {pen_down: true}\n",
    "hall/cat.yml": "character: {autonomous: true, needs: {hunger: 2}}\n",
    "hall/urn.yml": "actions: {POUR: {do: [{add: {cups: 1}}, {spawn: Tea}, {say: Mind.}]}}\n",
    "mill/ROOM.yml": "room: {exits: {south: ../hall/, next: ../hall/}}\n",
    "mill/dish.yml": "actions: {EAT: {satisfies: hunger}}\n",
}
GRIST = {"mill/inbox/1.json": "1", "mill/inbox/2.json": "2", "mill/inbox/bad.json": '"x"'}

# What is done beforehand, and then the command that is cut short.
COMMANDS = {
    "the first change ever": ("", "get lamp"),
    "a new player's first word": ("", "say hello"),
    "get": ("light lamp", "get lamp"),
    "drop": ("get lamp", "drop lamp"),
    "go": ("light lamp", "north"),
    "throw": ("light lamp", "throw lamp north"),
    "dig": ("light lamp", "dig west Shed"),
    "set": ("light lamp", "set lamp.oil 3"),
    "remove": ("light lamp", "remove lamp"),
    "move a container": ("light lamp", "get bag"),
    "take an inline thing": ("light lamp", "take bead from bag"),
    "draw": ("ride turtle; forward 5", "repeat 4 [forward 20 right 90]"),
    "tick": ("light lamp", "tick"),
    "a do list": ("light lamp", "pour urn"),
    "run a pipeline": ("light lamp", "run"),
    "undo": ("dig west Shed; get bag", "undo 2"),
    "restore": ("checkpoint here; get lamp; north", "restore here"),
}
# Between them, these make every kind of change, take every lock and write to the chat.
OF_EVERY_CHANGE = ["the first change ever", "dig", "undo", "a do list", "run a pipeline"]
NOT_THE_WORLD = (
    *("journal.jsonl", "version", "lock", "staging", "chat", "conversations"),
    *(".gitignore", "rolled-back.jsonl"),
)

pytestmark = pytest.mark.usefixtures("quick_syncs")


def state_of(root):
    """The world's files and our records of it."""
    ignored = tuple(f".moollm/{name}" for name in NOT_THE_WORLD)
    found = files_of(root, ours=True).items()
    return {
        path: content
        for path, content in found
        if path != ".moollm" and not path.startswith(ignored)
    }


def steps_of(me):
    return session_of(me).read(lambda _: [step.command for step in me.world.store.steps()])


def seat(root, line=""):
    me = moollm_nb.open_world(root, player="newcomer" if line.startswith("say") else None)
    me.stage("mill")(lambda number: number + 1)
    return me


@dataclass
class Trial:
    """A world that is ready for a command, and what that does when nothing goes wrong."""

    template: object
    line: str
    points: range = range(0)
    needing_space: list = None
    states: list = None  # Before, and after each of the command's steps. Most have only one.
    earlier: int = 0

    def fresh(self):
        root = self.template.with_name("trial")
        shutil.rmtree(root, ignore_errors=True)
        return shutil.copytree(self.template, root)

    def check(self, me):
        """Returns how many of its steps were made. Afterwards the command can be finished."""
        made = len(steps_of(me)) - self.earlier
        assert state_of(me.world.root) == self.states[made]
        if made < len(self.states) - 1:
            me.do(self.line)
            assert state_of(me.world.root) == self.states[-1]
        return made


@pytest.fixture
def trial(request, tmp_path):
    beforehand, line = COMMANDS[request.param]
    root = write_files(tmp_path / "template", COTTAGE | (GRIST if line == "run" else {}))
    with seat(root) as me:
        if beforehand:
            do(me, beforehand)
        trial = Trial(root, line, states=[state_of(root)], earlier=len(steps_of(me)))
    commit = Store.commit

    def note(store, *arguments, **marks):
        if step := commit(store, *arguments, **marks):
            trial.states.append(state_of(me.world.root))
        return step

    with seat(trial.fresh(), line) as me, pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "commit", note)
        with WritePoints() as points:
            me.do(line)
        changes = session_of(me).read(lambda _: me.world.store.steps()[-1].changes)
    trial.points, trial.needing_space = range(1, points.passed + 1), points.needing_space
    assert points.passed > len(changes) and trial.states[0] != trial.states[-1]
    return trial


def cut_short(root, line, point):
    me = seat(root, line)
    with WritePoints(point, die):
        return me.do(line).text


@pytest.mark.parametrize("trial", COMMANDS, indirect=True)
def test_a_kill_at_each_write_point(trial):
    made = []
    for point in trial.points:
        root = trial.fresh()
        assert Child(partial(cut_short, root, trial.line, point)).result() is None
        with seat(root, trial.line) as me:
            made.append(trial.check(me))
    assert made == sorted(made) and made[0] == 0


@pytest.mark.parametrize(
    ("trial", "fault"),
    [
        *((name, interrupt) for name in OF_EVERY_CHANGE),
        *((name, io_error) for name in ("the first change ever", "dig")),
    ],
    indirect=["trial"],
)
def test_an_interrupt_or_a_failing_disk_at_each_write_point(trial, fault):
    """The same player goes on afterwards, as in a kernel."""
    for point in trial.points:
        with seat(trial.fresh(), trial.line) as me:
            message = ""
            try:
                with WritePoints(point, fault):
                    me.do(trial.line)
            except KeyboardInterrupt:
                pass
            except CommandError as refusal:
                message = str(refusal)
                assert "Input/output error" in message
            made = trial.check(me)
            assert not (made and "Nothing was changed" in message)


@pytest.mark.parametrize("trial", OF_EVERY_CHANGE, indirect=True)
def test_a_disk_that_fills_at_each_write_point_and_stays_full(trial):
    with seat(trial.fresh(), trial.line) as me:
        before = me.do("look").text, ids(me.inventory)
    for point in trial.needing_space:
        root, message = trial.fresh(), ""
        with seat(root, trial.line) as me:
            with WritePoints(point, no_space, lasting=True):
                try:
                    me.do(trial.line)
                except CommandError as refusal:
                    assert "No space left" in (message := str(refusal))
                with seat(root, trial.line) as other:
                    seen = other.do("look").text, ids(other.inventory)
            made = trial.check(me)
            assert made or (message and seen == before)
            assert not (made and "Nothing was changed" in message)


def half_done(root):
    """A world whose last command made all its changes, but was not marked as finished."""
    with seat(write_files(root, COTTAGE)) as me:
        me.do("light lamp")
        before = state_of(root)
        do(me, "get bag; north; drop bag; undo; undo; undo; dig west Shed; undo; get bag")
    journal = root / JOURNAL
    journal.write_bytes(journal.read_bytes()[:-1])
    return before


def test_a_kill_at_each_write_point_of_the_recovery_itself(tmp_path):
    def recover(root, point):
        with WritePoints(point, die):
            return repr(seat(root))

    before = half_done(tmp_path / "template")
    for point in count(1):
        root = shutil.copytree(tmp_path / "template", tmp_path / str(point))
        survived = Child(partial(recover, root, point)).result()
        seat(root).close()
        assert state_of(root) == before
        if survived:
            break
    assert point > 5


def test_a_player_who_is_already_there_recovers_from_anothers_kill(tmp_path):
    root = write_files(tmp_path / "cottage", COTTAGE)
    with seat(root) as me:
        me.do("light lamp")
        for point in count(1):
            survived = Child(partial(cut_short, root, "get bag", point)).result()
            assert ids(me.inventory + me.here.things).count("bag") == 1
            do(me, "drop bag" if me.inventory else "get coin; put coin in bag/purse")
            assert [each.name for each in root.rglob("coin*")] == ["coin.yml"]
            if survived:
                break
    assert point > 5


@pytest.mark.needs("signals")
def test_kills_at_random_in_a_long_run(tmp_path):
    root, chance = write_files(tmp_path / "cottage", COTTAGE), random.Random(0)
    lines = [f"{verb} {thing}" for verb in ("get", "drop") for thing in ("lamp", "bag", "coin")]
    lines += ["north", "south", "put lamp in bag", "throw bag north", "throw bag south", "undo"]
    start = state_of(root)

    def wander(seed, started):
        me, chance = seat(root), random.Random(seed)
        os.write(started, b".")
        while True:
            with suppress(CommandError):
                me.do(chance.choice(lines))

    for seed in range(25):
        heard, started = os.pipe()
        child = Child(partial(wander, seed, started))
        os.close(started)
        os.read(heard, 1)
        os.close(heard)
        time.sleep(chance.uniform(0, 0.06))
        os.kill(child.pid, signal.SIGKILL)
        assert child.result() is None
        seat(root).close()
        names = [each.name for each in root.rglob("*.yml")]
        assert [names.count(f"{id}.yml") for id in ("lamp", "bag", "coin")] == [1, 1, 1]
    with seat(root) as me:
        assert steps_of(me)
        me.do("restore start")
    assert state_of(root) == start


@pytest.mark.parametrize("tail", [b'{"number":3,"pla', b"\0" * 4096, b"\xff\xfe", b"[" * 9999])
def test_a_torn_journal_loses_only_its_tail(tmp_path, tail):
    with seat(root := write_files(tmp_path / "cottage", COTTAGE)) as me:
        start = state_of(root)
        do(me, "get lamp; north")
    with (root / JOURNAL).open("ab") as journal:
        journal.write(tail)
    with seat(root) as me:
        me.do("drop lamp")
        assert steps_of(me) == ["get lamp", "north", "drop lamp"]
        me.do("undo 3")
    assert state_of(root) == start


def test_a_journal_cut_at_any_byte_leaves_a_world_to_play_with_each_thing_once(tmp_path):
    """A copy that was cut short can lose the lines of steps that were made."""
    with seat(template := write_files(tmp_path / "cottage", COTTAGE)) as me:
        do(me, "get lamp; north; drop lamp")
    whole = (template / JOURNAL).read_bytes()
    ends = [at + step for at, byte in enumerate(whole) if byte == 10 for step in (-1, 0, 1)]
    for size in {*ends, *range(0, len(whole), 37)}:
        root = shutil.copytree(template, tmp_path / str(size))
        (root / JOURNAL).write_bytes(whole[:size])
        with seat(root) as me:
            do(me, "create pebble; undo; history")
        assert len(list(root.rglob("lamp*.yml"))) == 1


@pytest.mark.parametrize("shut", [".", "hall", "mill", ".moollm", ".moollm/journal.jsonl"])
@pytest.mark.needs("modes")
def test_a_read_only_folder_refuses_and_changes_nothing(common_room, shut):
    root = write_files(common_room / "cottage", COTTAGE)
    if shut != ".":
        with seat(root) as me:
            me.do("light lamp")
        with suppress(FileNotFoundError):
            shutil.rmtree(root / ".moollm/staging")
    (share(root) / shut).chmod(0o550)

    def visit():
        with seat(root) as me:
            before, message = state_of(root), refused(me, "throw bag north")
            assert state_of(root) == before and "Bag" in me.do("look").text
            return message

    assert "Permission denied" in Child(visit, Account(61001)).result()
    with seat(root) as me:
        assert "bag" in ids(me.here.things)


def test_a_crashed_world_that_cannot_be_written_is_seen_as_before_and_can_be_played(common_room):
    before = half_done(root := common_room / "cottage")
    (desk := common_room / "desk").mkdir()
    share(desk)

    def visit():
        with seat(root) as me, moollm_nb.play(root, into=desk / "copy") as copy:
            assert "Permission denied" in refused(me, "get lamp")
            return ids(me.inventory), "Bag" in me.do("look").text, files_of(copy.world.root)

    world = {path: content for path, content in before.items() if ".moollm" not in path}
    assert Child(visit, Account(61001)).result() == ([], True, world)


@pytest.mark.parametrize("fault", [die, interrupt, no_space])
def test_play_cut_short_spoils_neither_the_source_nor_an_edited_copy(tmp_path, fault):
    source = write_files(tmp_path / "source", {"ROOM.yml": "", "box/lamp.yml": "name: Lamp"})
    original, desk = files_of(source, ours=True), tmp_path / "desk"

    def play(point):
        with WritePoints(point, fault, lasting=fault is no_space) as points:
            with suppress(CommandError, KeyboardInterrupt):
                moollm_nb.play(source, into=desk / "copy").close()
            return points.passed < point

    for point in count(1):
        shutil.rmtree(desk, ignore_errors=True)
        moollm_nb.play(source, into=desk / "copy").close()
        (desk / "copy/essay.txt").write_text("Mine.")
        finished = Child(partial(play, point)).result()
        with moollm_nb.play(source, into=desk / "copy") as me:
            assert files_of(me.world.root) == original == files_of(source, ours=True)
        assert sorted(each.name for each in desk.iterdir()) == ["copy", "copy.kept-1"]
        assert (desk / "copy.kept-1/essay.txt").read_text() == "Mine."
        if finished:
            break
    assert point > 10
