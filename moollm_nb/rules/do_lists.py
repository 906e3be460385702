"""`do:` lists: how a world's own files make things happen, with no code and no model."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from msgspec import Struct

from moollm_nb.rules import (
    building,
    condition_values,
    hooks,
    inventory,
    reach,
    speech,
    templates,
    timers,
)
from moollm_nb.rules.owners import (
    Owner,
    as_it_is_now,
    field_named,
    is_away_with_actor,
    still_there,
    tracker,
)
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths, records
from moollm_nb.storage.yaml.drafts import Draft
from moollm_nb.world import conditions, contents
from moollm_nb.world.dialects import values, variables
from moollm_nb.world.dialects.steps import (
    ACTING,
    BRANCHES,
    FORMS,
    READ_LATER,
    amount_for,
    branching_word,
    fault_in,
)
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.exits import Exit
from moollm_nb.world.lint import RuleWords
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, read_thing

DEEPEST = 16  # A `do:` list may run a command that sets off another.
MOST_STEPS = 5000  # In one command.
COST_OF_A_SPAWN = 10
BYTES_AS_ONE = 500  # Of a file that is edited.


def carry_out(turn: Turn, steps: Any, owner: Owner) -> Owner:
    """Take each step in turn. `owner` is whoever wrote them, and is `self` in them.

    A step may move the owner, so it is returned as it was last seen.
    """
    return _take_all(turn, steps, owner)[0]


def _take_all(turn: Turn, steps: Any, owner: Owner) -> tuple[Owner, Room | None]:
    """Return the owner, and the room that a step has moved the list to, if any has."""
    if steps and turn.depth >= DEEPEST:
        raise CommandError(
            f"The do: lists of {owner.name} set each other off over {DEEPEST} times."
        )
    inner, moved_to = turn.but(depth=turn.depth + 1), None
    for step in values.several(steps):
        _count_a_step(turn)
        step = step if isinstance(step, dict) else {"run": step}
        owner, room = _take(_following(inner, moved_to), step, owner)
        moved_to = room or moved_to
    return owner, moved_to


def _following(turn: Turn, room: Room | None) -> Turn:
    """Return the turn in which a character's `on_tick` goes on, once it is in another room."""
    return turn.but(place=room.path, hook_room=room.path) if room and turn.place else turn


def steps_known(turn: Turn) -> Mapping[str, Callable[[Turn, Any, Owner], Room | None]]:
    """Return every step by its name: our own, and those that features add."""
    return {
        **STEPS,
        **{n: step for more in hooks.do_steps.answers(turn) for n, step in more.items()},
    }


def rule_words(turn: Turn) -> RuleWords:
    """Return the steps, and the names and functions of conditions, for LINT to check rules by."""
    functions = {*conditions.ON_VALUES, *condition_values.functions(turn)}
    names = {"self", "me", "actor", "in_inventory", *condition_values.known_names(turn)}
    steps, checks = frozenset(steps_known(turn)), tuple(hooks.lint_checks.answers(turn))
    return RuleWords(steps, frozenset(names - functions), frozenset(functions), checks)


def _take(turn: Turn, step: Mapping[str, Any], owner: Owner) -> tuple[Owner, Room | None]:
    # A hook's steps stay in its room, even after one of them has sent the actor away.
    in_room = turn.but(place=turn.hook_room) if turn.hook_room else turn
    if word := branching_word(step):
        owner = as_it_is_now(turn, owner) or owner
        return _take_all(turn, _branch(in_room, word, step, owner), owner)
    moved_to = None
    for word, argument in step.items():
        if (take := STEPS.get(word) or steps_known(turn).get(word)) is None:
            raise CommandError(f"{owner.sheet.file}: {fault_in(step, steps_known(turn))}")
        owner = as_it_is_now(turn, owner) or owner
        find_owner = tracker(turn, owner) if word == "run" else None
        where = _following(turn if word in ACTING else in_room, moved_to)
        moved_to = take(where, argument, owner) or moved_to
        owner = find_owner() if find_owner else owner
    return owner, moved_to


