"""Buying: finding what is for sale within reach, paying for it, and handing it over."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from moollm_nb.features.belongings import dialect
from moollm_nb.features.belongings.dialect import Price, Ware
from moollm_nb.rules import certainty, inline_things, inventory, light, reach, stacks
from moollm_nb.rules.turn import Turn
from moollm_nb.world import contents
from moollm_nb.world.dialects import values, variables
from moollm_nb.world.errors import MOST_CHOICES, CommandError, NoMatch, did_you_mean, either, offer
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, with_prototype

MOST_BOUGHT = 100
_FILLERS = {"a", "an", "the", "some", "of", ""}


def wares_from(turn: Turn, seller: Thing | Room) -> list[Ware]:
    """Return what a seller lists, and the things with a price that it holds."""
    held: list[Thing] = []
    if isinstance(seller, Character):
        held = contents.of_character(turn.atlas, seller) if seller.has_file else []
    elif isinstance(seller, Thing):
        held = contents.open_contents(turn.atlas, seller)
    return [*dialect.wares_of(seller), *filter(None, map(dialect.as_ware, held))]


def wares_within_reach(turn: Turn, on_show: bool = False) -> list[Ware]:
    """Return all that is for sale here. A room's own list comes last, as it says least.

    `on_show` leaves out what is in a shut container.
    """
    if not light.can_see(turn):
        return []
    seen = reach.in_sight(turn)
    carried = _unpacked(turn, reach.carried(turn), on_show)
    sellers = [*_unpacked(turn, seen, on_show), *_menus_served_here(turn, seen)]
    return [
        *filter(None, map(dialect.as_ware, seen)),
        *(ware for each in sellers for ware in wares_from(turn, each)),
        *(ware for each in carried for ware in dialect.wares_of(each)),
        *dialect.wares_of(turn.here.whole),
    ]


def wares_served_by(turn: Turn, server: Thing) -> list[Ware]:
    """Return the wares of the menus, here or in the room around, that name somebody as server."""
    if not isinstance(server, Character) or not (roles := set(dialect.roles_of(server))):
        return []
    here = _unpacked(turn, reach.in_sight(turn), on_show=True)
    menus = [each for each in here if dialect.servers_of(each) & roles]
    menus += _menus_served_here(turn, [server])
    return [ware for each in menus for ware in wares_from(turn, each)]


def can_pay(turn: Turn, price: Price) -> bool:
    purse = _purse(turn, price)
    return purse is not None and purse[1] >= price.amount


def find(turn: Turn, text: str, wares: list[Ware]) -> Ware:
    """Return the ware that is meant. Of equal matches, one that the buyer has the money of wins."""
    ranked = [
        ((closeness, _purse(turn, each.price) is None), each)
        for each in wares
        if (closeness := _closeness(text, each.thing)) is not None
    ]
    if not ranked:
        if not light.can_see(turn):
            raise NoMatch("It is too dark to see what is for sale. You need a light.")
        ids = [each.thing.id for each in wares if _purse(turn, each.price) is not None]
        raise NoMatch(f'No "{text}" is for sale here.{did_you_mean(text, ids)}{offer("Try", ids)}')
    best = min(rank for rank, _ in ranked)
    found: dict[str, Ware] = {}
    for ware in (each for rank, each in ranked if rank == best):
        found.setdefault(ware.thing.id, ware)
    if len(found) > 1:
        raise CommandError(f"Which {text}: {either(list(found)[:MOST_CHOICES])}?")
    return next(iter(found.values()))


def affordable(turn: Turn) -> Iterator[tuple[Ware, bool]]:
    """Yield the wares on show that the actor can pay for, and whether each is sure to be sold."""
    if not (wares := wares_within_reach(turn, on_show=True)):
        return
    uses = Counter(name for each in wares_within_reach(turn) for name in _names_of(each.thing))
    for ware in wares:
        thing, purse = ware.thing, _purse(turn, ware.price)
        if purse and purse[1] >= ware.price.amount:
            is_plain = thing.id[0].isalpha() and uses[_words(thing.id)] == 1
            is_simple = ware.is_entry and thing.portable and _field(turn, purse[0]) is not None
            yield ware, is_plain and is_simple and certainty.can_be_edited(turn.actor)


def buy(turn: Turn, ware: Ware, count: int = 1) -> tuple[Thing, str]:
    """Pay for a ware and hand it over. Return it as it is carried, and what to tell the buyer."""
    thing = ware.thing
    if count > MOST_BOUGHT:
        raise CommandError(f"You can buy at most {MOST_BOUGHT} at once.")
    if not ware.is_entry and count > thing.count:
        raise CommandError(f"Only {thing.count} {thing.name} is for sale.")
    name = thing.name if count == 1 else f"{count} × {thing.name}"
    price = Price(ware.price.amount * count, ware.price.currency)
    turn.give_actor_a_file()
    left = f" You have {_pay(turn, name, price)} left." if price.amount else ""
    if ware.is_entry:
        bought = [_write(turn, thing) for _ in range(count)][-1]
    else:
        bought = inventory.take(turn, thing, count)
    return bought, f"You buy {name} for {price}.{left}"


def _write(turn: Turn, entry: Thing) -> Thing:
    folder = turn.actor.inventory_folder
    file = inline_things.free_stem(turn, folder, entry.id, ".yml") + ".yml"
    turn.write_yaml(file, {"object": {"name": entry.name, **entry.data}})
    inline_things.keep_prototype(turn, with_prototype(turn.files, entry), file)
    bought = turn.atlas.thing(file)
    if bought is None or not bought.portable:
        raise CommandError(f"{entry.name} cannot be carried, so it cannot be bought.")
    return bought


def _pay(turn: Turn, name: str, price: Price) -> str:
    """Take a price from the actor's field or stack of that currency, and say what is left."""
    purse = _purse(turn, price)
    if purse is None:
        raise CommandError(f"{name} costs {price}, and you have no {price.currency}.")
    currency, held = purse
    if held < price.amount:
        raise CommandError(f"{name} costs {price}, and you have {values.tidy(held):,} {currency}.")
    left = values.tidy(held - price.amount)
    if _field(turn, currency) is not None:
        turn.set(turn.actor.sheet, variables.keys_to(turn.actor, [currency]), left)
    elif price.amount == int(price.amount):
        stacks.take(turn, turn.actor, currency, int(price.amount))
    else:
        raise CommandError(f"{name} costs {price}, and your {currency} cannot be divided.")
    return f"{left:,} {currency}"


