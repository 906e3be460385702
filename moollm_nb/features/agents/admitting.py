"""The commands that would be accepted now. Those that the rules cannot vouch for are tried."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, count

from moollm_nb.commands import dividing, hooks, interpreter
from moollm_nb.commands.possible import Possible, Seen, possible_commands
from moollm_nb.commands.vocabulary import Vocabulary
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.agents.sight import PLAIN_WORD, sight
from moollm_nb.rules import actions, do_lists
from moollm_nb.rules import hooks as rule_hooks
from moollm_nb.storage.errors import StorageError
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.rooms import Room

MOST_COMMANDS = 500
MOST_TRIED = 200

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
        rivals = offered[each.about[0].typed] if each.about else chain(*offered.values())
        verbs = next((form.command.verbs for form in vocabulary.forms.get(verb, ())), ())
        return each.line, not any(
            (action.verb in verbs or verb in action.aliases) and not _is_harmless(action)
            for action in rivals
        )

    yield from map(judged, moves)
    if now.is_lit:
        yield from _of_rooms(turn, rooms)
    yield from _of_things(turn, [e for e in seen if now.is_lit and not e.holder], offered)
    yield from map(judged, _in_turn([iter(each) for each in others]))


def _of_things(
    turn: Turn, seen: list[Seen], offered: Mapping[str, Sequence[Action]]
) -> Iterator[tuple[str, bool]]:
    forms = turn.state(Vocabulary).forms
    for each in seen:
        for action in offered[each.typed]:
            if _is_on_offer(turn, each.thing, action):
                is_plain = each.is_plain and _is_its_own_word(action, forms)
                yield f"{action.verb} {each.typed}", is_plain and _has_safe_steps(action)


def _of_rooms(turn: Turn, rooms: list[Room]) -> Iterator[tuple[str, bool]]:
    """Yield the actions of this room and of those around it, which a thing's may take over."""
    forms = turn.state(Vocabulary).forms
    for room in rooms:
        for action in actions.advertised(turn, room):
            if _is_on_offer(turn, room, action):
                is_plain = room is rooms[0] and _is_its_own_word(action, forms)
                yield f"{action.verb} here", is_plain and _has_safe_steps(action)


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


def _is_its_own_word(action: Action, forms: Mapping[str, object]) -> bool:
    return action.verb not in forms and PLAIN_WORD.fullmatch(action.verb) is not None


def _has_safe_steps(action: Action) -> bool:
    return not action.satisfies and do_lists.cannot_be_refused(action.steps)


def _is_harmless(action: Action) -> bool:
    return not action.gates and _has_safe_steps(action)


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
            if dividing.first_command(trial, line) == (line, ""):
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
