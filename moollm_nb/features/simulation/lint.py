"""What LINT checks in a simulation: its parameters, its counts and its `move` steps."""

import ast
from collections.abc import Iterator
from itertools import chain, islice

from moollm_nb.extend import Turn
from moollm_nb.features.simulation import counting, dialect, groups
from moollm_nb.rules import hooks
from moollm_nb.world import conditions
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.errors import did_you_mean, offer
from moollm_nb.world.lint import RuleWords, SheetCheck
from moollm_nb.world.lint.conditions import Fault, faults_in
from moollm_nb.world.lint.fields import Slip
from moollm_nb.world.lint.names import WorldNames


@hooks.lint_checks
def checks(_: Turn) -> SheetCheck:
    return slips_in


def slips_in(sheet: Sheet, world: WorldNames, words: RuleWords) -> Iterator[Slip]:
    if sheet.file == world.atlas.adventure.file:
        yield from dialect.slips_in_parameters(sheet)
    for keys, written in dialect.moves_in(sheet):
        try:
            move = dialect.move_in(written)
        except ValueError as fault:
            cause, _, mend = str(fault).partition(". ")
            yield keys, cause, mend or "Until then, the whole list is refused."
            continue
        trees = filter(None, (move.where, move.best, move.weight))
        for fault_in_move in chain(*(_for_a_member(each, world, words) for each in trees)):
            yield keys, *fault_in_move
    for keys, source in dialect.expressions_in(sheet):
        tree = conditions.parse(source)
        faults = (
            (each for node in ast.walk(tree) for each in _faults_of(node, world, words))
            if tree
            else ()
        )
        for cause, mend in islice(faults, 1):
            yield keys, f'in "{source[:80]}", {cause}', mend


def _faults_of(node: ast.AST, world: WorldNames, words: RuleWords) -> Iterator[Fault]:
    match node:
        case ast.Attribute(ast.Name("params"), name):
            known = dialect.parameters_in(world.atlas.adventure)
            is_another_kind = not known and "params" in world.field_names | world.things
            if not (is_another_kind or {name, name.replace("_", "-")} & known.keys()):
                mend = did_you_mean(name, known) + offer("Parameters", known)
                yield f'there is no parameter "{name}"', mend.strip() or dialect.HOW_TO_DECLARE
        case ast.Call(ast.Name(name), arguments) if name in counting.FUNCTIONS:
            group = ast.unparse(arguments[0]) if arguments else ""
            if group not in groups.GROUPS:
                mend = did_you_mean(group, groups.GROUPS) + offer("Groups", groups.GROUPS)
                yield f'there is no group "{group[:40]}"', mend.strip()
            elif len(arguments) == 2:
                yield from _for_a_member(arguments[1], world, words)
            elif len(arguments) > 2 or name != "how_many":
                yield f"{name} takes a group and an expression", f"Write {name}({group}, food > 0)."


def _for_a_member(tree: ast.expr, world: WorldNames, words: RuleWords) -> Iterator[Fault]:
    """Check an expression that is read for other characters or rooms, with any of their fields."""
    tag = dialect.tag_in(tree.value) if isinstance(tree, ast.Constant) else ""
    if tag and values.fold(tag) not in world.tags:
        yield f'there is no tag "{tag}"', did_you_mean(tag, world.tags).strip() or "Add it."
    yield from faults_in(tree, world.field_names | {"my"}, world, words)
