"""Any run of commands keeps the world's promises.

To search further, set MOOLLM_GAMES=100 and MOOLLM_SEED=7, and give pytest
`-o faulthandler_timeout=0`.
"""

import os
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from random import Random
from unittest.mock import create_autospec, patch

import pytest
from hypothesis import Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.commands.scripts import commands_in
from moollm_nb.commands.verbs.help import by_topic
from moollm_nb.features.logistics import shipments
from moollm_nb.player import session_of
from moollm_nb.rules.history import undoing
from moollm_nb.storage.store import JOURNAL
from moollm_nb.world import contents, folders
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character
from tests.faults import lines
from tests.faults.fair import FAIR
from tests.vocabulary import VOCABULARY
from tests.worlds import do, write_files

GAMES, SEED = int(os.environ.get("MOOLLM_GAMES", 0)), int(os.environ.get("MOOLLM_SEED", 0))

COMMANDS = VOCABULARY.commands
HANDLING = [
    each for each in COMMANDS if each.handling or each.topic in ("Logistics", "Stacks", "Time")
]
BY_THE_CLOCK = ("chat", "run live", "run stop")  # What they reply depends on when they are given.
TIME_TRAVEL = ("undo", "redo", "restore")
NOT_HISTORY = {"journal.jsonl", "play.json", "lock", "locks", "staging", "chat", "conversations"}
NOT_HISTORY |= {".gitignore", "contents"}

# How many things a command may make, or destroy. All others only move things about.
GAINS = {"create": {1}, "activate": {1}, "use": {0, 1}, "click": {0, 1}, "drag": {0, 1}}
GAINS["throw-value"] = {1}


def tree_of(me):
    return tree_at(me.world.root)


def tree_at(folder):
    """Every byte that commands answer for: the world's files, and our records about it."""
    root, found = str(folder), {}
    for folder, inner, names in os.walk(root):
        if folder == f"{root}/.moollm":
            inner[:], names = set(inner) - NOT_HISTORY, set(names) - NOT_HISTORY
        if ".moollm" not in folder:
            found[folder.removeprefix(root)] = None
        for name in names:
            found[f"{folder}/{name}".removeprefix(root)] = Path(folder, name).read_bytes()
    return found


def everything(turn):
    """How many there are of each thing, counted by looking in every place that a player could."""
    atlas, counts, seen = turn.atlas, Counter(), set()
    crates = {each.crate.path: each for each in shipments.under_way(turn)}
    found = [*map(atlas.room, atlas.index.rooms()), *atlas.characters()]
    found += [each.crate for each in crates.values()]
    for each in found:
        if each is None or (identity := (each, each.sheet.at)) in seen:
            continue
        seen.add(identity)
        found += inside(atlas, each)
        if isinstance(each, Room) or each.form == "listed":
            continue
        if each.form == "stack":
            counts[each.id] += each.fields["count"]
        elif crate := crates.get(each.path):
            counts[crate.item] += crate.count if "stack" in each.fields else 0
        elif each.path != turn.player_file:  # A new player's file is made at the first change.
            counts[kind_of(each)] += 1
    return +counts


def inside(atlas, place):
    if isinstance(place, Room):
        kept = [place.path, *(f"{place.path}/{name}" for name in folders.QUEUES)]
        return [*place.children, *place.things, *(e for at in kept for e in atlas.things_in(at))]
    if isinstance(place, Character):
        return contents.of_character(atlas, place)
    if place.is_room:
        return [atlas.room_at(place.path)]
    return [] if place.form in ("stack", "listed") else contents.of_thing(atlas, place)


def kind_of(thing):
    """A thing that is named after its file is renumbered when that name is taken."""
    name = thing.id if isinstance(thing, Character) else thing.name
    return "".join(each for each in values.slug(name) if not each.isdigit() and each != "-")


def differences(one, other):
    return {key for key in one.keys() | other.keys() if one.get(key, 0) != other.get(key, 0)}


