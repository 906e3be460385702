"""Exercises: conditions that are expected to hold, and a world's goals with their hints."""

import ast
from collections.abc import Iterator

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.games.dialect import Goal, goals_in
from moollm_nb.rules import condition_values
from moollm_nb.world import conditions, contents
from moollm_nb.world.conditions import Unknown
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean


def goals_of(turn: Turn) -> list[Goal]:
    return goals_in(turn.atlas.adventure)


def is_met(turn: Turn, goal: Goal) -> bool:
    """Say whether a goal is true now, or has been before."""
    return goal.id in turn.mind.goals_met or condition_values.truth(turn, goal.condition) is True


def note_those_met(turn: Turn) -> list[Goal]:
    """Record the goals that have just been met, and return them.

    Inside an action nobody would be told, so that is left to the command that began it.
    """
    if turn.depth:
        return []
    every = goals_of(turn)
    met = turn.mind.goals_met if every else ()
    new = [each for each in every if each.id not in met and is_met(turn, each)]
    if new:
        turn.remember(goals_met=(*met, *(each.id for each in new)))
    # Their points may meet another goal, which asks for a score.
    return new + note_those_met(turn) if any(each.points for each in new) else new


def what_is_so_instead(turn: Turn, condition: str) -> list[str]:
    """Return a remark on each part of a condition that is not true, or none if it holds."""
    if len(condition) > conditions.LONGEST:
        raise CommandError(f"A condition may have at most {conditions.LONGEST:,} characters.")
    tree = conditions.parse(condition)
    if tree is None:
        raise CommandError(
            f'"{condition[:80]}" is not a condition. Try: has("lamp") and room == "hall"'
        )
    if condition_values.truth(turn, condition):
        return []
    return list(dict.fromkeys(_remarks(turn, tree, True))) or ["that is not known to be so"]


def _remarks(turn: Turn, node: ast.expr, wanted: bool) -> Iterator[str]:
    if condition_values.truth(turn, ast.unparse(node)) is wanted:
        return
    if isinstance(node, ast.BoolOp):
        for part in node.values:
            yield from _remarks(turn, part, wanted)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield from _remarks(turn, node.operand, not wanted)
    elif isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        told = [each for each in sides if not _is_literal(turn, each, node)]
        yield from (_value_of(turn, each) for each in told or [node])
    else:
        yield _value_of(turn, node) + _instead(turn, node)


def _is_literal(turn: Turn, side: ast.expr, comparison: ast.Compare) -> bool:
    """Say whether a side is a literal, or a bare word such as the `hall` of `room == hall`."""
    match side, comparison.ops[0]:
        case ast.Name(), ast.Eq() | ast.NotEq() if side is not comparison.left:
            is_number = type(_known(turn, comparison.left)) in (int, float)
            return not is_number and _known(turn, side) is None
        case ast.Name(), ast.In() | ast.NotIn() if side is comparison.left:
            return _known(turn, side) is None
    return isinstance(side, ast.Constant | ast.List | ast.Tuple | ast.UnaryOp)


def _known(turn: Turn, node: ast.expr) -> object:
    try:
        return condition_values.value(turn, node)
    except Unknown:
        return None


def _value_of(turn: Turn, node: ast.expr) -> str:
    source = ast.unparse(node).replace("'", '"')
    try:
        value = condition_values.value(turn, node)
    except Unknown:
        called = node.func if isinstance(node, ast.Call) else node
        name, ours = ast.unparse(called).partition(".")[0], condition_values.known_names(turn)
        hint = "" if name in ours else did_you_mean(name, ours)
        return f"{source} is not known here.{hint}".rstrip(".")
    shown = f'"{value}"' if isinstance(value, str) else values.text(value) or str(value)
    return f"{source} is {shown[:200]}"


def _instead(turn: Turn, node: ast.expr) -> str:
    match node:
        case ast.Call(ast.Name("has")):
            label, found = (
                "you carry",
                [each.id for each in contents.of_character(turn.atlas, turn.actor)],
            )
        case ast.Call(ast.Name("here")):
            label, found = "here there is", [each.id for each in turn.here.things]
        case ast.Call(ast.Name("has_flag")):
            label, found = "your flags are", list(turn.mind.flags)
        case _:
            return ""
    return f" ({label} {', '.join(found[:12]) or 'nothing'})"
