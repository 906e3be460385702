"""Running what a player types: several commands, pronouns, lists, answers and `again`.

Each comes down to plain commands for the interpreter. Those are what the journal keeps, so a
step can be taken again with no memory of the lines before it.
"""

import re
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from moollm_nb.commands import answers, dividing, hooks, interpreter, pronouns, several_things
from moollm_nb.commands.answers import Question
from moollm_nb.commands.comments import uncommented
from moollm_nb.commands.parsing import Call, check_length
from moollm_nb.commands.reply import Block, Deferred, Reply, Text, as_reply
from moollm_nb.rules.questions import Which
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.things import Thing

MOST_COMMANDS = 200  # In one line, counting one for each thing of a list or of `all`.

_MAY_BE_DIVIDED = re.compile(r"[.!,](?:\s|$)|#|\s(?:then|and)\s", re.IGNORECASE)
_MAY_BE_VAGUE = re.compile(
    r"(?<!\S)(?:it|them|him|her|all|everything|and)(?![^\s,.:/])|,\s", re.IGNORECASE
)


class Recalled(NamedTuple):
    """What one line leaves for the next."""

    referents: pronouns.Referents = MappingProxyType({})
    last: tuple[str, ...] = ()  # What AGAIN repeats.
    question: Question | None = None


@dataclass
class Memory:
    """A session's memory of what was typed."""

    recalled: Recalled = field(default_factory=Recalled)
    implied: str = ""  # A command that the running one did first, to be journalled before it.

    def __deepcopy__(self, _: object) -> "Memory":
        return Memory(self.recalled)


class Outcome(NamedTuple):
    """A line's reply, and the plain commands that it came to."""

    reply: Reply
    journalled: str


class Diverted(Exception):
    """A feature has taken over a refused line. Raising this throws away the line's changes."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class _Done(NamedTuple):
    command: str
    call: Call
    reply: Reply
    implied: str


def run_one(turn: Turn, command: str) -> Reply:
    """Run exactly one command, as a user's function does from inside another."""
    already = len(turn.told)
    return _finished(turn, interpreter.interpret(turn, command), already)


def run(turn: Turn, line: str, recalled: Recalled) -> Outcome:
    """Run a line's commands until one is refused. If that is the first, raise its mistake."""
    running = _RunningLine(turn, recalled)
    try:
        return running.run(line.strip())
    finally:
        turn.state(Memory).recalled = Recalled(running.referents, running.last, running.question)


def lines_that_answer(asked: Question) -> list[str]:
    """Write each answer to a question as a whole line, which needs no memory of the question."""
    commands = filter(None, map(asked.with_choice, asked.choices))
    return [_joined([command, asked.rest]) for command in commands]


