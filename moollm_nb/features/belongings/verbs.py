"""Belongings: read, eat, drink, wear and buy things."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from moollm_nb.commands import acting, hooks
from moollm_nb.commands.acting import ChosenAction, quoted
from moollm_nb.commands.describe.choices import doing, opening
from moollm_nb.commands.describe.things import view_of_thing
from moollm_nb.commands.parsing import Words
from moollm_nb.commands.possible import Possible, Seen, possible_commands
from moollm_nb.commands.reply import Block, Choice, Markdown, Source, Table, Text, Title
from moollm_nb.commands.verbs.carrying import get
from moollm_nb.commands.vocabulary import Command
from moollm_nb.extend import CommandError, NoMatch, Reply, Slot, Turn, command
from moollm_nb.features.belongings import dialect, shopping
from moollm_nb.features.belongings.dialect import CLOTHING, DRINK, FOOD, Kind
from moollm_nb.rules import actions, building, icons, inventory, light, owners, reach, templates
from moollm_nb.rules.questions import Which
from moollm_nb.storage import paths
from moollm_nb.world.errors import offer
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

WARE = Slot(
    "WARE",
    lambda _, text: text,
    lambda turn: [each.thing.id for each in shopping.wares_within_reach(turn)],
    label="THING",
)


@command("read THING", character=True, gives_way=True)
def read(turn: Turn, thing: Thing) -> Reply:
    """Read what is written on something: a note, a notice board, a menu or a text file."""
    if own := _own_action(turn, "read", thing, is_ours=_has_writing(thing)):
        return own
    if not light.can_see(turn):
        raise CommandError("It is too dark to read. You need a light.")
    if thing.locked and _has_writing(thing):
        raise CommandError(f"{thing.name} is locked.")
    prose = [] if reach.is_somebody(thing) else thing.prose
    shown = _writing(turn, thing) or [Text(templates.filled(turn, e, thing)) for e in prose]
    if not shown:
        raise CommandError(f"There is nothing to read on {thing.name}.")
    return Reply(Title(thing.name), *shown)


@command("eat [THING] [from|in THING]", character=True, gives_way=True)
def eat(turn: Turn, food: Thing | None, holder: Thing | None) -> Reply:
    """Eat some food, which uses it up."""
    return _consume(turn, FOOD, food, holder)


@command("drink [THING] [from|in THING]", character=True, gives_way=True)
def drink(turn: Turn, thing: Thing | None, holder: Thing | None) -> Reply:
    """Drink something, which uses it up."""
    return _consume(turn, DRINK, thing, holder)


@command("wear THING", "put on THING", "put THING on", character=True, gives_way=True)
def wear(turn: Turn, thing: Thing) -> Reply:
    """Put on clothes, picking them up if need be. They are marked `worn`."""
    return _own_action(turn, "wear", thing, CLOTHING.includes(thing)) or _put_on(turn, thing)


@command("take off CARRIED", "take CARRIED off", character=True)
def take_off(turn: Turn, thing: Thing) -> Reply:
    """Take off something that you wear. You still carry it."""
    if not thing.is_worn:
        raise CommandError(f"You are not wearing {thing.name}.")

    def work() -> Reply:
        building.set_field(turn, thing, ("worn",), False)
        return Reply(f"You take off {thing.name}.")

    return acting.with_its_action(turn, thing, ["take-off"], work)


@command("buy|order [COUNT] WARE [from THING]", character=True, gives_way=True)
def buy(turn: Turn, count: int | None, name: str, seller: Thing | None) -> Reply:
    """Pay for something from a seller, a menu or a catalogue within reach, and carry it."""
    if chosen := _sellers_rule(turn, name, seller):
        return acting.act(turn, chosen)
    wares = shopping.wares_from(turn, seller) if seller else []
    if not wares and (not seller or actions.action_for(turn, seller, "buy", "order")):
        wares = shopping.wares_within_reach(turn)  # A bartender sells from the menu.
    bought, receipt = shopping.buy(turn, shopping.find(turn, name, wares), count or 1)
    return Reply(receipt, value=bought)


@hooks.after_verb
def finish_an_action(turn: Turn, _: Command, arguments: list[object]) -> Reply | None:
    chosen = arguments[0] if arguments else None
    return _our_part(turn, chosen) if isinstance(chosen, ChosenAction) else None


@hooks.pie_choices
def verbs_for(turn: Turn, thing: Thing | Room, typed: str) -> Iterator[Choice]:
    if isinstance(thing, Thing):
        verbs = [kind.verb for kind in dialect.KINDS if kind.includes(thing) and not thing.is_worn]
        verbs += ["read"] if _has_writing(thing) else []
        verbs += ["take off"] if thing.is_worn and thing in turn.carried else []
        yield from (doing(each, typed, 44) for each in verbs)


@hooks.pie_choices
def wares_for(turn: Turn, seller: Thing | Room, typed: str) -> Iterator[Choice]:
    """Yield what a seller has on show or, for the room, all that is for sale in it."""
    if not light.can_see(turn):
        return
    if isinstance(seller, Room):
        wares = [(each, "") for each in shopping.wares_within_reach(turn, on_show=True)]
    else:
        is_ours = seller == turn.actor or paths.within(seller.path, turn.actor.inventory_folder)
        own = dialect.wares_of(seller) if is_ours else shopping.wares_from(turn, seller)
        wares = [] if seller.is_shut else [(each, f" from {typed}") for each in own]
        wares += [(each, "") for each in shopping.wares_served_by(turn, seller)]
        if not is_ours and (itself := dialect.as_ware(seller)):
            yield replace(_buying(turn, itself), label="BUY", icon="🛒", score=46)
    choices: dict[str, Choice] = {}
    for ware, source in wares:
        if ware.thing.id not in choices or not choices[ware.thing.id].enabled:
            choices[ware.thing.id] = _buying(turn, ware, source)
    yield from opening("FOR SALE", "🛒", choices.values(), stays_open=True)


def _buying(turn: Turn, ware: dialect.Ware, source: str = "") -> Choice:
    thing, can_pay = ware.thing, shopping.can_pay(turn, ware.price)
    hint = f"{ware.price}{'' if can_pay else ', which you do not have'}"
    line = f"buy {quoted(thing.id)}{source}"
    return Choice(thing.name, line, hint, enabled=can_pay, icon=icons.emoji_of(turn, thing))


@possible_commands
def uses(turn: Turn, seen: Sequence[Seen]) -> Iterator[Possible | str]:
    """Yield the ways to read, eat, drink, wear and buy what is perceived."""
    is_lit = light.can_see(turn)
    for each in seen:
        thing = each.thing
        if is_lit and not thing.locked and _has_writing(thing):
            yield Possible(f"read {each.typed}", (each,), not _is_a_text_file(thing))
        if thing.is_worn and each.is_carried:
            yield f"take off {each.typed}"
        elif not thing.is_only_listed:
            yield from (f"{e.verb} {each.typed}" for e in dialect.kinds_of(thing, thing.sheet))
    for ware, is_sure in shopping.affordable(turn):
        yield Possible(f"buy {quoted(ware.thing.id)}", is_sure=is_sure)


def _own_action(turn: Turn, verb: str, thing: Thing, is_ours: bool) -> Reply | None:
    """Run the thing's own action for a verb, or else a room's if that has more to do than we."""
    chosen = _action_meant(turn, f"{verb} {quoted(reach.address_of(turn, thing))}", loosely=False)
    if chosen is None:
        return None
    is_only_words = chosen.target and not chosen.action.has_consequences
    if is_only_words and (is_ours or chosen.action.is_method):
        return None
    return Reply(*acting.act(turn, chosen).blocks, *(_our_part(turn, chosen) or Reply()).blocks)


def _sellers_rule(turn: Turn, name: str, seller: Thing | None) -> ChosenAction | None:
    """Find an action that does the selling itself: one that the line names, or a seller's."""
    chosen = _action_meant(turn, f"{turn.verb} {name}", loosely=True)
    if chosen and chosen.action.has_consequences:
        return chosen
    for each in [seller] if seller else reach.in_sight(turn):
        action = actions.action_for(turn, each, turn.verb)
        if (
            action
            and action.has_consequences
            and (reach.is_somebody(each) or dialect.wares_of(each))
        ):
            return ChosenAction(each, action, more_words=name)
    return None


