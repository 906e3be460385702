"""What can be done with each thing within reach, as the choices of a pie or the inventory.

A choice is offered by what can be seen, and never by whether it would work: every gift is offered
to everybody, and UNLOCK with no key. So a game's menus give nothing away.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from moollm_nb.commands import hooks
from moollm_nb.commands.acting import quoted
from moollm_nb.commands.describe.rooms import walk
from moollm_nb.commands.reply import Choice
from moollm_nb.rules import actions, icons, knowledge, light, parcels, reach, templates, ways
from moollm_nb.rules.reach import Addressed
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world import compass
from moollm_nb.world.exits import BEARINGS, Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

MOST_LISTED = 40  # Of a container's things, a queue's items, and the targets of GIVE or PUT.
MOST_INSIDE = 400  # In all the containers within reach, shallowest first.

_EXITS, _THINGS, _PEOPLE = ("Other exits", "🚪"), ("Things", "📦"), ("Characters", "👥")
_SYNONYMS = {"take": "get", "look": "examine"}


class Menus:
    """The menus of one moment."""

    def __init__(self, turn: Turn, subject: Addressed | None = None) -> None:
        self.turn, self.is_lit = turn, light.can_see(turn)
        near = reach.at_hand(turn)
        self.carried = near[: len(turn.carried)]
        self.groups = list(self._groups()) if self.is_lit else []
        grouped = chain.from_iterable(things for _, _, things, _ in self.groups)
        self.inside: dict[str, tuple[list[Addressed], int]] = {}  # With how many are left out.
        everything = self._unpacked([*near, *grouped, *filter(None, [subject])])
        self.gifts = [each for each in self.carried if _is_movable(each[1])]
        self.people = [each for each in near if reach.is_somebody(each[1]) and each[1].has_file]
        self.containers = [each for each in everything if self._takes_things(*each)]
        self.exits = ways.ways_from(turn, turn.here)

    def compass(self) -> tuple[Choice, ...]:
        """Return the room's exits, what is in it, and the actor's own menu."""
        exits = (replace(walking(self.turn, each), kind=_EXITS) for each in self.exits)
        things = (
            replace(
                self.opener(address, each), kind=_PEOPLE if reach.is_somebody(each) else _THINGS
            )
            for address, each in reach.in_the_room(self.turn)
        )
        you = _with_icon(self.turn, self.turn.actor, Choice("You", submenu=self.own()))
        return (*exits, *things, *self.around(), you)

    def own(self) -> tuple[Choice, ...]:
        """Return what the actor can do with no thing in particular, and what they carry."""
        plain = (doing(verb) for verb in ("look", "search", "inventory", "undo"))
        more = chain.from_iterable(hooks.own_choices.answers(self.turn))
        carried = opening("Carried", "🎒", (self.opener(*each) for each in self.carried))
        return (*carried, *more, *plain)

    def around(self) -> Iterator[Choice]:
        """Yield the menus that belong to the room and to none of its things."""
        for label, icon, things, left_out in self.groups:
            yield from self._listing(label, icon, things, left_out)
        here, offers = self.turn.here, dict[str, Choice]()
        room: Room | None = here
        while room and self.is_lit:  # A room has the actions of those around it too.
            offers = self._advertised(room, "here") | offers
            room = room.parent
        own = [*offers.values(), *chain(*hooks.pie_choices.answers(self.turn, here, "here"))]
        if here.is_apart:
            own.append(doing("exit"))
        if here.is_vehicle:
            ahead = (Choice(e, f"drive {e}", bearing=BEARINGS[e], icon="🧭") for e in compass.STEPS)
            own += [doing("disembark"), *opening("DRIVE", "🧭", ahead, stays_open=True)]
        yield from opening("This room", "🏠", self._ranked(own))

    def opener(self, address: str, thing: Thing) -> Choice:
        """Return the slice that stands for a thing, and opens its menu."""
        hint = _about(self.turn, thing.description, thing)
        choice = Choice(thing.name, hint=hint, submenu=self.of(address, thing))
        return _with_icon(self.turn, thing, choice)

    def of(self, address: str, thing: Thing) -> tuple[Choice, ...]:
        """Return what a thing advertises, the handling that it allows, and what is in it."""
        typed = quoted(address)
        offered = self._advertised(thing, typed)
        usual = [
            replace(doing(verb, typed, score), enabled=possible)
            for verb, score, possible in self._handling(address, thing)
        ]
        for choice in chain(usual, *hooks.pie_choices.answers(self.turn, thing, typed)):
            if choice.label in offered and not choice.enabled:
                offered[choice.label] = replace(offered[choice.label], enabled=False)
            elif choice.enabled:
                offered.setdefault(choice.label, choice)
        inside = self._listing("INSIDE", "📂", *self.inside.get(address, ([], 0)))
        return self._ranked([*offered.values(), *inside, *self._passing(address, thing)])

    def _handling(self, address: str, thing: Thing) -> Iterator[tuple[str, float, bool]]:
        """Yield our own verbs, with the scores that they have unless the thing gives its own."""
        held = (address, thing) in self.carried
        yield "examine", 40, True
        if _is_movable(thing):
            yield "get", 45, not held
            yield "drop", 20, held
        if thing.is_room:
            yield "enter", 65, True
        elif thing.is_card:
            yield "activate", 65, True
        if thing.is_open:
            yield "close", 25, True
        elif not thing.locked and (thing.is_shut or knowledge.seen_in(self.turn, thing)):
            yield "open", 42, True
        if thing.locked:
            yield "unlock", 42, True
        if thing.is_light_source:
            yield "light", 60, not thing.is_lit
            yield "extinguish", 30, thing.is_lit

    def _passing(self, address: str, thing: Thing) -> Iterator[Choice]:
        """Yield GIVE, PUT and THROW, from the side of what is carried and of what would take it."""
        one = (address, thing)
        if one in self.gifts:
            yield from self._pairs("GIVE", "give {0} to {1}", one, self.people)
            others = [e for e in self.containers if not f"{e[0]}/".startswith(f"{address}/")]
            yield from self._pairs("PUT IN", "put {0} in {1}", one, others)
            throws = (
                replace(walking(self.turn, e), command=f"throw {quoted(address)} {quoted(e.name)}")
                for e in self.exits
                if (e.target or self.turn.game) and not e.locked
            )
            yield from opening("THROW", icons.of_verb("throw"), throws)
        if one in self.people:
            yield from self._pairs("GIVE", "give {1} to {0}", one, self.gifts)
        elif self._takes_things(*one):
            others = [e for e in self.gifts if not f"{address}/".startswith(f"{e[0]}/")]
            yield from self._pairs("PUT HERE", "put {1} in {0}", one, others)

    def _pairs(
        self, label: str, line: str, one: Addressed, others: list[Addressed]
    ) -> list[Choice]:
        choices = [
            Choice(
                other.name,
                line.format(quoted(one[0]), quoted(address)),
                icon=icons.emoji_of(self.turn, other),
            )
            for address, other in others[:MOST_LISTED]
        ]
        rest = _rest(len(others) - len(choices))
        return opening(label, icons.of_verb(line.partition(" ")[0]), [*choices, *rest])

    def _listing(self, label: str, icon: str, things: list[Addressed], more: int) -> list[Choice]:
        return opening(label, icon, [*(self.opener(*each) for each in things), *_rest(more)])

    def _groups(self) -> Iterator[tuple[str, str, list[Addressed], int]]:
        """Yield the things that are within reach but not in the room's own folder."""
        turn, here = self.turn, self.turn.here
        for name, icon in (("inbox", "📥"), ("outbox", "📤"), ("failed", "⚠️")):
            queue = parcels.in_order(turn, folder := paths.child(here.path, name))
            files = [each.name for each in queue[:MOST_LISTED]]
            found = ((f"{name}/{e}", turn.atlas.thing(paths.child(folder, e))) for e in files)
            yield name.title(), icon, [(a, t) for a, t in found if t], len(queue) - len(files)
        nearby = [*reach.in_the_rest_of_the_room(turn), *reach.in_the_regions(turn)]
        yield "Nearby", "👀", nearby[:MOST_LISTED], len(nearby[MOST_LISTED:])

    def _unpacked(self, things: list[Addressed]) -> list[Addressed]:
        """Note what each container shows, and return the things with all that is in them."""
        found, known = list(things), {(each.path, each.sheet.at) for _, each in things}
        for address, holder in found if self.is_lit else ():  # The list grows.
            if holder.is_shut or holder.is_stack or address in self.inside:
                continue
            held = knowledge.seen_in(self.turn, holder)
            new = [(f"{address}/{e.id}", e) for e in held if (e.path, e.sheet.at) not in known]
            shown = new[: min(MOST_LISTED, MOST_INSIDE + len(things) - len(found))]
            known.update((each.path, each.sheet.at) for _, each in shown)
            found += shown
            if new:
                self.inside[address] = shown, len(new) - len(shown)
        return found

    def _takes_things(self, address: str, thing: Thing) -> bool:
        is_closed = thing.locked or thing.is_shut or reach.is_somebody(thing)
        return (thing.is_container or address in self.inside) and not is_closed

    def _advertised(self, advertiser: actions.Advertiser, typed: str) -> dict[str, Choice]:
        """Return what is advertised, by label. A game does not show what cannot be done yet."""
        found, game = {}, self.turn.game
        for offer in actions.offers(self.turn, advertiser):
            verb = offer.action.verb
            about = "" if game else f"{_first_lines(offer.action.description)}\n{offer.arithmetic}"
            choice = doing("examine" if verb == "look" else verb, typed, offer.score)
            if not (game and offer.barred_by):
                found[_SYNONYMS.get(verb, verb).upper()] = replace(
                    choice, label=verb.upper(), hint=about.strip(), enabled=not offer.barred_by
                )
        return found

    def _ranked(self, choices: list[Choice]) -> tuple[Choice, ...]:
        if self.turn.game:  # To rank them by score would be to say which one is the answer.
            plain = (replace(each, score=None, default=each.label == "EXAMINE") for each in choices)
            return tuple(sorted(plain, key=lambda e: (not e.default, not e.enabled, e.label)))
        ranked = sorted(choices, key=lambda e: (not e.enabled, e.score is None, -(e.score or 0)))
        if ranked and ranked[0].enabled and ranked[0].score is not None:
            ranked[0] = replace(ranked[0], default=True)
        return tuple(ranked)


