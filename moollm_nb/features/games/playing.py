"""Games: keep score, and let time pass."""

from moollm_nb.commands import acting
from moollm_nb.commands.parsing import Words
from moollm_nb.commands.vocabulary import Command
from moollm_nb.extend import CommandError, NoMatch, Reply, Turn, before_verb, command
from moollm_nb.features.games import scoring
from moollm_nb.rules import clock

LOOKING = {"look", "examine", "inventory", "stack", "score"}


@command("score", character=True)
def show_score(turn: Turn) -> Reply:
    """Show your score, the most that the world's goals give and, in a game, your moves."""
    _give_way_to_an_action(turn)
    verdict = scoring.VERDICTS.get(scoring.outcome(turn) or "")
    return Reply(f"{verdict}." if verdict else "", scoring.summary(turn), value=scoring.score(turn))


@command("wait|z", character=True)
def wait(turn: Turn) -> Reply:
    """Let one tick pass, and see what happens around you."""
    _give_way_to_an_action(turn)
    events = [] if turn.is_nested else clock.advance(turn, 1)
    return Reply("Time passes.", *(f"{each.who} {each.what}".strip() for each in events))


def _give_way_to_an_action(turn: Turn) -> None:
    """Leave the line to a thing or a room that advertises its verb."""
    if acting.any_action(turn, Words(turn.verb), loosely=False):
        raise NoMatch(f"{turn.verb.upper()} is an action here.")


@before_verb
def refuse_after_the_end(turn: Turn, command: Command, _: list[object]) -> None:
    acts = command.builds or (command.character and not LOOKING.intersection(command.verbs))
    if acts and not turn.is_nested and scoring.outcome(turn):
        raise CommandError(f"The game is over. {scoring.WAYS_BACK}")