class _RunningLine:
    """One typed line: the commands that are done, and those that are still to come."""

    def __init__(self, turn: Turn, recalled: Recalled) -> None:
        self.turn, self.done = turn, list[_Done]()
        self.referents, self.last, self.question = recalled
        self.command = ""  # The one under way.
        self.waiting: list[str] = []  # The others of its list.
        self.rest = ""  # What has yet to be divided.
        self.passed_over: list[Block] = []  # Why `all` left some things out.

    def run(self, line: str) -> Outcome:
        check_length(line)
        asked, self.question = self.question, None
        if not (asked and self._takes_as_answer(asked, line)):
            self.rest = line
        try:
            self._run_next()
            while self.waiting or self.rest:
                self.turn = self.turn.as_played()
                self._run_next()
        except CommandError as mistake:
            if answer := hooks.on_refusal.first(self.turn, line, self.command, mistake):
                raise Diverted(answer) from None
            left = _joined([*self.waiting, self.rest])
            if isinstance(mistake, Which):
                self.question = Question(self.command, mistake.wanted, mistake.choices, left)
            if not (self.done or left):
                raise
            undone = f' Not done: "{left[:80]}".' if left else ""
            stop = CommandError(f'Stopped at "{self.command[:60]}": {mistake}{undone}')
            if not self.done:
                raise stop from None
            return self._outcome(stop)
        return self._outcome()

    def _takes_as_answer(self, asked: Question, line: str) -> bool:
        meant, are_all_meant = answers.choices_meant(self.turn, asked, line)
        self.waiting = [command for each in meant if (command := asked.with_choice(each))]
        if len(self.waiting) > 1 and not are_all_meant:
            self.question = asked._replace(choices=tuple(meant))
            raise Which(asked.wanted, meant)
        self.rest = asked.rest
        return bool(self.waiting)

    def _run_next(self) -> None:
        """Run the next command as it was typed, which may stand for several."""
        if self.waiting:
            self.command = self.waiting.pop(0)
        elif _MAY_BE_DIVIDED.search(self.rest):
            self.command, self.rest = dividing.first_command(self.turn, self.rest)
        else:
            self.command, self.rest = self.rest, ""
        is_again = self.command.lower() in dividing.AGAIN
        if is_again and not interpreter.reading(self.turn, self.command):
            if not self.last:
                raise CommandError("There is no command to repeat yet.")
            commands = list(self.last)
        else:
            commands = [self.command]
        start, self.last = len(self.done), tuple(commands)
        try:
            self._run_each(commands, as_typed=True)
            self.last = tuple(each.command for each in self.done[start:])
        finally:
            named = [_things_in(each) for each in self.done[start:]]
            self.referents = pronouns.after(self.turn, self.referents, named)

    def _run_each(self, commands: list[str], as_typed: bool = False) -> None:
        self.waiting[:0] = commands
        for _ in commands:
            self.command = self.waiting.pop(0)
            if as_typed and _MAY_BE_VAGUE.search(self.command):
                self._run_vague(self.command)
            else:
                self._run_plain(self.command)

    def _run_vague(self, typed: str) -> None:
        """Run a command as it stands, or else with its pronouns read, or else as a list."""
        if not (mistake := self._refusal_of(typed)):
            return
        try:
            self.command = command = pronouns.replaced(self.turn, typed, self.referents)
            if command != typed and not (mistake := self._refusal_of(command)):
                return
            for_all = several_things.for_all(self.turn, command)
        except CommandError:
            if mistake and not dividing.begins_a_command(self.turn, typed.split()[0].lower()):
                raise mistake from None  # An unknown verb is the first thing to put right.
            raise
        if for_all:
            self._run_those_possible(for_all)
        elif listed := several_things.for_each_listed(self.turn, command):
            self._run_each(listed)
        else:
            self._run_plain(command)

    def _refusal_of(self, command: str) -> NoMatch | None:
        """Run a command if all its words can be read as they stand. If not, return why."""
        call = interpreter.reading(self.turn, command)
        if call and (call.ignores_words or pronouns.begins_an_argument(call, self.referents)):
            return NoMatch(f'It is not clear what "{command[:60]}" means. Use a name.')
        try:
            with self.turn.attempt():
                self._run_plain(command)
        except NoMatch as mistake:
            if call and call.free_text:
                raise
            return mistake
        return None

    def _run_those_possible(self, commands: list[str]) -> None:
        start, mistakes = len(self.done), []
        for command in commands:
            try:
                with self.turn.attempt():
                    self._run_plain(command)
            except CommandError as mistake:
                mistakes.append(mistake)
        if len(self.done) == start:
            raise mistakes[0]
        self.passed_over += (Text(each, "aside") for each in dict.fromkeys(map(str, mistakes)))

    def _run_plain(self, command: str) -> None:
        """Run one command. If it is refused as typed, its free text may have comments in it."""
        self._check_that_more_may_run()
        bare = "\n".join(map(uncommented, command.split("\n"))) if "#" in command else command
        if bare != command:
            with suppress(CommandError), self.turn.attempt():
                return self._carry_out(command)
        with self.turn.attempt() if self.done else nullcontext():
            return self._carry_out(bare)

    def _carry_out(self, command: str) -> None:
        turn, already = self.turn, len(self.turn.told)
        memory = turn.state(Memory)
        memory.implied = ""
        call, reply = interpreter.carry_out(turn, command)
        reply = _after_what_was_told(turn, reply, already)
        self.done.append(_Done(command, call, reply, memory.implied))

    def _check_that_more_may_run(self) -> None:
        if len(self.done) >= MOST_COMMANDS:
            raise CommandError(f"A line may run at most {MOST_COMMANDS} commands.")
        for last in self.done[-1:]:
            if self.turn.marks or last.call.free_text or Deferred in map(type, last.reply.blocks):
                raise CommandError(f'Nothing can follow "{last.command[:60]}" on the same line.')

    def _outcome(self, stop: CommandError | None = None) -> Outcome:
        reply = self.done[-1].reply
        if len(self.done) > 1 or stop or self.passed_over:
            blocks = [block for each in self.done for block in each.reply.blocks]
            warning = Text(str(stop), "warning") if stop else ""
            reply = Reply(*blocks, *self.passed_over, warning, value=stop or reply.value)
        journalled = _joined([part for each in self.done for part in (each.implied, each.command)])
        return Outcome(_finished(self.turn, reply, len(self.turn.told)), journalled)


def _things_in(done: _Done) -> list[Thing]:
    return pronouns.things_named(done.call, done.reply.value)


def _joined(commands: list[str]) -> str:
    """Write commands as one line, which divides into the same commands again."""
    line = ""
    for command in filter(None, commands):
        verb, space, rest = command.partition(" ")
        joint = " then " if line.endswith(".") else ". "
        line = f"{line}{joint}{verb.lower()}{space}{rest}" if line else command
    return line


def _finished(turn: Turn, reply: Reply, already: int) -> Reply:
    """Add to a step's reply whatever the features have to say about its changes."""
    if turn.files.touched() and not turn.marks:
        more = [block for e in hooks.after_command.answers(turn) for block in as_reply(e).blocks]
        reply = Reply(*reply.blocks, *more, value=reply.value) if more else reply
    return _after_what_was_told(turn, reply, already)


def _after_what_was_told(turn: Turn, reply: Reply, already: int) -> Reply:
    told = turn.told[already:]
    return Reply(*told, *reply.blocks, value=reply.value) if told else reply
