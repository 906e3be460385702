"""Running the verbs that things advertise, and finding whose verb a line means."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from moollm_nb.commands import hooks
from moollm_nb.commands.parsing import Words
from moollm_nb.commands.reply import Block, Reply, Text
from moollm_nb.rules import actions, owners, reach, templates
from moollm_nb.rules.actions import Advertiser
from moollm_nb.rules.questions import the_one
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.errors import NoMatch, offer
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

LONGEST_NAME = 11  # In words.
_BEFORE_AN_ARGUMENT = ("with", "to")
_BEFORE_A_THING = ("on", "to", "at", "in", "into", "with", "from", "for", "up", "down", "off")
_HOW = (*_BEFORE_A_THING, "about", "around", "out", "back", "again", "once", "twice", "hard")
_ADVERB = re.compile(r"\w{3,}[^\Wl]ly|\w+fully")  # Not `jelly` or `lily`.
_STAND_FOR_THINGS = reach.PRONOUNS | reach.ALL


@dataclass(frozen=True)
class ChosenAction:
    """An action, whose it is, and what it is done to if that is something else."""

    advertiser: Advertiser
    action: Action
    target: Thing | None = None
    more_words: str = ""  # The rest of the line: its argument, if it takes one.


def quoted(name: str) -> str:
    return f'"{name}"' if " " in name and '"' not in name else name


def act(turn: Turn, chosen: ChosenAction) -> Reply:
    turn = actions.with_arguments(turn, chosen.action, chosen.more_words)
    actions.check(turn, chosen.advertiser, chosen.action)
    heading = f"{chosen.action.verb.upper()} {(chosen.target or chosen.advertiser).name}"
    about, story = chosen.action.description, outcome(turn, chosen)
    if turn.game and story:  # In a game, the author's words stand alone.
        return Reply(*story)
    return Reply(f"{heading}: {about}" if about else f"{heading}.", *story)


def with_its_action(
    turn: Turn, handled: Advertiser, verbs: Iterable[str], work: Callable[[], Reply]
) -> Reply:
    """Do the work of a handling verb. If what it handles advertises it, show that text too."""
    action = actions.action_for(turn, handled, *verbs)
    if action is None or action.is_method:
        return work()
    turn = actions.with_arguments(turn, action)
    actions.check(turn, handled, action)
    find_again = owners.tracker(turn, handled)
    reply = work()
    moved = reply.value if isinstance(reply.value, Thing) else None
    now = moved if moved and not moved.is_activation else find_again()
    story = outcome(turn, ChosenAction(now, action))
    ours = () if story and reply.value == [] else reply.blocks  # "Nothing in it" may be untrue now.
    return Reply(*ours, *story, value=reply.value)


def outcome(turn: Turn, chosen: ChosenAction) -> list[Block]:
    """Carry an action out. An `effect` is prose, which only a model can turn into commands."""
    action, already = chosen.action, len(turn.told)
    actions.carry_out(turn, chosen.advertiser, action, chosen.target)
    now = owners.as_it_is_now(turn, chosen.advertiser) if "{" in action.response else None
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
    for end in range(min(len(words), LONGEST_NAME + 1), 1, -1) if loosely else [len(words)]:
        if chosen := _advertiser_named(turn, verb, words.name(1, end)):
            is_led_in = len(words) > end + 1 and words[end] in _BEFORE_AN_ARGUMENT
            return replace(chosen, more_words=words.name(end + is_led_in))
    return None


def give_way(turn: Turn) -> None:
    """Leave the line to a thing or a room that advertises its verb."""
    if any_action(turn, Words(turn.verb), loosely=False):
        raise NoMatch(f"{turn.verb.upper()} is an action here.")


def any_action(turn: Turn, words: Words, loosely: bool) -> ChosenAction | None:
    """A verb that a thing does not handle passes to the room, and then to the rooms around it."""
    verb, rest = values.fold(words[0]), words.name(1)
    if chosen := on_a_named_thing(turn, words, loosely) or _with_an_argument(turn, words):
        return chosen
    if loosely and (chosen := _named_last(turn, words)):
        return chosen
    target = _thing_named(turn, rest)
    more = "" if target or rest.lower() == "here" else rest

    says_how = bool(more) and (words[1] in _HOW or bool(_ADVERB.fullmatch(more)))
    says_whence = words[1:2] == ["from"] or words[1:3] == ["out", "of"]

    def accepts(action: Action, is_a_rooms: bool = False) -> bool:
        """Words that name nothing here must mean something to it, or `eat apple` eats a cake."""
        if action.parameters:
            return loosely or not _STAND_FOR_THINGS.intersection(words)
        is_harmless = is_a_rooms and not (action.has_consequences or action.is_method)
        is_manner = says_how and (is_a_rooms or not says_whence)
        return not more or (loosely and (is_harmless or is_manner or _mentions(action, more)))

    if rest.lower() != "here":
        whole = values.fold(words.line)  # TURN ON may be written as two words.
        if loosely and not target and (chosen := _only_advertiser(turn, whole, bool)):
            return chosen
        wanted = (lambda action: bool(action.parameters) and loosely) if target else accepts
        if chosen := _only_advertiser(turn, verb, wanted, rest):
            return chosen
    for room in _rooms(turn):
        if (action := actions.action_for(turn, room, verb)) and accepts(action, is_a_rooms=True):
            is_argument = action.parameters and rest.lower() != "here"
            return ChosenAction(room, action, target, rest if is_argument else more)
    return None


def check_is_not_advertised(turn: Turn, words: Words) -> None:
    """If something here offers a line's verb, say why the rest of the line does not suit it."""
    verb, rest = values.fold(words[0]), words.name(1)
    if verb not in advertised_verbs(turn):
        return
    if target := _thing_named(turn, rest):
        raise NoMatch(f"{target.name} does not offer {verb.upper()}. See: pie {target.id}")
    lines = [f"{verb} {quoted(name)}" for name, _, _ in _advertisers(turn, verb)]
    raise NoMatch(f'There is no "{rest[:60]}" here.{offer("Try", lines or [verb])}')


