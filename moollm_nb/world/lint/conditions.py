"""Conditions that name something which is nowhere in the world."""

import ast
from collections.abc import Collection, Iterator

from moollm_nb.world import conditions
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean
from moollm_nb.world.lint.names import RuleWords, WorldNames

Fault = tuple[str, str]  # What is wrong, and how to mend it.


def faults_in(
    tree: ast.expr, own: Collection[str], world: WorldNames, words: RuleWords
) -> Iterator[Fault]:
    """Yield each name that can stand for nothing. `own` has the folded names of its own file."""
    parts: list[ast.AST] = []
    match tree:
        case ast.Name(name) if not conditions.is_constant(tree) and name not in words.names:
            if values.fold(name) not in own:
                known = {*own, *world.of_surroundings, *words.names}
                yield from unknown(name, known, "field, flag or thing")
        case ast.Attribute(owner, name):
            yield from unknown(name, world.field_names | {"length", "inventory", "needs"}, "field")
            parts = [owner]
        case ast.Call(ast.Name(name), arguments):
            yield from unknown(name, set(map(values.fold, words.functions)), "function")
            parts = [*arguments] if name in conditions.ON_VALUES else []
            if word := _word_in(arguments[0], own) if arguments else "":
                yield from _unknown_argument(name, word, world)
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]) if _word_in(left):
            is_listed = isinstance(right, ast.List | ast.Tuple)
            parts = [left if is_listed else right]
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]) if _word_in(right):
            parts = [left]  # In `state == off`, the right side may be just a word.
        case _:
            parts = list(ast.iter_child_nodes(tree))
    for part in (each for each in parts if isinstance(each, ast.expr)):
        yield from faults_in(part, own, world, words)


def unknown(name: str, known: Collection[str], kind: str) -> Iterator[Fault]:
    """Yield a fault, unless a name is among some folded ones."""
    if (wanted := values.fold(name)) not in known:
        # To compare it with every name of a big world would take longer than the rest of LINT.
        alike = sorted(each for each in known if each[:1] == wanted[:1])
        mend = did_you_mean(wanted, alike).strip()
        yield f'there is no {kind} "{name[:80]}"', mend or "Add it, or correct the name."


def _unknown_argument(function: str, word: str, world: WorldNames) -> Iterator[Fault]:
    if function in ("has", "here", "count"):
        yield from unknown(word, world.things, "thing")
    # Where no step sets any flag, they are the player's to set with FLAG.
    elif function == "has_flag" and world.flags:
        yield from unknown(word, world.flags, "step that sets the flag")


def _word_in(node: ast.expr, own: Collection[str] = ()) -> str:
    """Return the word that a string or a bare name spells, unless that names a field."""
    if isinstance(node, ast.Name):
        return "" if values.fold(node.id) in own else node.id
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