def _action_meant(turn: Turn, line: str, loosely: bool) -> ChosenAction | None:
    with suppress(CommandError):
        return acting.any_action(turn, Words(line), loosely)
    return None


def _our_part(turn: Turn, chosen: ChosenAction) -> Reply | None:
    """Do the work of our verb after a thing's own action of that name, if that was only words.

    It changes the world only in a game, as elsewhere such an action can be repeated.
    A sink that offers DRINK is no drink, and a rack that offers WEAR is no garment.
    """
    verb = chosen.action.verb
    if verb not in ("read", "eat", "drink", "wear", "buy", "order"):
        return None
    thing = owners.as_it_is_now(turn, chosen.advertiser)
    if chosen.action.has_consequences or not isinstance(thing, Thing):
        return None
    if verb == "read":
        return Reply(*_writing(turn, thing)) if light.can_see(turn) and not thing.locked else None
    if chosen.more_words or not turn.game:  # More words may name something that is not here.
        return None
    if verb in ("buy", "order"):
        ware = dialect.as_ware(thing) if thing not in reach.carried(turn) else None
        return Reply(shopping.buy(turn, ware)[1]) if ware else None
    kind = next(each for each in dialect.KINDS if each.verb == verb)
    if not kind.includes(thing) or thing.is_only_listed:
        return None
    return _put_on(turn, thing) if kind is CLOTHING else _use_up(turn, kind, thing)


