"""Stacks: goods that are counted, and taken or given some at a time."""

from contextlib import suppress

from moollm_nb.commands.reply import Reply
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules import inventory, reach
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import NoMatch
from moollm_nb.world.things import Character, Thing


def _stack_slot(name: str, scope: reach.Scope) -> Slot:
    def is_stack(thing: Thing) -> bool:
        return thing.is_stack

    def read(turn: Turn, text: str) -> Thing:
        """`arrows` means `arrow`, unless a stack has just that name."""
        names = {values.fold(each.id) for _, each in reach.at_hand(turn, scope) if is_stack(each)}
        if values.fold(text) not in names:
            with suppress(NoMatch):
                return reach.find(turn, text.removesuffix("s"), scope, is_stack)
        return reach.find(turn, text, scope, is_stack)

    return Slot(
        name,
        read,
        lambda turn: [typed for typed, each in reach.at_hand(turn, scope) if is_stack(each)],
        label="STACK",
    )


PILE, HELD = _stack_slot("PILE", "room"), _stack_slot("HELD", "carried")


@command("get|take COUNT PILE", character=True)
def get_some(turn: Turn, count: int, stack: Thing) -> Reply:
    """Take some from a stack of counted goods: `get 20 arrow`."""
    inventory.take(turn, stack, count)
    return Reply(f"You take {count} {stack.id}.")


@command("drop COUNT HELD", character=True)
def drop_some(turn: Turn, count: int, stack: Thing) -> Reply:
    """Put down some of a stack."""
    inventory.drop(turn, stack, count)
    return Reply(f"You drop {count} {stack.id}.")


@command("give COUNT HELD to CHARACTER", character=True)
def give_some(turn: Turn, count: int, stack: Thing, to: Character) -> Reply:
    """Hand over some of a stack."""
    inventory.give(turn, stack, to, count)
    return Reply(f"You give {count} {stack.id} to {to.name}.")
