"""`how_many`, `total` and `mean`: conditions that read an expression for each of a group."""

import ast
import math
from collections.abc import Callable, Hashable, Mapping
from itertools import count

from moollm_nb.extend import Turn
from moollm_nb.features.simulation import dialect, groups
from moollm_nb.features.simulation.groups import Member
from moollm_nb.rules import condition_values, hooks, owners
from moollm_nb.rules.condition_values import Subject
from moollm_nb.storage.cache import remembered
from moollm_nb.world import conditions
from moollm_nb.world.conditions import Described, Unknown
from moollm_nb.world.dialects import values, variables
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character

Reading = Callable[[Turn, ast.expr, Character | Room], float | None]  # None if it is unknown.

MOST_COUNTED = 100_000  # By one call, with those inside it.
COUNTED_AS_ONE = 250  # Step of a `do:` list.


def how_many(turn: Turn, asker: Subject, group: ast.expr, test: ast.expr | None = None) -> float:
    """Count a group, or those in it of whom a condition is true."""
    if test is None:
        return len(_members(turn, asker, group))
    return sum(_read_for_group(turn, asker, group, test, is_so))


def total(turn: Turn, asker: Subject, group: ast.expr, amount: ast.expr) -> float:
    return math.fsum(_read_for_group(turn, asker, group, amount, number_of))


def mean(turn: Turn, asker: Subject, group: ast.expr, amount: ast.expr) -> float:
    """Average a number over a group. The mean of a condition is the share of whom it is true."""
    found = _read_for_group(turn, asker, group, amount, number_of)
    return math.fsum(found) / len(found)  # Unknown for nobody, as any division by zero is.


FUNCTIONS: Mapping[str, Callable[..., float]] = {"how_many": how_many, "total": total, "mean": mean}


@hooks.condition_functions
def functions(_: Turn) -> Mapping[str, Callable[..., float]]:
    return FUNCTIONS


def read_for_each(
    turn: Turn, asker: Subject, members: list[Member], tree: ast.expr, read: Reading
) -> list[float | None]:
    """Read an expression as each member would, where it is. In there, `my` names the asker."""
    if _is_inside_a_count(turn):
        return _readings(turn, asker, members, tree, read)
    return _paid_for(turn, *_counted_readings(turn, asker, members, tree, read))


def _readings(
    turn: Turn, asker: Subject, members: list[Member], tree: ast.expr, read: Reading
) -> list[float | None]:
    if not (_is_inside_a_count(turn) and isinstance(asker, Room)):
        turn = turn.but(action_arguments={**turn.action_arguments, "my": _as_my(turn, asker)})
    found = []
    for member, path in members:
        if next(turn.steps_taken) > MOST_COUNTED:
            break
        actor_file = member.path if groups.has_file(member) else turn.actor_file
        found.append(read(turn.but(actor_file=actor_file, place=path), tree, member))
    return found


def _counted_readings(
    turn: Turn, asker: Subject, members: list[Member], tree: ast.expr, read: Reading
) -> tuple[list[float | None], int]:
    """Return the readings, and how many were made, with those of any counts inside them."""
    apart = turn.but(steps_taken=count(), hook_room="")
    return _readings(apart, asker, members, tree, read), next(apart.steps_taken)


def _paid_for(turn: Turn, found: list[float | None], counted: int) -> list[float | None]:
    turn.spend(counted // COUNTED_AS_ONE if turn.depth else 0)
    if counted > MOST_COUNTED:
        raise Unknown(f"one count may read at most {MOST_COUNTED:,} characters and rooms.")
    return found


def _is_inside_a_count(turn: Turn) -> bool:
    return isinstance(turn.action_arguments.get("my"), Described)


def is_so(turn: Turn, test: ast.expr, member: Character | Room) -> bool | None:
    """Say whether a condition holds of a member. `"@ant"` asks whether it has that tag."""
    if isinstance(test, ast.Constant) and (tag := dialect.tag_in(test.value)):
        return tag in dialect.tags_of(member)
    names = condition_values.names(turn, member)
    return conditions.truth_of(test, names, condition_values.functions(turn, member))


def number_of(turn: Turn, amount: ast.expr, member: Character | Room) -> float | None:
    """Read a number for a member. True is 1, and false is 0."""
    if isinstance(amount, ast.Constant) and dialect.tag_in(amount.value):
        return is_so(turn, amount, member)
    try:
        value = condition_values.value(turn, amount, member)
    except Unknown:
        return None
    if isinstance(value, bool):
        return value
    number = values.number(value)
    return values.yes(value) if number is None and values.is_yes_or_no(value) else number


def _read_for_group(
    turn: Turn, asker: Subject, group: ast.expr, tree: ast.expr, read: Reading
) -> list[float]:
    """Leave out those of whom it is unknown. If that is the whole world, it is likely a slip."""
    if turn.action_arguments:
        found = read_for_each(turn, asker, _members(turn, asker, group), tree, read)
    else:
        found = _paid_for(turn, *_kept_readings(turn, (asker, group, tree, read, turn.viewpoint)))
    known = [each for each in found if each is not None]
    if found and not known and ast.unparse(group) in ("everybody", "rooms"):
        raise Unknown(ast.unparse(tree))
    return known


@remembered
def _kept_readings(
    turn: Turn, about: tuple[Subject, ast.expr, ast.expr, Reading, Hashable]
) -> tuple[list[float | None], int]:
    """Read a group again only when something that was read has changed."""
    asker, group, tree, read, _ = about
    asker = asker and (owners.as_it_is_now(turn, asker) or asker)
    return _counted_readings(turn, asker, _members(turn, asker, group), tree, read)


def _members(turn: Turn, asker: Subject, group: ast.expr) -> list[Member]:
    if isinstance(group, ast.Name) and group.id in groups.GROUPS:
        return groups.GROUPS[group.id](turn, asker)
    raise Unknown(ast.unparse(group))


def _as_my(turn: Turn, asker: Subject) -> Described:
    asker = asker or turn.actor
    return variables.described(asker.path if isinstance(asker, Room) else asker.id, asker)
