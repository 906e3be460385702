"""Frames: a room is a stack frame, with locals, a context and a value to return."""

from collections import Counter

from moollm_nb.commands.describe.rooms import view_of_room
from moollm_nb.commands.reply import Block, Code, Folded, Frame, Frames, Reply, Table
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules import context, light, movement, reach
from moollm_nb.rules.context import Loaded
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.yaml.documents import parse_value
from moollm_nb.world.errors import NoMatch, did_you_mean, offer
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing


@command("exit|back [with VALUE]", character=True)
def exit_(turn: Turn, written: str | None) -> Reply:
    """Return to the room that you came from, as a function does, with a value if you like."""
    left = turn.here
    movement.leave(turn)
    returned = f"{left.name} returned {written}." if written else ""
    return Reply(returned, *view_of_room(turn), value=parse_value(written) if written else None)


@command("stack", character=True)
def stack(turn: Turn) -> Reply:
    """Draw the rooms that you have entered and not yet returned from, with their things."""
    rooms = movement.stack(turn)
    frames = tuple(Frame(room.name, room.path, _locals(turn, room)) for room in rooms)
    return Reply(Frames(frames), value=[room.live() for room in rooms])


@command("context [COUNT]", character=True)
def show_context(turn: Turn, budget: int | None) -> Reply:
    """Show the notes and files that the rooms on the stack load for a model, up to N tokens."""
    loaded = context.load(turn, budget)
    if not loaded:
        return Reply(
            "Nothing is loaded: no room on the stack has a context or a working_set.", value=[]
        )
    spent, limit = sum(each.tokens for each in loaded), budget or context.budget_of(turn.here)
    waiting = [each for each in loaded if not each.in_scope]
    return Reply(
        f"About {spent:,} of {limit:,} tokens are loaded.",
        *_shown([each for each in loaded if each.in_scope]),
        Folded("Waiting on the stack, for when you return", _shown(waiting)) if waiting else "",
        value=loaded,
    )


def _playable(turn: Turn, text: str) -> Thing:
    turn.give_actor_a_file()
    if text.lower() in reach.ME:
        return turn.but(actor_file=turn.player_file).actor
    characters = turn.atlas.characters()
    sharing = Counter(each.id for each in characters)
    everyone: list[reach.Addressed] = [
        (each.path if sharing[each.id] > 1 else each.id, each) for each in characters
    ]
    by_path = (each for _, each in everyone if each.path == text)
    if found := next(by_path, None) or reach.best_match(text, everyone):
        return found
    ids = [id for id, _ in everyone]
    hint = did_you_mean(text, ids) + offer("Characters", ids)
    raise NoMatch(f'No character with a file is called "{text}".{hint}')


ANYBODY = Slot(
    "ANYBODY",
    _playable,
    lambda turn: [each.id for each in turn.atlas.characters()],
    label="CHARACTER",
)


@command("as ANYBODY")
def as_(turn: Turn, character: Thing) -> Reply:
    """Play as another character, who has a place, a stack and an inventory of its own."""
    own = turn.but(actor_file=turn.player_file)
    own.remember(playing_as="" if character.path == own.actor_file else character.path)
    return Reply(f"You are {character.name}.", *view_of_room(own.as_played()), value=character)


def _addressee(turn: Turn, text: str) -> Thing:
    if not text.endswith(":"):
        raise NoMatch("Try: as CHARACTER, or as CHARACTER: COMMAND")
    return _playable(turn, text[:-1].strip('"'))


ADDRESSEE = Slot("ADDRESSEE", _addressee, label="CHARACTER:")


@command("as ADDRESSEE TEXT")
def as_once(turn: Turn, character: Character, line: str) -> Reply:
    """Have another character do one thing, as in `as keeper: go north`."""
    turn.taken_by(character).perform(line)
    return Reply()


def _locals(turn: Turn, room: Room) -> tuple[str, ...]:
    if turn.game and room != turn.here:
        return ("(out of sight)",)
    if not light.can_see(turn, room):
        return ("(dark)",)
    return tuple(each.id for each in reach.things_in_sight(turn, room))


def _shown(loaded: list[Loaded]) -> tuple[Block, ...]:
    rows = tuple(
        (
            each.room,
            each.text if each.source == "context" else each.source,
            str(each.tokens),
            each.status,
        )
        for each in loaded
    )
    files = (
        Folded(each.source, (Code(each.text),))
        for each in loaded
        if each.source != "context" and each.text
    )
    return (Table(("Room", "Loaded", "Tokens", "Status"), rows), *files) if loaded else ()
