"""Reading a recorded value from a world: by an expression, or by a function of the Player."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from numbers import Number
from typing import Any

from moollm_nb.player import Player, session_of
from moollm_nb.rules import condition_values
from moollm_nb.rules.actions import RegisteredActions
from moollm_nb.rules.turn import Turn
from moollm_nb.world import conditions
from moollm_nb.world.conditions import Unknown
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, offer

Reading = str | Callable[[Player], object]


class _TakeBack(Exception):
    """Ends a savepoint without keeping its changes."""


@contextmanager
def taken_back(turn: Turn) -> Iterator[Turn]:
    """Give a turn whose changes are all forgotten afterwards."""
    with suppress(_TakeBack), turn.attempt():
        yield turn.but(steps_taken=count(), marks={})
        raise _TakeBack


def read(turn: Turn, me: Player, reading: Reading) -> object:
    """Return a value as it is now. An expression that has none just now gives None."""
    if isinstance(reading, str):
        try:
            return _as_plain_data(_evaluate(turn, conditions.parse(reading)))
        except Unknown:
            return None
    before = _registered(me)
    with taken_back(turn) as scratch, session_of(me).within(scratch):
        value = _as_plain_data(reading(me))
    if _registered(me) != before:
        raise CommandError("A recorded function may not add an action, a command or a mount.")
    return value


def check(turn: Turn, name: str, reading: Any) -> None:
    """Refuse what is neither a function of the Player nor an expression that names something."""
    if callable(reading):
        try:
            with suppress(ValueError):  # Some built-in functions have no signature.
                inspect.signature(reading).bind("me")
        except TypeError:
            raise CommandError(f'The function for "{name}" must take one argument: me.') from None
    elif not isinstance(reading, str) or (tree := conditions.parse(reading)) is None:
        raise CommandError(
            f'Cannot record "{name}": {reading!r} is neither an expression, such as '
            '"fridge.food", nor a function of the Player.'
        )
    elif unknown := _unknown_part(turn, tree):
        at_hand = (each.id for each in (*turn.carried, *turn.here.things, *turn.here.characters))
        owner = unknown.value if isinstance(unknown, ast.Attribute) else None
        fields = conditions.fields_of(_evaluate(turn, owner)) if owner else {}
        raise CommandError(
            f'Cannot record "{name}": {ast.unparse(unknown)} has no value in {turn.here.name}, '
            f"where the player stands.{offer('Fields', map(str, fields)) or offer('Here', at_hand)}"
        )


def _registered(me: Player) -> list[object]:
    """List what a Player has been given from Python, which no savepoint takes back."""
    session = session_of(me)
    actions = session.states.get(RegisteredActions).by_subject_and_verb
    return [session.vocabulary, *actions.values(), *session.world.mounts.values()]


def _unknown_part(turn: Turn, tree: ast.expr) -> ast.expr | None:
    """Find the part of an expression that has no value. Dividing by zero is no such mistake."""
    if isinstance(tree, ast.BoolOp):  # A part that is not reached now may be reached later.
        return next(filter(None, (_unknown_part(turn, each) for each in tree.values)), None)
    try:
        _evaluate(turn, tree)
    except Unknown as error:
        if isinstance(error.__cause__, ZeroDivisionError):
            return None
        inner = () if isinstance(tree, ast.Call) else ast.iter_child_nodes(tree)
        found = (_unknown_part(turn, each) for each in inner if isinstance(each, ast.expr))
        return next(filter(None, found), tree)
    return None


def _evaluate(turn: Turn, tree: ast.expr | None) -> object:
    assert tree is not None
    value = conditions.value_of(
        tree, condition_values.names(turn), condition_values.functions(turn)
    )
    return values.tidy(value) if isinstance(value, float) and value.is_integer() else value


def _as_plain_data(value: Any) -> Any:
    """Copy a value, so that it stays as it is now and can be sent between processes."""
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        value = value.tolist()
    if value is None or isinstance(value, Number):
        return value
    if isinstance(value, Mapping):
        return {_as_plain_data(key): _as_plain_data(each) for key, each in value.items()}
    for kind in (list, tuple, set, frozenset):
        if isinstance(value, kind):
            return kind(map(_as_plain_data, value))
    if isinstance(value, str):
        return str(value)
    raise CommandError(
        f"A recorded value must be a number, text, or a list or dict of those, not a "
        f"{type(value).__name__}."
    )