def _purse(turn: Turn, price: Price) -> tuple[str, float] | None:
    """Return what the actor calls a price's currency, and how much of it they have."""
    one = price.currency.removesuffix("s")
    money = ("gold", "coins", "coin") if one in ("gold", "coin") else ()
    for name in (price.currency, one, f"{one}s", *money):
        if (held := _field(turn, name)) is not None:
            return name, held
        if stack := stacks.stack_of(turn, turn.actor, name):
            return name, stack.count
    return None if price.amount else (price.currency, 0)


def _field(turn: Turn, name: str) -> float | None:
    return values.number(variables.value_at(turn.actor, variables.keys_to(turn.actor, [name])))


def _closeness(text: str, thing: Thing) -> int | None:
    """Return 0 for a ware's whole id or name, 1 for some of their words, or else None."""
    typed, names = _words(text), _names_of(thing)
    if not typed or not typed <= set().union(*names):
        return None
    return 0 if typed in names else 1


def _names_of(thing: Thing) -> set[frozenset[str]]:
    return {_words(each) for each in (thing.id, thing.name, *thing.aliases)}


@lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    return frozenset(e.removesuffix("s") for e in set(values.slug(name).split("-")) - _FILLERS)


def _unpacked(turn: Turn, things: list[Thing], on_show: bool = False) -> Iterator[Thing]:
    def is_open(thing: Thing) -> bool:
        return not (on_show and thing.is_shut)

    return (each for _, each in contents.unpacked(turn.atlas, things, is_open) if is_open(each))


def _menus_served_here(turn: Turn, seen: list[Thing]) -> list[Thing]:
    """Return the menus in the room around this one whose `served_by` names somebody here."""
    staff = {
        role for each in seen if isinstance(each, Character) for role in dialect.roles_of(each)
    }
    around = turn.here.parent.things if staff and turn.here.parent else []
    return [each for each in _unpacked(turn, around) if dialect.servers_of(each) & staff]