def doing(verb: str, typed: str = "", score: float | None = None) -> Choice:
    """Make the choice that gives a verb, with what is typed after it."""
    return Choice(verb.upper(), f"{verb} {typed}".strip(), score=score, icon=icons.of_verb(verb))


def opening(
    label: str, icon: str, choices: Iterable[Choice], stays_open: bool = False
) -> list[Choice]:
    """Make the choice that opens a submenu of these, unless there are none."""
    if not (inner := tuple(choices)):
        return []
    hint = _first_lines(", ".join(each.label for each in inner[:40]))
    return [Choice(label, hint=hint, submenu=inner, icon=icon, stays_open=stays_open)]


def walking(turn: Turn, way: Exit) -> Choice:
    is_dead = not (way.target or way.locked or turn.game)
    state = "Locked. " if way.locked else f"Leads nowhere: {way.dead_end}. " if is_dead else ""
    return Choice(
        f"unlock {way.name}" if way.locked else way.name,
        walk(way),
        state + _about(turn, way.description),
        enabled=not is_dead,
        bearing=BEARINGS.get(way.name),
        icon="🔒" if way.locked else {"up": "⬆️", "down": "⬇️"}.get(way.name, "🚪"),
    )


def _with_icon(turn: Turn, thing: Thing, choice: Choice) -> Choice:
    icon = icons.icon_of(turn, thing)
    return replace(choice, icon=icon.emoji, picture=icon.picture)


def _rest(count: int) -> list[Choice]:
    hint = "There are too many for a menu. Type a command with the name of one."
    return [Choice(f"{count:,} not shown", hint=hint, enabled=False, icon="…")] if count else []


def _is_movable(thing: Thing) -> bool:
    return thing.portable and not thing.is_only_listed


def _about(turn: Turn, description: str, subject: Thing | None = None) -> str:
    """Return how a description begins. In a game, to read it takes a move."""
    return "" if turn.game else _first_lines(templates.filled(turn, description, subject))


def _first_lines(description: str) -> str:
    paragraph = " ".join(description.partition("\n\n")[0].split())
    return paragraph if len(paragraph) <= 160 else paragraph[:159].rpartition(" ")[0] + "…"
