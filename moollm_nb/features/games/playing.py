"""Games: keep score, and let time pass."""

import re
from collections.abc import Sequence
from typing import Any

from moollm_nb.commands import acting, hooks
from moollm_nb.commands.describe.choices import doing
from moollm_nb.commands.possible import Possible, Seen, possible_commands
from moollm_nb.commands.reply import Choice
from moollm_nb.commands.vocabulary import Command
from moollm_nb.extend import Reply, Turn, after_move, command
from moollm_nb.features.games import darkness, limits, scoring
from moollm_nb.rules import clock, knowledge, light, reach, speech
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character

_SCORE = re.compile(r" \([-+.\de]+\)$")  # Of the action that a character chose.


@command("score", character=True, gives_way=True)
def show_score(turn: Turn) -> Reply:
    """Show your score, the most that the world's goals give and, in a game, your moves."""
    acting.give_way(turn)
    verdict = scoring.VERDICTS.get(scoring.outcome(turn) or "")
    return Reply(f"{verdict}." if verdict else "", scoring.summary(turn), value=scoring.score(turn))


@command("wait|z", character=True, gives_way=True)
def wait(turn: Turn) -> Reply:
    """Let one tick pass, and see what happens around you."""
    acting.give_way(turn)
    if turn.game or turn.is_nested:  # A game ticks after every move, and a rule cannot.
        return Reply("Time passes.")
    return Reply("Time passes.", *_seen_of_a_tick(turn.but(is_nested=True)))


@possible_commands
def waiting(_turn: Turn, _seen: Sequence[Seen]) -> list[Possible]:
    return [Possible("wait")]


@hooks.own_choices
def offer_to_wait(_: Turn) -> list[Choice]:
    return [doing("wait")]


@hooks.state_in_record
def omit_moves(_: Turn, name: str, record: dict[str, Any]) -> dict[str, Any] | None:
    return {k: e for k, e in record.items() if k != "moves"} if name.startswith("games/") else None


@hooks.after_verb
def take_a_move(turn: Turn, command: Command, _: list[object]) -> Reply | None:
    """In a game, follow each thing that the player's character does with a tick."""
    if turn.is_trial or not (turn.is_players_move and limits.takes_time(command)):
        return None
    scoring.record(turn, moves=scoring.progress(turn).moves + 1)
    if scoring.outcome(turn):
        return None
    rules = turn.but(is_nested=True)
    seen = _seen_of_a_tick(rules)
    if scoring.outcome(turn):
        return Reply(*seen)
    return Reply(*seen, *darkness.burn_lamps(rules), *darkness.stir_the_grue(rules))


@after_move
def note_visit(turn: Turn, left: Room) -> None:
    if turn.game and turn.actor_file == turn.as_played().actor_file:
        knowledge.note_visits(turn, left, turn.here)
        speech.note_arrival(turn)


def _seen_of_a_tick(turn: Turn) -> list[str]:
    """Advance the clock, and return what the actor would notice of it."""
    before = _wanderers_in_sight(turn)
    events = clock.advance(turn, 1)
    after = _wanderers_in_sight(turn)
    return [
        *filter(None, (_noticed(turn, each) for each in events)),
        *(f"{each.name} leaves." for each in before if each not in after),
        *(f"{each.name} arrives." for each in after if each not in before),
    ]


def _wanderers_in_sight(turn: Turn) -> list[Character]:
    if not any(each.is_autonomous for each in turn.here.characters):
        return []
    seen = reach.in_sight(turn)
    return [each for each in seen if isinstance(each, Character) and each.is_autonomous]


def _noticed(turn: Turn, event: clock.Event) -> str:
    """Tell of an event if it was in this room. Where others are going, and why, is not told."""
    room = turn.atlas.room(event.room) if event.room else None
    is_here = room is not None and room.whole == turn.here.whole
    if not event.who:
        return event.what if is_here or not event.room else ""
    if not (is_here and light.can_see(turn)) or event.what.startswith("walks to "):
        return ""
    return f"{event.who}: {_SCORE.sub('.', event.what)}"
