"""Giving an author's answers: choosing the one that applies, and answering what is said."""

import re
from collections.abc import Iterable

from moollm_nb.chat.names import agent_id
from moollm_nb.rules import condition_values, do_lists, owners, reach, speech, templates
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import Retort, best_retort, triggers_of
from moollm_nb.world.dialects.answers import Answer
from moollm_nb.world.things import Thing

_MENTION = re.compile(r"(?<!\w)@([\w-]+)")


def applies(turn: Turn, answer: Answer, owner: Thing) -> bool:
    return all(condition_values.truth(turn, each, owner) for each in answer.conditions)


def first_that_applies(turn: Turn, answers: Iterable[Answer], owner: Thing) -> Answer | None:
    return next((each for each in answers if applies(turn, each, owner)), None)


def give(turn: Turn, answer: Answer, owner: Thing, aloud: bool = False) -> list[str]:
    """Carry an answer out, and return its response and then whatever its steps told.

    The response shows values as the steps have left them. Aloud, it goes in the room's chat.
    """
    already, chat_at, start = len(turn.told), len(turn.afterwards), turn.here.path
    moved = do_lists.carry_out(turn, answer.steps, owner)
    response = templates.filled(turn, answer.response, owners.as_it_is_now(turn, moved) or moved)
    told, turn.told[already:] = turn.told[already:], []
    if aloud and response:
        said = turn.but(place=start, afterwards=[])
        speech.say(said, response, owner.id)
        turn.afterwards[chat_at:chat_at] = said.afterwards
    return [f"{owner.name}: {response}", *told] if response else told


def to_speech(turn: Turn, words: str) -> tuple[Thing | None, list[str]]:
    """Have the best trigger at hand answer some words. Return whose it was, and what is shown."""
    best = {
        each: retort
        for _, each in reach.at_hand(turn)
        if not each.is_activation and (retort := _best_of(turn, each, words))
    }
    if not (retort := best_retort(best.values(), words)):
        return None, []
    speaker = next(each for each in best if best[each] is retort)
    return speaker, give(turn, retort.answer or Answer(retort.response), speaker, aloud=True)


def _best_of(turn: Turn, owner: Thing, words: str) -> Retort | None:
    """Find the trigger that one thing answers with. A character's plain lines are conversation."""
    said = (each for each in triggers_of(owner.sheet) if best_retort([each], words))
    best = best_retort((e for e in said if not e.answer or applies(turn, e.answer, owner)), words)
    if not (best and reach.is_somebody(owner)):
        return best
    is_plain = not best.answer and templates.filled(turn, best.response, owner) == best.response
    return None if is_plain or _is_for_another(turn, words, owner) else best


def _is_for_another(turn: Turn, words: str, listener: Thing) -> bool:
    """Say whether some words address people by `@name`, and not this one."""
    named = set(map(values.fold, _MENTION.findall(words)))
    addressed = [
        each
        for each in turn.here.characters
        if named & {agent_id(each.id), values.slug(each.name), *values.slug(each.name).split("-")}
    ]
    return bool(addressed) and listener not in addressed