def _branch(turn: Turn, word: str, step: Mapping[str, Any], owner: Owner) -> Any:
    """Return the steps that an `if`, `chance` or `after` takes now.

    With no `then`, its steps are those written beside it.
    """
    if fault_in(step, STEPS) and (fault := fault_in(step, steps_known(turn))):
        raise CommandError(f"{owner.sheet.file}: {fault}")
    beside = {key: value for key, value in step.items() if key not in (word, *BRANCHES)}
    then = step.get("then") or beside
    if word == "if":
        is_so = condition_values.truth(turn, values.text(step[word]), owner)
        return then if is_so else step.get("else")
    amount = amount_for(word, templates.whole_value(turn, step[word], owner))
    if amount is None:
        raise CommandError(f"{owner.sheet.file}: write it as {FORMS[word]}.")
    if word == "chance":
        return then if draw(turn) < amount else step.get("else")
    turn.spend(COST_OF_A_SPAWN - 1)
    timers.start(turn, int(amount), then, owner)
    return None


class Draws(Struct, frozen=True):
    """How many random numbers a character has drawn. UNDO takes them back too."""

    count: int = 0


def draw(turn: Turn) -> float:
    """Return the actor's next number from 0 up to 1, which the seed decides."""
    count = records.load(turn.files, "draws", turn.actor_file, Draws).count
    records.save(turn.files, "draws", turn.actor_file, Draws(count + 1))
    return Random(f"{turn.seed} {turn.actor_file} {count}").random()


def _count_a_step(turn: Turn) -> None:
    if turn.spend(1) > MOST_STEPS:
        raise CommandError(f"One command may take at most {MOST_STEPS:,} steps of do: lists.")


def _say(turn: Turn, words: Any, owner: Owner) -> None:
    speaker = owner.id if isinstance(owner, Thing) else paths.name(owner.path)
    said = templates.filled(turn, values.prose(words), owner)
    speech.say(turn, said, speaker)
    turn.tell(f"{owner.name}: {said}")


def _tell(turn: Turn, words: Any, owner: Owner) -> None:
    turn.tell(templates.filled(turn, values.prose(words), owner))


def _flag(turn: Turn, names: Any, owner: Owner) -> None:
    turn.remember(flags=tuple(sorted({*turn.mind.flags, *_flags_in(names, "flag", owner)})))


def _unflag(turn: Turn, names: Any, owner: Owner) -> None:
    turn.remember(flags=tuple(sorted({*turn.mind.flags} - _flags_in(names, "unflag", owner))))


def _flags_in(names: Any, word: str, owner: Owner) -> set[str]:
    if not (flags := set(filter(None, map(values.fold, values.words(names))))):
        raise CommandError(f"{owner.sheet.file}: write it as {word}: NAME.")
    return flags


def _run(turn: Turn, line: Any, owner: Owner) -> None:
    if turn.place and isinstance(owner, Character) and owner.has_file:
        turn = turn.taken_by(owner).but(place="")  # On a tick, a character acts for itself.
    if turn.place:
        raise CommandError(f"{owner.sheet.file}: nobody is there to run a command on a tick.")
    if not values.text(line):
        raise CommandError(f"{owner.sheet.file}: a step of a do: list has no command in it.")
    was = _yaml_changed(turn)
    turn.but(hook_room="").perform(templates.filled(turn, values.text(line), owner))
    now = _yaml_changed(turn)
    turn.spend(
        sum(_size_of(each) for file, each in now.items() if each is not was.get(file))
        // BYTES_AS_ONE
    )


def _yaml_changed(turn: Turn) -> dict[str, bytes | Draft | None]:
    return {file: turn.files.content(file) for file in turn.files.touched() if paths.is_yaml(file)}


def _size_of(content: bytes | Draft | None) -> int:
    return len(content.base.raw if isinstance(content, Draft) else content or b"")


def _set(turn: Turn, fields: Any, owner: Owner) -> None:
    for name, value in _fields_in(turn, fields, "set", owner).items():
        if not is_away_with_actor(turn, name, owner):
            _edit(turn, *field_named(turn, name, owner), value)


