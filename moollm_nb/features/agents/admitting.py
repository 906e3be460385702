"""The commands that would be accepted now. Those that the rules cannot vouch for are tried."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, count

from moollm_nb.commands import dividing, hooks, interpreter
from moollm_nb.commands.possible import Possible, possible_commands
from moollm_nb.commands.vocabulary import Vocabulary
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.agents.sight import PLAIN_WORD, sight
from moollm_nb.rules import actions, certainty
from moollm_nb.rules import hooks as rule_hooks
from moollm_nb.storage.errors import StorageError
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.rooms import Room

MOST_COMMANDS = 500
MOST_TRIED = 200

_ONE_COMMAND = re.compile(r"(?!.* (?:and|then) )[\w /-]+", re.IGNORECASE)
_MAY_REFUSE = (
    *(hooks.before_verb, hooks.after_verb),
    *(rule_hooks.after_move, rule_hooks.after_thing_added),
)


class _Accepted(Exception):
    """A command that was tried has been accepted. Raising this takes it back."""


def admissible(turn: Turn, has_ended: bool) -> list[str]:
    """Return the commands, sorted. If there are too many, exits and actions are the last to go."""
    found = {"look", "inventory"}
    if has_ended:
        return sorted(found)
    doubtful: dict[str, None] = {}
    is_usual = _has_only_our_rules(turn)
    for line, is_sure in _candidates(turn):
        if len(found) + len(doubtful) >= MOST_COMMANDS:
            break
        if is_sure and is_usual:
            found.add(line)
        elif len(doubtful) < MOST_TRIED:
            doubtful[line] = None
    if doubtful:
        with _without_python_actions(turn):
            found.update(line for line in doubtful if _is_accepted(turn, line))
    return sorted(found)


def _candidates(turn: Turn) -> Iterator[tuple[str, bool]]:
    """Yield each command that may be accepted, and whether it is sure to be."""
    now, vocabulary = sight(turn), turn.state(Vocabulary)
    seen = [*now.inventory, *now.characters, *now.things]
    rooms = list(_rooms_around(turn.here))
    offered = {each.typed: actions.advertised(turn, each.thing) for each in seen}
    contested = {
        verb
        for action in chain(*(actions.advertised(turn, room) for room in rooms))
        for verb in (action.verb, *action.aliases)
    } | vocabulary.own_verbs
    moves, *others = [*possible_commands.answers(turn, seen)]

    def judged(each: Possible | str) -> tuple[str, bool]:
        if isinstance(each, str):
            return each, False
        verb = each.line.partition(" ")[0]
        if not each.is_sure or verb in contested or not all(one.is_plain for one in each.about):
            return each.line, False
        if not (forms := vocabulary.forms.get(verb)):
            return each.line, False
        if not each.about:
            everything = chain(*offered.values()) if forms[0].command.gives_way else ()
            return each.line, not any(verb in (e.verb, *e.aliases) for e in everything)
        handled, verbs = each.about[0], {*forms[0].command.verbs}
        rivals = (e for e in offered[handled.typed] if not verbs.isdisjoint((e.verb, *e.aliases)))
        return each.line, not any(e.gates or not _is_safe(e, handled.thing) for e in rivals)

    yield from map(judged, moves)
    advertisers: list[tuple[str, actions.Advertiser, bool]] = [
        *(("here", room, room is rooms[0]) for room in rooms if now.is_lit),
        *((each.typed, each.thing, each.is_plain and not each.holder) for each in seen),
    ]
    for name, owner, is_plain in advertisers:
        for action in actions.advertised(turn, owner):
            if _is_on_offer(turn, owner, action):
                is_own_word = action.verb not in vocabulary.forms and PLAIN_WORD.fullmatch(
                    action.verb
                )
                is_sure = is_plain and bool(is_own_word) and _is_safe(action, owner)
                yield f"{action.verb} {name}", is_sure
    yield from map(judged, _in_turn([iter(each) for each in others]))


def _rooms_around(room: Room | None) -> Iterator[Room]:
    while room:
        yield room
        room = room.parent


def _in_turn(sources: list[Iterator[Possible | str]]) -> Iterator[Possible | str]:
    """Take one from each source in rotation, so that none crowds out the others."""
    for source in sources:
        if (each := next(source, None)) is not None:
            yield each
            sources.append(source)


def _is_on_offer(turn: Turn, owner: actions.Advertiser, action: Action) -> bool:
    if action.hidden or not action.verb:
        return False
    return not action.gates or not actions.barred_by(
        actions.with_arguments(turn, action), owner, action
    )


def _is_safe(action: Action, owner: actions.Advertiser) -> bool:
    return not action.satisfies and certainty.cannot_be_refused(action.steps, owner)


def _has_only_our_rules(turn: Turn) -> bool:
    """Say whether the rules can vouch for anything: a mount or another package may refuse it."""
    listeners = (each for hook in _MAY_REFUSE for each in turn.listeners.get(hook, ()))
    are_ours = all(each.__module__.startswith("moollm_nb.") for each in listeners)
    return are_ours and not turn.here.is_apart


def _is_accepted(turn: Turn, line: str) -> bool:
    """Run a command, with no tick after it, and take it back."""
    trial = turn.but(is_trial=True, told=[], afterwards=[], marks={}, steps_taken=count())
    try:
        with suppress(CommandError, StorageError), turn.files.savepoint():
            if _ONE_COMMAND.fullmatch(line) or dividing.first_command(trial, line) == (line, ""):
                call, _ = interpreter.carry_out(trial, line, as_character=True)
                if not call.ignores_words:
                    raise _Accepted
            raise CommandError(line)
    except _Accepted:
        return True
    return False


@contextmanager
def _without_python_actions(turn: Turn) -> Iterator[None]:
    """Keep users' functions from being called, as what they do cannot all be taken back."""
    registered = turn.state(actions.RegisteredActions)
    real = registered.by_subject_and_verb
    registered.by_subject_and_verb = {
        key: replace(action, function=lambda *_: None) for key, action in real.items()
    }
    try:
        yield
    finally:
        registered.by_subject_and_verb = real
