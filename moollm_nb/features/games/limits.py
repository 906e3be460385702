"""What the player may not do: an author's verbs in a game, and anything more after an ending."""

from dataclasses import dataclass

from moollm_nb.commands import hooks
from moollm_nb.commands.vocabulary import Command, Vocabulary
from moollm_nb.extend import CommandError, NoMatch, Reply, Text, Turn
from moollm_nb.features.games import scoring
from moollm_nb.rules.hooks import stops_a_walk
from moollm_nb.world.exits import DIRECTIONS, direction

# Of our own commands, by their first words. Any other that a character can give takes a tick,
# and the rest are an author's.
LOOKING = (
    *("look", "examine", "inventory", "stack", "inbox", "pie", "floor", "console", "zoom out"),
    *("score", "goals", "hint", "help", "history", "timeline", "transcript", "chat", "cost"),
)
GIVING_COMMANDS = ("dm",)  # It takes no time itself, but the commands that it gives do.
OUTSIDE_THE_STORY = ("undo", "redo", "checkpoint", "restore", "click", *GIVING_COMMANDS)
SHOWING_THE_WORKS = ("why", "context", "peek", "trace")
GAME_OVER = f"The game is over. {scoring.WAYS_BACK}"


@dataclass
class Staged:
    """How things stood when the player's command began, if it may only read."""

    changes: object = None
    has_ended: bool = False


def takes_time(command: Command) -> bool:
    return command.character and not is_one_of(command, LOOKING)


@hooks.is_for_authors
def is_for_authors(_: Turn, command: Command) -> bool:
    """Say whether a game goes without a command. Another package's, or a user's, is tried first."""
    if command.character:
        return is_one_of(command, SHOWING_THE_WORKS)
    return command.builds or (
        _is_ours(command) and not is_one_of(command, LOOKING + OUTSIDE_THE_STORY)
    )


@hooks.on_unknown_word
def refuse_an_authors_verb(turn: Turn, line: str) -> None:
    verb = line.split()[0].lower()
    if turn.is_players_move and verb in turn.states.get(Vocabulary).forms:
        raise _for_authors(verb)


@hooks.before_no_match
def refuse_an_authors_form(turn: Turn, line: str) -> None:
    """Refuse ZOOM IN by name, though ZOOM OUT keeps its verb in a game."""
    first, *others = line.lower().split()
    if turn.is_players_move and others and first in turn.state(Vocabulary).forms:
        begun = f"{first} {others[0]}"
        for command in (each.command for each in turn.states.get(Vocabulary).forms.get(first, ())):
            if is_one_of(command, (begun,)) and is_for_authors(turn, command):
                raise _for_authors(begun)


@hooks.before_verb
def refuse_to_act_after_the_end(turn: Turn, command: Command, _: list[object]) -> None:
    if turn.is_nested:
        return
    is_over = has_ended(turn)
    if is_over and _acts(command):
        raise CommandError(GAME_OVER)
    may_only_read = is_over or (turn.game and not command.character)
    is_checked = may_only_read and not is_one_of(command, OUTSIDE_THE_STORY)
    before = turn.state(Staged)
    before.changes, before.has_ended = _changes(turn) if is_checked else None, is_over


@hooks.before_no_match
def refuse_to_try_after_the_end(turn: Turn, line: str) -> None:
    """After an ending, say that the game is over rather than that an exit or a thing is missing."""
    word = line.split()[0].lower()
    forms = turn.state(Vocabulary).forms.get(word)
    acts = all(_acts(each.command) for each in forms) if forms else direction(word) in DIRECTIONS
    if acts and not turn.is_nested and has_ended(turn):
        raise CommandError(GAME_OVER)


@stops_a_walk
def has_ended(turn: Turn) -> bool:
    return bool(scoring.outcome(turn))


@hooks.after_verb
def refuse_changes(turn: Turn, command: Command, _: list[object]) -> None:
    """Refuse a command that was only to read, and has written. That discards what it wrote."""
    before = turn.state(Staged)
    if turn.is_nested or before.changes is None or before.changes == _changes(turn):
        return
    if before.has_ended:
        raise CommandError(GAME_OVER)
    raise CommandError(
        f"{command.verbs[0].upper()} changes the world, and this is a game. "
        "A command that the character may give is defined with character=True."
    )


@hooks.on_prose_effect
def withhold_the_authors_note(turn: Turn, _done: str, _effect: str, _note: Text) -> Reply | None:
    return Reply() if turn.game else None


def _for_authors(verb: str) -> NoMatch:
    return NoMatch(f"{verb.upper()} is an author's command, and this is a game. Try: help")


def _acts(command: Command) -> bool:
    if is_one_of(command, GIVING_COMMANDS):
        return True
    return command.builds or (takes_time(command) and not is_one_of(command, SHOWING_THE_WORKS))


def _changes(turn: Turn) -> object:
    files = turn.files
    staged = {path: files.kind(path) == "file" and files.read(path) for path in files.touched()}
    return staged, len(turn.afterwards)


def _is_ours(command: Command) -> bool:
    return command.run.__module__.startswith("moollm_nb.")


def is_one_of(command: Command, beginnings: tuple[str, ...]) -> bool:
    """Say whether one of our own commands begins with any of these words."""
    if not (command.patterns and _is_ours(command)):
        return False
    words = [word.partition("|")[0] for word in command.patterns[0].split()]
    return words[0] in beginnings or " ".join(words[:2]) in beginnings
