"""The one path for every change: a line becomes a rule, run in a transaction, told to the views."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from moollm_nb.chat import ChatError, ChatLog
from moollm_nb.chat.names import agent_id
from moollm_nb.commands import background, completion, hooks, interpreter, lines
from moollm_nb.commands.feature import Rulebook
from moollm_nb.commands.following import Followers, Moment
from moollm_nb.commands.reply import Block, Deferred, Reply, Text, settled
from moollm_nb.commands.vocabulary import Command, Vocabulary
from moollm_nb.rules import do_lists, speech
from moollm_nb.rules.history import undoing
from moollm_nb.rules.history.gifts import GiftNews
from moollm_nb.rules.state import States
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.errors import Conflict, StorageError
from moollm_nb.storage.processes import after_fork
from moollm_nb.world import opening
from moollm_nb.world.copies import forking
from moollm_nb.world.copies.claims import Claim
from moollm_nb.world.errors import CommandError, refusing_on
from moollm_nb.world.index.index import CROWD
from moollm_nb.world.stale_saves import StaleSaves
from moollm_nb.world.world import World

T = TypeVar("T")

TRIES = 3  # An editor may save a file between our reading it and our writing it.
MOST_NOTICES = 10

_in_view = ContextVar("in_view", default=False)
_running: ContextVar["Session | None"] = ContextVar("running", default=None)


@contextmanager
def in_a_view() -> Iterator[None]:
    """Journal the commands given meanwhile as a view's, which no cell would give again."""
    token = _in_view.set(True)
    try:
        yield
    finally:
        _in_view.reset(token)


