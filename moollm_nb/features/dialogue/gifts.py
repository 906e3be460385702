"""Gifts: a character with `accepts` answers those that it lists, and hands back the rest."""

from collections.abc import Collection, Iterator, Sequence

from moollm_nb.commands.hooks import after_verb
from moollm_nb.commands.possible import Seen, possible_commands
from moollm_nb.extend import CommandError, Reply, Turn
from moollm_nb.features.dialogue import dialect
from moollm_nb.rules import answers, condition_values, templates
from moollm_nb.rules.hooks import after_gift
from moollm_nb.world.dialects import values
from moollm_nb.world.things import Character, Thing


class Thanks(str):
    """A line that answers a gift. It is shown after GIVE's own reply, and not ahead of it."""


@after_gift
def receive(turn: Turn, gift: Thing, to: Character) -> None:
    if not (accepted := dialect.accepted_by(to)):
        return
    keys = _keys_for(gift, accepted)
    if answer := answers.first_that_applies(turn, (a for key in keys for a in accepted[key]), to):
        turn.told.extend(map(Thanks, answers.give(turn, answer, to)))
        return
    excuse = answers.first_that_applies(turn, accepted.get(dialect.DEFAULT, ()), to)
    words = templates.filled(turn, excuse.response, to) if excuse else ""
    raise CommandError(f"{to.name} hands back {gift.name}. {words}")


@after_verb
def show_thanks(turn: Turn, *_: object) -> Reply | None:
    if not (thanks := [str(each) for each in turn.told if isinstance(each, Thanks)]):
        return None
    turn.told[:] = [each for each in turn.told if not isinstance(each, Thanks)]
    return Reply(*thanks)


@possible_commands
def gifts(_: Turn, seen: Sequence[Seen]) -> Iterator[str]:
    """Yield the gifts that somebody with `accepts` has an answer for."""
    for other in seen:
        if other.thing.judges_gifts and isinstance(other.thing, Character):
            accepted = dialect.accepted_by(other.thing)
            for each in seen:
                if each.is_carried and not each.holder and _keys_for(each.thing, accepted):
                    yield f"give {each.typed} to {other.typed}"


def _keys_for(gift: Thing, accepted: Collection[str]) -> list[str]:
    tags = {f"@{values.fold(tag)}" for tag in gift.tags}
    keys = [key for key in accepted if condition_values.answers_to(gift, key)]
    return keys + [key for key in accepted if values.fold(key) in tags]
