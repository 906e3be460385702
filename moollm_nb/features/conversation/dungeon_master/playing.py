"""One sentence, from start to end: ask for commands, run them as one step, and narrate them."""

from collections.abc import Iterator, Sequence
from functools import partial

from moollm_nb.commands import lines
from moollm_nb.commands.session import Session
from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.models import malformed, object_in
from moollm_nb.conversation.proposals import Attempt
from moollm_nb.conversation.requests import Answer, Request
from moollm_nb.extend import Block, CommandError, NoMatch, Reply, Text, Turn
from moollm_nb.features.conversation.dialogue import Dialogue, Speech, credit
from moollm_nb.features.conversation.dungeon_master import prompts, refereeing
from moollm_nb.features.conversation.dungeon_master.refereeing import Ruling
from moollm_nb.render.text import as_text, one_line

NAME = "Dungeon master"
MOST_ROUNDS = 3  # Calls for one sentence's commands.


class _LookAgain(Exception):
    """The plan needs another call. Raising this throws away what its commands have done so far."""

    def __init__(self, kept: list[str], request: Request) -> None:
        self.kept, self.request = kept, request


def play(session: Session, room: Meeting, sentence: str, may_build: bool) -> Reply:
    """Carry out a sentence. The world's lock is free whenever the model is being asked."""
    plan = _Plan(session, room, sentence, may_build)
    rulings = plan.carry_out()
    if not rulings:
        note = f"The dungeon master ({plan.author}) found no command for that. Nothing was done."
        return Reply(Text(note, "aside"), value=[])
    who = session.read(lambda turn: turn.actor.name)
    replies = [_with_answers(session, each.reply) for each in rulings]
    deeds = [
        Attempt(who, each.command, str(each.refusal or as_text(reply)), not each.refusal, each.line)
        for each, reply in zip(rulings, replies, strict=True)
    ]
    untried = "; ".join(plan.commands[len(rulings) :])
    return Reply(
        Text(f"As read by the dungeon master ({plan.author}):", "aside"),
        *_report(rulings, replies),
        Text(f"Not tried: {untried}", "warning") if untried else "",
        *plan.warnings,
        _narration(room, deeds) if any(each.done for each in deeds) else "",
        value=deeds,
    )


class _Plan:
    """The commands for a sentence. They grow by a round when the model has more to see."""

    def __init__(self, session: Session, room: Meeting, sentence: str, may_build: bool) -> None:
        self.session, self.room, self.sentence, self.may_build = session, room, sentence, may_build
        self.commands: list[str] = []
        self.warnings: list[Text] = []
        self.author = ""
        self._seen_at = 0  # How many of the commands had been run when the model last looked.
        self._recalled = session.states.get(lines.Memory).recalled

    def carry_out(self) -> list[Ruling]:
        self._extend([], self.session.read(lambda turn: self._request(turn, [])))
        for _ in range(MOST_ROUNDS - 1):
            try:
                return self._step(may_look_again=True)
            except _LookAgain as again:
                try:
                    self._extend(again.kept, again.request)
                except CommandError as failure:
                    self.warnings.append(Text(f"It could not look again. {failure}", "warning"))
                    break
        return self._step(may_look_again=False)

    def _request(self, turn: Turn, done: Sequence[str]) -> Request:
        return prompts.for_commands(turn, self.sentence, done, self.may_build)

    def _extend(self, kept: list[str], request: Request) -> None:
        answer = _ask(self.room, request)
        proposed = object_in(answer).get("commands")
        if not (isinstance(proposed, list) and all(isinstance(each, str) for each in proposed)):
            raise malformed(answer, "it has no list of commands")
        commands = list(filter(None, map(one_line, proposed)))
        if len(commands) > prompts.MOST_COMMANDS:
            cut = f"Only the first {prompts.MOST_COMMANDS} of its {len(commands)} commands count."
            self.warnings.append(Text(cut, "warning"))
        self.author, self._seen_at = credit(answer.model, answer.replayed), len(kept)
        if commands:  # With no better idea, the first guess stands, and is shown to be refused.
            self.commands = kept + commands[: prompts.MOST_COMMANDS]

    def _step(self, may_look_again: bool) -> list[Ruling]:
        return self.session.change(refereeing.journalled, partial(self._rule, may_look_again))

    def _rule(self, may_look_again: bool, turn: Turn) -> list[Ruling]:
        """Run the commands. If one guessed wrongly at what the model had not seen, ask again."""
        memory = turn.state(lines.Memory)
        memory.recalled = self._recalled
        rulings: list[Ruling] = []
        seen: set[str] | None = None
        for number, command in enumerate(self.commands):
            if may_look_again and number == self._seen_at:
                seen = prompts.in_view(turn)
            ruling = refereeing.rule_on(turn, command, self.may_build)
            if seen and isinstance(ruling.refusal, NoMatch) and prompts.in_view(turn) - seen:
                request = self._request(turn, [each.line for each in rulings if each.line])
                memory.recalled = self._recalled
                raise _LookAgain(self.commands[:number], request)
            rulings.append(ruling)
            if ruling.stops:
                break
        return rulings


def _ask(room: Meeting, request: Request) -> Answer:
    return room.consult(room.roster.add_worker(Agent(NAME)), request)


def _with_answers(session: Session, reply: Reply) -> Reply:
    """Wait for the characters to answer what was said. If they cannot, it has still been said."""
    blocks: list[Block] = []
    for block in reply.blocks:
        try:
            blocks += session.finish(Reply(block)).blocks
        except CommandError as failure:
            blocks.append(Text(str(failure), "warning"))
    return Reply(*blocks)


def _report(rulings: Sequence[Ruling], replies: Sequence[Reply]) -> Iterator[Block]:
    for ruling, reply in zip(rulings, replies, strict=True):
        yield Text(f"> {ruling.command}", "aside")
        yield from [Text(f"Refused. {ruling.refusal}", "warning")] if ruling.refusal else []
        yield from reply.blocks


def _narration(room: Meeting, deeds: Sequence[Attempt]) -> Block:
    """Ask for the story of what happened. It has happened by now, so a failure is only a note."""
    try:
        answer = _ask(room, prompts.for_narration(deeds))
    except (CommandError, KeyboardInterrupt) as failure:
        why = str(failure) if isinstance(failure, CommandError) else "It was interrupted."
        return Text(f"The commands stand, but there is no narration. {why}", "warning")
    if not (story := answer.text.strip()):
        return Text(f"The commands stand, but {answer.model} gave no narration.", "warning")
    return Dialogue((Speech(NAME, story, source=credit(answer.model, answer.replayed)),))