def _is_a_text_file(thing: Thing) -> bool:
    return thing.has_file and paths.suffix(thing.path).lower() in (".md", ".txt")


def _has_writing(thing: Thing) -> bool:
    return bool(thing.writing or _is_a_text_file(thing) or dialect.wares_of(thing))


def _writing(turn: Turn, thing: Thing) -> list[Block]:
    """Return what is written on a thing, with its values filled in, and any list of prices."""
    if _is_a_text_file(thing):
        return [_filled(turn, each, thing) for each in list(view_of_thing(turn, thing))[1:]]
    prices = tuple((each.thing.name, str(each.price)) for each in dialect.wares_of(thing))
    texts = [Text(templates.filled(turn, each, thing)) for each in thing.writing]
    return [*texts, *([Table(("For sale", "Price"), prices)] if prices else [])]


def _filled(turn: Turn, block: Block, thing: Thing) -> Block:
    if isinstance(block, Markdown):
        return replace(block, source=templates.filled(turn, block.source, thing))
    return Text(templates.filled(turn, block.text, thing)) if isinstance(block, Source) else block


def _consume(turn: Turn, kind: Kind, thing: Thing | None, holder: Thing | None) -> Reply:
    """Eat or drink a thing. With only its holder named, that is the one such thing inside."""
    if thing:
        thing = reach.find_in(turn, thing.id, holder) if holder else thing
    elif holder is None:
        raise NoMatch(f"What do you want to {kind.verb}? Try: {kind.verb} THING")
    elif kind.includes(holder) or actions.action_for(turn, holder, kind.verb):
        thing = holder
    else:
        held = list(filter(kind.includes, reach.inside(turn, holder)))
        if not held:
            raise CommandError(f"{holder.name} has nothing to {kind.verb}.")
        if len(held) > 1:
            source = acting.quoted(reach.address_of(turn, holder))
            lines = (f"{kind.verb} {acting.quoted(each.id)} from {source}" for each in held)
            choices = offer("Say which", (each.id for each in held))
            raise Which(
                "", lines, f"{holder.name} has more than one thing to {kind.verb}.{choices}"
            )
        thing = held[0]
    return _own_action(turn, kind.verb, thing, kind.includes(thing)) or _use_up(turn, kind, thing)


def _use_up(turn: Turn, kind: Kind, thing: Thing) -> Reply:
    if not kind.includes(thing):
        raise CommandError(f"You cannot {kind.verb} {thing.name}.")
    inventory.use_up(turn, thing)
    effect = dialect.effect_of(thing)
    note = Text(f"Author's note, not carried out: {effect}", "aside") if effect else ""
    return Reply(f"You {kind.verb} {thing.name}.", note)


def _put_on(turn: Turn, thing: Thing) -> Reply:
    if not CLOTHING.includes(thing):
        raise CommandError(f"You cannot wear {thing.name}.")
    inventory.check_movable(thing)
    taken = Reply(value=thing)
    if thing not in reach.carried(turn):
        taken = acting.with_its_action(turn, thing, ("get", "take"), lambda: get(turn, thing))
    elif thing.is_worn:
        raise CommandError(f"You already wear {thing.name}.")
    held = next((each for each in reach.carried(turn) if each == taken.value), None)
    if held is None:  # Its own GET has done something else with it.
        return taken
    building.set_field(turn, held, ("worn",), True)
    return Reply(*taken.blocks, f"You put on {thing.name}.")
