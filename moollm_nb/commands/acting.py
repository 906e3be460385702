"""Running the verbs that things advertise, and finding whose verb a line means."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from moollm_nb.commands import hooks
from moollm_nb.commands.parsing import Words
from moollm_nb.commands.reply import Block, Reply, Text
from moollm_nb.rules import actions, do_lists, reach, templates
from moollm_nb.rules.actions import Advertiser
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.errors import CommandError, NoMatch, either
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@dataclass(frozen=True)
class ChosenAction:
    """An action, whose it is, and what it is done to if that is something else."""

    advertiser: Advertiser
    action: Action
    target: Thing | None = None


def quoted(name: str) -> str:
    return f'"{name}"' if " " in name and '"' not in name else name


def act(turn: Turn, chosen: ChosenAction) -> Reply:
    actions.check(turn, chosen.advertiser, chosen.action)
    heading = f"{chosen.action.verb.upper()} {(chosen.target or chosen.advertiser).name}"
    about = chosen.action.description
    return Reply(f"{heading}: {about}" if about else f"{heading}.", *outcome(turn, chosen))


def with_its_action(
    turn: Turn, handled: Advertiser, verbs: Iterable[str], work: Callable[[], Reply]
) -> Reply:
    """Do the work of a handling verb. If what it handles advertises it, show that text too."""
    action = actions.action_for(turn, handled, *verbs)
    if action is None or action.is_method:
        return work()
    actions.check(turn, handled, action)
    find_again = do_lists.tracker(turn, handled)
    reply = work()
    moved = reply.value if isinstance(reply.value, Thing) else None
    now = moved if moved and not moved.is_activation else find_again()
    return Reply(*reply.blocks, *outcome(turn, ChosenAction(now, action)), value=reply.value)


def outcome(turn: Turn, chosen: ChosenAction) -> list[Block]:
    """Carry an action out. An `effect` is prose, which only a model can turn into commands."""
    action, already = chosen.action, len(turn.told)
    actions.carry_out(turn, chosen.advertiser, action, chosen.target)
    now = do_lists.as_it_is_now(turn, chosen.advertiser) if "{" in action.response else None
    response = templates.filled(turn, action.response, now or chosen.advertiser)
    blocks: list[Block] = [Text(text) for text in (response, *turn.told[already:]) if text]
    del turn.told[already:]
    if action.effect:
        note = Text(f"Author's note, not carried out: {action.effect}", "aside")
        done = f"{action.verb} {(chosen.target or chosen.advertiser).name}"
        blocks += (
            hooks.on_prose_effect.first(turn, done, action.effect, note) or Reply(note)
        ).blocks
    return blocks


def on_a_named_thing(turn: Turn, words: Words, loosely: bool) -> ChosenAction | None:
    """`VERB thing`, where the thing advertises the verb. Loosely, more words may follow."""
    verb = values.fold(words[0])
    is_for_room = len(words) == 2 and words[1] == "here"  # As the room's pie menu writes it.
    if is_for_room and (action := actions.action_for(turn, turn.here, verb)):
        return ChosenAction(turn.here, action)
    if not loosely and not any(actions.action_for(turn, each, verb) for each in _things(turn)):
        return None
    longest = min(len(words), 12)
    for end in range(longest, 1, -1) if loosely else [len(words)]:
        thing = _thing_named(turn, words.name(1, end), advertising=verb)
        if thing and (action := actions.action_for(turn, thing, verb)):
            return ChosenAction(thing, action)
    return None


def any_action(turn: Turn, words: Words, loosely: bool) -> ChosenAction | None:
    """A verb that a thing does not handle passes to the room, and then to the rooms around it."""
    verb, rest = values.fold(words[0]), words.name(1)
    if chosen := on_a_named_thing(turn, words, loosely):
        return chosen
    target = _thing_named(turn, rest)
    if not target and rest.lower() != "here" and (loosely or not rest):
        for each in (values.fold(words.line), verb):  # TURN ON may be written as two words.
            if chosen := _only_advertiser(turn, each):
                return chosen
    for room in _rooms(turn):
        if (action := actions.action_for(turn, room, verb)) and (
            loosely or target or rest in ("", "here")
        ):
            return ChosenAction(room, action, target)
    if target and loosely and verb in advertised_verbs(turn):
        raise CommandError(f"{target.name} does not offer {verb.upper()}. See: pie {target.id}")
    return None


def advertised_verbs(turn: Turn) -> list[str]:
    advertisers: list[Advertiser] = [*_things(turn), *_rooms(turn)]
    return [
        action.verb
        for each in advertisers
        for action in actions.advertised(turn, each)
        if not action.hidden
    ]


def _only_advertiser(turn: Turn, verb: str) -> ChosenAction | None:
    found = [
        (address, each)
        for address, each in reach.at_hand(turn)
        if actions.action_for(turn, each, verb)
    ]
    if len(found) > 1:
        raise CommandError(f"Which: {either(f'{verb} {quoted(address)}' for address, _ in found)}?")
    action = actions.action_for(turn, found[0][1], verb) if found else None
    return ChosenAction(found[0][1], action) if action else None


def _thing_named(turn: Turn, text: str, advertising: str = "") -> Thing | None:
    def fits(thing: Thing) -> bool:
        return not advertising or actions.action_for(turn, thing, advertising) is not None

    try:
        return reach.find(turn, text, only=fits) if text else None
    except NoMatch:
        return None


def _things(turn: Turn) -> list[Thing]:
    return [*reach.carried(turn), *reach.in_sight(turn)]


def _rooms(turn: Turn) -> Iterator[Room]:
    room: Room | None = turn.here
    while room:
        yield room
        room = room.parent
