"""Conversations: a model plays the whole room at once, and reads the effects that are prose."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from moollm_nb.commands import hooks
from moollm_nb.commands.reply import Folded, Later
from moollm_nb.commands.vocabulary import Vocabulary
from moollm_nb.conversation import Conversation
from moollm_nb.conversation.usage import ModelError
from moollm_nb.extend import Block, Reply, Table, Text, Turn, command
from moollm_nb.features.conversation import effects, simulation
from moollm_nb.features.conversation.acting import SPEECH
from moollm_nb.features.conversation.dialogue import Dialogue, Speech, attempts_table, credit
from moollm_nb.features.conversation.rooms import as_agent
from moollm_nb.features.conversation.simulation import Scene
from moollm_nb.features.conversation.talking import conversation_of
from moollm_nb.features.conversation.verbs import USAGE_HEADINGS, afterwards, usage_cells
from moollm_nb.rules.model_access import ModelAccess


@command("simulate COUNT [TEXT]")
def simulate(turn: Turn, steps: int, topic: str | None) -> Reply:
    """Have a model play every character and card in play here, for N steps, in one call.

    What they propose to do is tried as ordinary commands. One UNDO takes all of it back.
    """

    def play(room: Conversation) -> Reply:
        scene = simulation.simulate(room, steps, topic or "")
        bill = f"One call and {scene.usage.tokens:,} tokens, {_by(scene)}."
        return Reply(
            *_script(scene), *attempts_table(scene.deeds), Text(bill, "aside"), value=scene
        )

    return afterwards(turn, play)


@command("compare COUNT [TEXT]")
def compare(turn: Turn, steps: int, topic: str | None) -> Reply:
    """Compare the cost of an N-step scene played in one model call, and in a call per speech."""

    def rehearse(room: Conversation) -> Reply:
        scenes = simulation.compare(room, steps, topic or "")
        ways = ("Speed of light", "Carrier pigeon")
        columns = [(*usage_cells(each.usage), f"{each.usage.seconds:,.1f}") for each in scenes]
        rows = tuple(zip((*USAGE_HEADINGS, "Seconds"), *columns, strict=True))
        scripts = (Folded(way, tuple(_script(it))) for way, it in zip(ways, scenes, strict=True))
        by = max(map(_by, scenes), key=len)  # Either may have been replayed by order.
        note = f"Both scenes were {by}. Nothing was logged, and nothing was done."
        return Reply(Table(("", *ways), rows), *scripts, Text(note, "aside"), value=scenes)

    return afterwards(turn, rehearse)


@hooks.on_prose_effect
def reading_of(turn: Turn, attempt: str, effect: str, note: Text) -> Reply | None:
    """Have the model read a prose effect, and carry that out. With no model, do nothing."""
    if turn.game or not turn.state(ModelAccess).ask:  # A game keeps the author's notes back.
        return None
    room, actor = conversation_of(turn).meeting, as_agent(turn, turn.actor)

    def read() -> Reply:
        try:
            answer, deeds = effects.read_effect(
                room, actor, attempt, effect, _character_verbs(turn.state(Vocabulary))
            )
        except ModelError as failure:  # The action itself has happened by now.
            return Reply(note, Text(str(failure), "warning"))
        reader = credit(answer.model, answer.replayed)
        if not deeds:
            return Reply(note, Text(f"The model ({reader}) found no command for it.", "aside"))
        heading = Text(f"Author's note, as read by a model ({reader}): {effect}", "aside")
        return Reply(heading, *attempts_table(deeds))

    return Later(read, otherwise=Reply(note))


def _character_verbs(vocabulary: Vocabulary) -> list[str]:
    allowed = (
        each for each in vocabulary.commands if each.character and each.verbs[0] not in SPEECH
    )
    return sorted(vocabulary.usage(each.patterns[0], each.verbs[0]) for each in allowed)


def _script(scene: Scene) -> Iterator[Block]:
    mark = " (replayed)" * bool(scene.usage.replayed)
    for step, lines in groupby(scene.lines, key=lambda line: line.step):
        speeches = (
            Speech(each.speaker.name, each.says, each.responds_to and f"to {each.responds_to}")
            for each in lines
            if each.says
        )
        yield Dialogue(tuple(speeches), f"Step {step}{mark}")
    if scene.synthesis:
        yield Dialogue((Speech("What emerged", scene.synthesis),), f"Synthesis{mark}")


def _by(scene: Scene) -> str:
    return (
        f"{'replayed from a recording of' if scene.usage.replayed else 'played by'} {scene.model}"
    )