def advertised_verbs(turn: Turn) -> list[str]:
    advertisers: list[Advertiser] = [*_things(turn), *_rooms(turn)]
    return [
        action.verb
        for each in advertisers
        for action in actions.advertised(turn, each)
        if not action.hidden
    ]


def _with_an_argument(turn: Turn, words: Words) -> ChosenAction | None:
    """Read `open safe 1234` or `dial 1234 on phone`, where the thing's action takes an argument."""
    if not any(action.parameters for _, _, action in _advertisers(turn, values.fold(words[0]))):
        return None
    chosen = on_a_named_thing(turn, words, loosely=True) or _named_last(turn, words)
    return chosen if chosen and chosen.action.parameters else None


def _named_last(turn: Turn, words: Words) -> ChosenAction | None:
    """Read `knock on door` or `pour tea from urn`, where the last thing advertises the verb."""
    for at in range(max(1, len(words) - LONGEST_NAME - 1), len(words) - 1):
        if words[at] in _BEFORE_A_THING and (
            chosen := _advertiser_named(turn, values.fold(words[0]), words.name(at + 1))
        ):
            return replace(chosen, more_words=words.name(1, at))
    return None


def _mentions(action: Action, text: str) -> bool:
    """Say whether an action's own texts have all these words, as `Pour some tea` has `the tea`."""
    own = re.findall(r"\w+", f"{action.description} {action.response} {action.effect}".lower())
    typed = set(re.findall(r"\w+", text.lower())) - reach.ARTICLES
    return typed <= set(own) - _STAND_FOR_THINGS


def _only_advertiser(
    turn: Turn, verb: str, wanted: Callable[[Action], bool], more_words: str = ""
) -> ChosenAction | None:
    found = [
        (
            f"{verb} {quoted(name)} {more_words}".strip(),
            ChosenAction(thing, action, None, more_words),
        )
        for name, thing, action in _advertisers(turn, verb)
        if wanted(action)
    ]
    return the_one("", found) if found else None


def _advertisers(turn: Turn, verb: str) -> Iterator[tuple[str, Thing, Action]]:
    for address, thing in reach.at_hand(turn):
        if action := actions.action_for(turn, thing, verb):
            yield address, thing, action


def _advertiser_named(turn: Turn, verb: str, text: str) -> ChosenAction | None:
    thing = _thing_named(turn, text, advertising=verb)
    action = actions.action_for(turn, thing, verb) if thing else None
    return ChosenAction(thing, action) if thing and action else None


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
