"""Stacks: goods that are counted, in the `stacks` of a room's or a character's file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.stacks import Stack, stacks_in
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing, read_thing

Holder = Room | Thing

FEW = 20  # So many instances are moved an entry at a time. For more, the list is written afresh.


@dataclass(frozen=True)
class Goods:
    """Some of a stack, between one holder and another."""

    item: str
    count: int
    instances: tuple[Any, ...] = ()
    about: Mapping[str, Any] = field(default_factory=dict)  # The stack's tags and the like.

    def split(self, count: int) -> tuple["Goods", "Goods"]:
        first = Goods(self.item, count, self.instances[:count], self.about)
        return first, Goods(self.item, self.count - count, self.instances[count:], self.about)


def stack_of(turn: Turn, holder: Holder, item: str) -> Stack | None:
    found = (
        each
        for each in stacks_in(_fresh(turn, holder).sheet)
        if values.fold(each.item) == values.fold(item)
    )
    return next(found, None)


def space_for(turn: Turn, holder: Holder, item: str) -> float:
    """How many more it can hold. `stack_limit` applies to each stack."""
    if not accepts(holder, item) or _is_uncountable(turn, holder, item):
        return 0
    limit, stack = _fresh(turn, holder).stack_limit, stack_of(turn, holder, item)
    return float("inf") if limit is None else max(0, int(limit) - (stack.count if stack else 0))


def accepts(holder: Holder, item: str) -> bool:
    only = holder.stores_only
    return not only or values.fold(only) == values.fold(item)


def transfer(turn: Turn, thing: Thing, count: int, source: Holder, to: Holder) -> None:
    """Move some of a stack. `thing` is the stack, or the one instance of it that is wanted."""
    item, instance = thing.place_in_stack
    if instance is not None and count > 1:
        raise CommandError(f"There is only one {thing.id}. For several, say: {count} {item}")
    if _is_uncountable(turn, to, item):
        raise CommandError(f"{to.sheet.file}: the stack {item} needs a number for its count.")
    if not accepts(to, item):
        raise CommandError(f"{to.name} stores only {to.stores_only}.")
    if count > (space := space_for(turn, to, item)):
        raise CommandError(
            f"{to.name} has room for only {space:,.0f} more {item}, by its stack_limit."
        )
    put(turn, to, take(turn, source, item, count, first=instance or 0))


def take(turn: Turn, holder: Holder, item: str, count: int, first: int = 0) -> Goods:
    stack, sheet = stack_of(turn, holder, item), _fresh(turn, holder).sheet
    if stack is None or stack.count < count:
        raise CommandError(f"{holder.name} has only {stack.count if stack else 0} {item}.")
    goods = Goods(stack.item, count, stack.instances[first : first + count], stack.about)
    if stack.count == count and isinstance(holder, Thing):
        only_one = len(values.mapping(sheet.get("stacks"))) == 1
        turn.unset(sheet, ("stacks",) if only_one else ("stacks", stack.item))
        return goods
    keys = ("stacks", stack.item, "instances")
    if len(goods.instances) > FEW:
        turn.set(sheet, keys, [*stack.instances[:first], *stack.instances[first + count :]])
    else:
        for _ in goods.instances:
            turn.unset(sheet, (*keys, first))
    turn.set(sheet, stack.count_keys, stack.count - count)
    return goods


def put(turn: Turn, holder: Holder, goods: Goods) -> None:
    if isinstance(holder, Room) and holder.is_apart:
        raise CommandError(f"{holder.name} cannot hold stacks.")
    stack, sheet = stack_of(turn, holder, goods.item), _fresh(turn, holder).sheet
    item, count = (stack.item, stack.count + goods.count) if stack else (goods.item, goods.count)
    if stack and stack.is_a_map:
        turn.set(sheet, stack.count_keys, count)
        for key, value in _news(goods, stack).items():
            turn.set(sheet, ("stacks", item, key), value)
        keys = ("stacks", item, "instances")
        if len(goods.instances) > FEW:
            turn.set(sheet, keys, [*stack.instances, *goods.instances])
        else:
            for instance in goods.instances:
                turn.append(sheet, keys, instance)
    else:
        more = {**goods.about, **({"instances": list(goods.instances)} if goods.instances else {})}
        turn.set(sheet, ("stacks", item), {"count": count, **more} if more else count)


def _news(goods: Goods, stack: Stack) -> dict[str, Any]:
    """What goods bring to a stack. Without their tags they would not meet the request for them."""
    news = {key: value for key, value in goods.about.items() if key not in stack.about}
    tags = [each for each in values.words(goods.about.get("tags")) if each not in stack.tags]
    return news | ({"tags": [*stack.tags, *tags]} if tags else {})


def _is_uncountable(turn: Turn, holder: Holder, item: str) -> bool:
    """Its author wrote something that is no count, such as `lots`, and it is not to be lost."""
    written = values.mapping(_fresh(turn, holder).sheet.get("stacks"))
    said = (value for name, value in written.items() if values.fold(name) == values.fold(item))
    return any(said) and stack_of(turn, holder, item) is None


def _fresh(turn: Turn, holder: Holder) -> Holder:
    if isinstance(holder, Room):
        return turn.atlas.room(holder.path) or holder
    return read_thing(turn.files, holder.path)