class Game(RuleBasedStateMachine):
    """One player in a play copy, and a fork in memory that is given the same lines."""

    def __init__(self, source, makers):
        super().__init__()
        self.source, self.makers = source, makers
        self.scratch = Path(tempfile.mkdtemp(dir="."))
        self.me = self.fresh("game")
        self.start = self.tree = tree_of(self.me)
        self.things = self.read(everything)
        self.is_sound = True
        self.twin = self.me.fork()

    def fresh(self, name):
        me = moollm_nb.play(self.source, into=self.scratch / name / "world", seed=3)
        me.trust()
        return me

    def read(self, question):
        return session_of(self.me).read(question)

    @rule(chance=st.randoms(use_true_random=True))
    def any_command(self, chance):
        self.persevere(chance.choice(COMMANDS), chance)

    @rule(chance=st.randoms(use_true_random=True))
    def handle_things(self, chance):
        for command in chance.sample(HANDLING, 3):
            self.persevere(command, chance)

    @rule(chance=st.randoms(use_true_random=True))
    def commands_of_one_topic(self, chance):
        """The first of a topic is its way in: RIDE, EMBARK, ACTIVATE, SELECT."""
        first, *others = chance.choice(list(by_topic(VOCABULARY).values()))
        for command in [first, *chance.sample(others, min(4, len(others)))]:
            self.persevere(command, chance)

    @rule(chance=st.randoms(use_true_random=True))
    def a_word_of_the_world(self, chance):
        """An exit's name, an advertised verb or a word that the turtle has been taught."""
        words = sorted(set(session_of(self.me).complete("")[1]) - VOCABULARY.forms.keys())
        self.attempt(chance.choice(words or ["look"]))

    @rule()
    def fork_the_fork(self):
        """The new one has read nothing yet, so it also shows up any stale reading on disk."""
        earlier, self.twin = self.twin, self.twin.fork()
        with suppress(CommandError):
            earlier.do("create stowaway")

    def persevere(self, command, chance):
        for _ in range(3):
            line = lines.line_for(command, self.me, chance)
            if line == "run live":  # With nothing left to do, it cannot race the next command.
                self.attempt("run")
                line = "run stop" if self.attempt(line) else line
            if self.attempt(line):
                return

    def attempt(self, line):
        self.is_sound, verb = False, line.split()[0]
        try:
            result = self.me.do(line)
        except (CommandError, AssertionError) as refusal:
            note(f"{line}  # {refusal}")
            assert isinstance(refusal, CommandError) or verb == "expect"
            self.check_the_twin_agrees(line, str(refusal))
            assert not differences(tree_of(self.me), self.tree), differences(
                tree_of(self.me), self.tree
            )
            self.is_sound = True
            return False
        except Exception:
            note(line)
            raise
        note(line)
        assert result.text.strip() or verb == "as"
        self.check_the_twin_agrees(line, result.text)
        if (tree := tree_of(self.me)) != self.tree:
            self.tree = tree
            self.check_conserved(verb)
        self.is_sound = True
        return True

    def check_the_twin_agrees(self, line, reply):
        try:
            own = self.twin.do(line).text
        except (CommandError, AssertionError) as refusal:
            own = str(refusal)
        if "A script needs files on disk" in own:
            self.twin = self.me.fork()
        elif not line.startswith(BY_THE_CLOCK):
            assert own == reply, line

    def check_the_twin_saves_the_same_bytes(self):
        saved = self.twin.save(self.scratch / "saved")
        assert not (wrong := differences(tree_at(saved), self.tree)), wrong
        assert (saved / JOURNAL).read_bytes() == (self.me.world.root / JOURNAL).read_bytes()

    def check_conserved(self, verb):
        before, self.things = self.things, self.read(everything)
        if verb in ("set", *TIME_TRAVEL, *self.makers):
            return
        gained, lost = self.things - before, before - self.things
        if verb == "remove":
            assert lost and not gained
        else:
            assert not lost and gained.total() in GAINS.get(verb, {0}), (lost, gained)

    def teardown(self):
        try:
            if self.is_sound:
                self.check_the_twin_saves_the_same_bytes()
                self.check_the_transcript_replays()
                self.check_undo_restores_every_byte()
        finally:
            self.me.close()
            shutil.rmtree(self.scratch)

    def check_the_transcript_replays(self):
        cell = self.me.do("transcript").value
        with self.fresh("replay") as again:
            for _, line in commands_in(cell.split("\n")[1:], VOCABULARY):
                again.do(line)
            assert not (wrong := differences(tree_of(again), self.tree)), wrong

    def check_undo_restores_every_byte(self):
        while self.read(lambda turn: any(undoing.in_effect(undoing.own_steps(turn)))):
            self.me.do("undo")
        assert not (wrong := differences(tree_of(self.me), self.start)), wrong


def play_games(source, games, makers=()):
    """`makers` are the verbs by which this world's own rules make and use up things."""
    plan = settings(
        max_examples=GAMES or games,
        stateful_step_count=40 if GAMES else 20,
        derandomize=False,
        phases=[Phase.generate],
    )
    run_state_machine_as_test(seed(SEED)(lambda: Game(source, makers)), settings=plan)


@pytest.fixture
def fair(tmp_path):
    return write_files(tmp_path / "fair", FAIR)


def test_a_world_with_one_of_everything_keeps_its_promises(fair):
    play_games(fair, games=10)


@pytest.mark.parametrize(
    ("name", "makers"),
    [
        ("tour", ("brew", "use", "tick")),
        ("factory", ("tick", "wait", "z")),
        ("documents", ("run", "next")),
        ("salon", ()),
        ("blank", ()),
    ],
)
def test_a_bundled_world_keeps_its_promises(name, makers):
    play_games(name, games=2, makers=makers)


@pytest.mark.parametrize("name", ["adventure-3", "adventure-4"][: 2 if GAMES else 1])
def test_a_real_world_keeps_its_promises(real_worlds, name):
    play_games(real_worlds / name, games=2)


SETTINGS = [
    "flag brave; activate joker; throw key east; get 5 arrow; get lamp; undo",
    "ride turtle; get key; select pen; light lamp",
    "embark cart",
    "adjourn",
    "mill; create box; undo",
]
NEED_A_MODEL = {"simulate", "compare", "begin", "dm"}


def carries_out(me, command, line):
    """Whether a line reaches that very command, and is not refused."""
    spy = create_autospec(command.run, side_effect=command.run)
    with patch.dict(vars(command), run=spy), suppress(CommandError, AssertionError):
        me.do(line)
        return spy.called
    return False


def take_back_since(me, number):
    def rule(turn):
        for step in takewhile(lambda each: each.number > number, undoing.own_steps(turn)):
            for change in reversed(step.changes):
                turn.files.replay(change.inverse())

    session_of(me).change("take back", rule)


def test_the_lines_that_are_drawn_carry_out_every_command_in_the_registry(fair):
    """This names any new verb that needs more than the fair and `lines` have to give."""
    untried, chance = list(COMMANDS), Random(0)
    for setting in SETTINGS:
        with moollm_nb.play(fair) as me:
            do(me, setting)
            for command in list(untried):
                before = me.world.store.last_number()
                drawn = (lines.line_for(command, me, chance) for _ in range(100))
                if any(map(cache(partial(carries_out, me, command)), drawn)):
                    untried.remove(command)
                if me.world.store.last_number() != before:
                    take_back_since(me, before)
    assert {each.patterns[0].split()[0] for each in untried} == NEED_A_MODEL
