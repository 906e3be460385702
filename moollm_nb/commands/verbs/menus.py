"""Actions: things advertise verbs with scores, and pie menus offer them."""

from moollm_nb.commands import hooks
from moollm_nb.commands.describe.choices import Menus
from moollm_nb.commands.reply import Choice, Menu, Reply, Table
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import actions, icons, reach
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@command("pie [THING]", reads=True)
def pie(turn: Turn, thing: Thing | None) -> Reply:
    """Show a pie menu of a thing's actions. With no thing, show the room's exits and things."""
    if thing:
        return Reply(Menu(thing.name, choices_for(turn, thing), icons.emoji_of(turn, thing)))
    return Reply(Menu(turn.here.name, Menus(turn).compass()))


@command("why ANYTHING", "why NAME", character=True)
def why(turn: Turn, what: Thing | Room | Exit | str) -> Reply:
    """Explain the scores of a thing's actions, or why goods or an item went where they did."""
    name = what.id if isinstance(what, Thing) else what.path if isinstance(what, Room) else what
    explanation = hooks.explanation_of.first(turn, name) if isinstance(name, str) else None
    routed = explanation.blocks if explanation else ()
    if isinstance(what, str):
        return Reply(*routed) if routed else why(turn, reach.find(turn, what))
    offers = [] if isinstance(what, Exit) else actions.offers(turn, what)
    rows = tuple(
        (
            each.action.verb.upper(),
            "barred" if each.barred_by else f"{each.score:g}",
            each.arithmetic,
        )
        for each in offers
    )
    table = Table(("Action", "Score", "Why"), rows)
    return Reply(
        table if offers else "" if routed else f"{what.name} advertises nothing.",
        *routed,
        value=offers,
    )


def choices_for(turn: Turn, thing: Thing) -> tuple[Choice, ...]:
    """Return a thing's menu. The actor's has what belongs to no thing, the room's menus too."""
    if thing == turn.actor:
        menus = Menus(turn)
        return (*menus.around(), *menus.own(), *menus.of("me", thing))
    subject = reach.address_of(turn, thing), thing
    return Menus(turn, subject).of(*subject)