def _add(turn: Turn, amounts: Any, owner: Owner) -> None:
    for name, amount in _fields_in(turn, amounts, "add", owner).items():
        if is_away_with_actor(turn, name, owner):
            continue
        subject, keys = field_named(turn, name, owner)
        was = values.number(variables.value_at(subject, keys) or 0)
        more = values.number(amount)
        if was is None or more is None or values.number(was + more) is None:
            raise CommandError(
                f"{owner.sheet.file}: cannot add {amount} to {name}. Both must be numbers."
            )
        _edit(turn, subject, keys, values.tidy(was + more))


def _edit(turn: Turn, subject: Owner | Exit, keys: tuple[str, ...], value: Any) -> None:
    """Set a field, and count the edit by the size of its file, which it may have to parse."""
    _count_a_step(turn)
    building.set_field(turn, subject, keys, value)
    turn.spend(_size_of(turn.files.content(subject.sheet.file)) // BYTES_AS_ONE)


def _spawn(turn: Turn, what: Any, owner: Owner) -> None:
    """A name, the fields of a new thing, or a file to copy."""
    turn.spend(COST_OF_A_SPAWN - 1)
    fields = dict(values.mapping(templates.with_numbers(turn, what, owner)))
    written = values.text(what)
    if paths.is_yaml(written):
        thing = _copy(turn, written, owner)
    elif name := values.line(fields.pop("name", None)) or written:
        thing = building.create(turn, name, fields)
    else:
        raise CommandError(f"{owner.sheet.file}: what is spawned needs a name.")
    if not (turn.game and turn.told):  # In a game, the author's words stand alone.
        turn.tell(f"{thing.name} appears.")


def _copy(turn: Turn, written: str, owner: Owner) -> Thing:
    """The bytes are copied, so a card is still a card, and comments come too."""
    file = paths.resolve(paths.parent(owner.sheet.file), written)
    if not file or turn.files.kind(file) != "file":
        raise CommandError(f"{owner.sheet.file}: there is no {written} to spawn.")
    original = read_thing(turn.files, file)
    if original.is_room:
        raise CommandError(f"{owner.sheet.file}: {written} is a room, which cannot be spawned.")
    path = building.create(turn, original.name, {}).path
    turn.files.write(path, turn.files.read(file) or b"")
    copy = read_thing(turn.files, path)
    if copy.has_home or (isinstance(copy, Character) and copy.location):
        turn.locate(copy, turn.here.path)
    return copy


def _remove(turn: Turn, name: Any, owner: Owner) -> None:
    name = values.text(name)
    try:
        thing = still_there(turn, owner) if name == "self" else reach.find(turn, name)
    except NoMatch:
        held = contents.of_character(turn.atlas, owner) if isinstance(owner, Character) else []
        if own := reach.best_match(name, [(each.id, each) for each in held]):
            inventory.destroy(turn, own)
            return
        if turn.is_actor_in_reach:
            raise
        reach.find(turn.but(hook_room=""), name)  # It is no mistake if the actor has it elsewhere.
        return
    if isinstance(thing, Room):
        raise CommandError(f"{owner.sheet.file}: a room cannot remove itself.")
    if turn.hook_room and not reach.is_within_reach(turn, thing):
        raise CommandError(f"{owner.sheet.file}: a hook cannot remove {name} from another room.")
    inventory.destroy(turn, thing)


STEPS: Mapping[str, Callable[[Turn, Any, Owner], None]] = {
    "say": _say,
    "tell": _tell,
    "set": _set,
    "add": _add,
    "spawn": _spawn,
    "remove": _remove,
    "run": _run,
    "flag": _flag,
    "unflag": _unflag,
}


def _fields_in(turn: Turn, argument: Any, word: str, owner: Owner) -> Mapping[str, Any]:
    """Return the values that `set` or `add` is given, all read before any field changes."""
    if not isinstance(argument, dict):
        raise CommandError(f"{owner.sheet.file}: write it as {word}: {{field: value}}.")
    return {
        name: templates.whole_value(turn, each, owner)
        if conditions.in_braces(each) or name in READ_LATER
        else templates.with_numbers(turn, each, owner)
        for name, each in argument.items()
    }