class Session:
    """One player in one world, with their own vocabulary and state. Any thread may use it."""

    def __init__(
        self, world: World, rulebook: Rulebook, player_file: str, seed: int, states: States
    ) -> None:
        self.world, self.player_file, self.seed, self.states = world, player_file, seed, states
        self.game = False  # Whether it is in game mode.
        self.progress: Callable[[int, int], None] = lambda done, total: None
        self._use(rulebook)
        states.provide(Session, self)
        self.background = background.usual()  # Replace it before any view or live run begins.
        self._lineage: list[object] = [None]  # It holds the parent's, if this is a fork.
        self.closed = False
        self.claim: Claim | None = None
        self._why_closed = "This world has been closed."
        self._turn: Turn | None = None
        self._followers = Followers(world, self._nearby_folders)
        self._stale_saves, self._gift_news = StaleSaves(), GiftNews()
        self._gifts: list[Block] = []  # Those that the player has yet to be told of.
        after_fork(self, Session._leave_the_parents_work)

    @classmethod
    def open(
        cls, world: World, rulebook: Rulebook, player: str | None, seed: int, game: bool = False
    ) -> "Session":
        with world.store.transaction():  # Rolls back a command that a crash cut short.
            session = cls(world, rulebook, opening.player_file(world.atlas, player), seed, States())
        session.game = game
        world.store.notices += rulebook.problems
        session.read(speech.note_arrival if game else lambda turn: turn.here)
        world.rule_words = session.read(do_lists.rule_words)
        return session

    def fork(self) -> "Session":
        """Return a session like this one, on a copy of the world in memory."""
        with refusing_on(StorageError), self.world.store.mutex:
            if self.closed:
                raise CommandError(self._why_closed)
            if self._turn:
                raise CommandError("A world cannot be forked in the middle of a command.")
            world = forking.fork(self.world)
            world.rule_words = self.world.rule_words
            fork = Session(world, self._rulebook, self.player_file, self.seed, self.states.fork())
            fork.background, fork._lineage = self.background, [self._lineage]
            fork.game = self.game
            return fork

    def or_running_fork(self) -> "Session":
        """Return this session or, while a fork of it is running a command here, that fork.

        So a user's function that closes over `me` acts on the fork that it is called in.
        """
        running = _running.get() or self
        lineage: Any = running._lineage
        while lineage and lineage is not self._lineage:
            lineage = lineage[0]
        return running if lineage else self

    @property
    def vocabulary(self) -> Vocabulary:
        return self._rulebook.vocabulary

    def add_command(self, command: Command) -> None:
        """Add a verb to this session alone."""
        with self.world.store.mutex:
            vocabulary = self.vocabulary.with_own(command)
            self._use(replace(self._rulebook, vocabulary=vocabulary))
        self.notify()

    def run(self, line: str) -> Reply:
        """Run a line. Each of its commands happens whole. If none can, it raises CommandError."""
        if self.is_in_a_step():
            return self.change(line, lambda turn: settled(lines.run_one(turn, line)))
        token = _running.set(self)
        try:
            with refusing_on(StorageError):
                return self.finish(self.start(line))
        finally:
            _running.reset(token)

    def start(self, line: str) -> Reply:
        """Run a command's step, and leave its slow work for `finish`."""

        recalled = self.states.get(lines.Memory).recalled  # The step may be tried more than once.

        def answer(turn: Turn) -> lines.Outcome:
            if self.world.patrol:
                self._stale_saves.follow(self.world.store.recent_steps())
                self.world.store.notices += self._stale_saves.news(turn.files, turn.here.path)
                self._note_gifts(turn)
            return lines.run(turn, line, recalled)

        try:
            reply = self.change(lambda outcome: outcome.journalled, answer).reply
        except lines.Diverted as diverted:
            reply, self.states.get(lines.Memory).recalled = diverted.reply, recalled
        news = self.take_notices()
        return Reply(*news, *reply.blocks, value=reply.value) if news else reply

    def take_notices(self) -> list[Block]:
        """Return, once, what the player has to be told though no command of theirs did it."""
        notices, self.world.store.notices = self.world.store.notices, []
        gifts, self._gifts = self._gifts, []
        return [*(Text(each, "warning") for each in notices[:MOST_NOTICES]), *gifts[-MOST_NOTICES:]]

    def finish(self, reply: Reply) -> Reply:
        """Do the slow work that a reply has put off. The lock is free meanwhile."""
        if Deferred not in map(type, reply.blocks):
            return reply
        blocks: list[Block] = []
        value = reply.value
        for block in reply.blocks:
            done = self.finish(block.work()) if isinstance(block, Deferred) else Reply(block)
            blocks += done.blocks
            value = value if done.value is None else done.value
        return Reply(*blocks, value=value)

    def glance(self, line: str) -> Reply:
        """What one of our commands would reply. Whatever it would change is thrown away."""
        return self.read(
            lambda turn: settled(interpreter.interpret_as_ours(turn, line)),
            keeping_up=not self._followers.are_watching_everything(),
        )

    def complete(self, line: str) -> tuple[str, list[str]]:
        return self.read(lambda turn: completion.complete(turn, line))

    def is_unfinished(self, text: str) -> bool:
        """Say whether the next line will go on with this one, as things stand now."""
        return self.vocabulary.may_be_unfinished(text) and self.read(
            lambda turn: interpreter.goes_on(turn, text)
        )

    def chat_log(self) -> ChatLog:
        return self.read(lambda turn: turn.chat_log)

    def follow(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Call back, from any thread, when the world may have changed. Returns how to stop."""
        return self._followers.add(callback, self.background.watcher)

    def moment(self) -> Moment:
        return Moment(self.world.store.last_number(), time.time_ns())

    def has_changed_since(self, moment: Moment) -> bool:
        """Say whether a step was taken after a moment, or a file that is followed was edited."""
        is_later = self.world.store.last_number() != moment.step
        return is_later or self._followers.saw_an_edit_since(moment.nanoseconds)

    def notify(self) -> None:
        """Tell the views of a change that no command made."""
        self._followers.notify()

    def look_for_edits(self) -> None:
        """Tell the index of edits on disk now. With a watcher there is no need."""
        with self.world.store.mutex:
            if self.world.patrol and not self.closed:
                self.world.patrol.sweep()

    def read(self, question: Callable[[Turn], T], keeping_up: bool = True) -> T:
        try:
            with self._new_turn(keeping_up) as turn:
                return question(turn)
        except KeyboardInterrupt as interrupt:
            _unwind(interrupt)
            raise

    def change(
        self, line: str | Callable[[T], str], rule: Callable[[Turn], T], continues: bool = False
    ) -> T:
        """Run a rule as one step, journalled as `line`. Inside another, it is part of that one.

        `line` may be a function of what the rule returns.
        """
        with self.world.store.mutex:
            if self._turn:
                with self._turn.attempt():
                    return rule(self._turn)
            try:
                outcome, changed = self._step(line, rule, continues, TRIES)
            except KeyboardInterrupt as interrupt:
                _unwind(interrupt)
                raise
        if changed:
            self._followers.notify()
        return outcome

    def is_in_a_step(self) -> bool:
        with self.world.store.mutex:
            return self._turn is not None

    @contextmanager
    def within(self, turn: Turn) -> Iterator[None]:
        """Let a user's function give commands as whoever is acting, in the step under way."""
        outer, self._turn, token = self._turn, turn.but(is_nested=True), _running.set(self)
        try:
            yield
        finally:
            _running.reset(token)
            self._turn = outer

    def close(self) -> None:
        self.closed = True
        self._followers.close()
        self.world.store.close()
        if self.claim:
            self.claim.release()

    def hold(self, claim: Claim) -> None:
        """Keep a play copy claimed until this session closes, and close if it is replaced."""
        self.claim, claim.evict = claim, self._close_as_replaced

    def _close_as_replaced(self) -> None:
        self._why_closed = (
            "This world has been closed, because playing it again replaced its copy. "
            "Use the new Player: after %world play, that is moollm_nb.current()."
        )
        self.close()

    def _note_gifts(self, turn: Turn) -> None:
        for giver, deed in self._gift_news.take(turn):
            name = speech.names_by_id(turn).get(agent_id(giver), giver)
            self._gifts.append(Text(f"{name} {deed}"))

    def _use(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self.states.provide(Vocabulary, rulebook.vocabulary)

    def _leave_the_parents_work(self) -> None:
        """In a forked process, forget the parent's step and views, whose threads are gone."""
        self._turn, self._followers = None, Followers(self.world, self._nearby_folders)

    def _step(
        self, line: str | Callable[[T], str], rule: Callable[[Turn], T], continues: bool, tries: int
    ) -> tuple[T, bool]:
        with self._new_turn() as turn:
            try:
                outcome = rule(turn)
            except (CommandError, StorageError):
                if tries == 1 or not self.world.store.was_overtaken():
                    raise
            else:
                try:
                    text = line if isinstance(line, str) else line(outcome)
                    return outcome, self._commit(turn, text, continues)
                except Conflict:
                    if tries == 1:
                        raise
        return self._step(line, rule, continues, tries - 1)

    def _commit(self, turn: Turn, line: str, continues: bool) -> bool:
        store = self.world.store
        if (turn.files.touched() or turn.afterwards) and not turn.marks:
            turn.give_actor_a_file()
        if turn.gifts:
            turn.marks["gifts"] = tuple(turn.gifts)
        step = store.commit(
            turn.files,
            undoing.player_id(turn),
            **{"command": line, "continues": continues, "in_view": _in_view.get(), **turn.marks},
        )
        if turn.afterwards:
            store.establish()
            with store.writing():
                for finish in turn.afterwards:
                    finish()
        # What is said takes no step, and only a watcher would tell of it.
        return step is not None or bool(turn.afterwards and not self.background.watcher)

    @contextmanager
    def _new_turn(self, keeping_up: bool = True) -> Iterator[Turn]:
        with refusing_on(StorageError, ChatError), self.world.store.mutex:
            if self.closed:
                raise CommandError(self._why_closed)
            if self._turn:
                yield self._turn
                return
            with self.world.store.transaction() as files:
                patrol = self.world.patrol if keeping_up else None
                if patrol:
                    patrol.keep_up()
                turn = Turn(
                    *(self.world, self.world.working_atlas, files, self.player_file, self.seed),
                    *(self.states, self._rulebook.listeners, interpreter, self.player_file),
                    game=self.game,
                )
                if self.game and Vocabulary not in self.states.for_game:
                    is_for_authors = partial(hooks.is_for_authors.first, turn)
                    self.states.for_game[Vocabulary] = self.vocabulary.without(is_for_authors)
                try:
                    self._turn = turn.as_played()
                    yield self._turn
                finally:
                    self._turn = None
                    if patrol:
                        patrol.rest()

    def _nearby_folders(self) -> list[str]:
        def nearby(turn: Turn) -> list[str]:
            here, actor = turn.here, turn.actor
            next_door = [way.target for way in here.exits.values() if way.target]
            # While an editor saves its ROOM.yml, the player's room is briefly no room.
            meant = turn.atlas.follow(paths.ROOT, actor.location) or here.path
            homes = [paths.parent(each.path) for each in turn.atlas.roamers_near(here.path)[:CROWD]]
            holders = [
                paths.child(folder, name)
                for folder in (here.path, actor.inventory_folder)
                for name in turn.atlas.index.subfolders(folder)[:CROWD]
            ]
            own = [paths.parent(actor.path), actor.inventory_folder]
            return [here.path, here.inbox, meant, *own, *homes, *holders, *next_door]

        try:
            return self.read(nearby)
        except CommandError:
            return []


def _unwind(interrupt: KeyboardInterrupt) -> None:
    """Release the world's lock after an interrupt, by clearing the frames that hold it.

    An interrupt can skip the exit of a `with` block, and IPython keeps its traceback.
    """
    import traceback

    traceback.clear_frames(interrupt.__traceback__)
