"""What a line means, given that worlds use many of the words that we do.

1. A bare word that names an exit walks it.
2. `VERB thing`, where the thing advertises VERB, runs its action.
3. Otherwise it is our command.
"""

from collections.abc import Sequence

from moollm_nb.commands import acting, completion, hooks
from moollm_nb.commands.parsing import Call, Words, parse
from moollm_nb.commands.reply import Reply, Text, Title, as_reply, settled
from moollm_nb.commands.verbs import moving
from moollm_nb.commands.vocabulary import Command, Form, Vocabulary
from moollm_nb.rules import ways
from moollm_nb.rules.history import conflicts
from moollm_nb.rules.hooks import parts_of
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch, did_you_mean
from moollm_nb.world.exits import DIRECTIONS, direction
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

ALWAYS_OURS = {"exit", "look", "undo", "help"}
# So that the hooks hear of every line, those that match no pattern are commands too.
_WALK: Command = parts_of(moving.go)[0]
_ACT = Command(acting.act, (), character=True)
_ANSWERED = Command(lambda _, answer: answer, (), character=True)


def interpret(turn: Turn, line: str, as_character: bool = False) -> Reply:
    """Run a line. As a character, the verbs that belong to an author are refused."""
    words = Words(line)
    if not words:
        raise CommandError("Type a command, such as look or help.")
    forms = turn.state(Vocabulary).forms.get(words[0], ())
    handling = any(form.command.handling for form in forms)
    if words[0] not in ALWAYS_OURS and not _beats_an_exit(turn, words, forms):
        if (len(words) == 1 or not forms) and (way := ways.way_named(turn, words.name(0))):
            return _run(turn, Call(_WALK, [way]), as_character)
        chosen = None if handling else acting.on_a_named_thing(turn, words, loosely=not forms)
        if chosen and not (forms and chosen.action.is_method):
            return _run(turn, Call(_ACT, [chosen]), as_character)
    try:
        if not forms and (answer := hooks.on_unknown_word.first(turn, line)) is not None:
            return _run(turn, Call(_ANSWERED, [answer]), as_character)
        if not forms:
            raise _unknown(turn, words)
        return _run(turn.but(verb=words[0]), parse(turn, words, forms), as_character)
    except NoMatch as mistake:
        loosely = all(form.command.gives_way for form in forms)
        chosen = None if words[0] in ALWAYS_OURS else acting.any_action(turn, words, loosely)
        if chosen is None:
            raise conflicts.explained(turn, mistake) from None
        return _run(turn, Call(_ACT, [chosen]), as_character)


def interpret_as_ours(turn: Turn, line: str) -> Reply:
    """Run one of our commands, whatever the world may mean by the same word."""
    words = Words(line)
    forms = turn.state(Vocabulary).forms.get(words[0]) if words else None
    return (
        _run(turn.but(verb=words[0]), parse(turn, words, forms), False)
        if forms
        else interpret(turn, line)
    )


def perform(turn: Turn, line: str) -> None:
    """Run a line that a world's file or a model gave, and narrate what came of it."""
    for block in settled(interpret(turn, line, as_character=True)).blocks:
        if isinstance(block, Title):
            turn.tell(f"{turn.actor.name}: {line}. ({block.text})")
            break
        if isinstance(block, Text):
            turn.tell(block.text)


def _run(turn: Turn, call: Call, as_character: bool) -> Reply:
    command = call.command
    if as_character and not command.character:
        raise CommandError(f"{command.verbs[0].upper()} is not something that a character can do.")
    hooks.before_verb.run(turn, command, call.arguments)

    def work() -> Reply:
        return as_reply(command.run(turn, *call.arguments))

    handled = _handled(turn, call) if command.handling else None
    reply = acting.with_its_action(turn, handled, command.verbs, work) if handled else work()
    for more in hooks.after_verb.answers(turn, command, call.arguments):
        reply = Reply(*reply.blocks, *as_reply(more).blocks, value=reply.value)
    return reply


def _handled(turn: Turn, call: Call) -> Thing | Room | None:
    """What a handling verb is done to. With nothing else named, as in SEARCH, it is the room."""
    named = [each for each in call.arguments if each is not None]
    if thing := next((each for each in named if isinstance(each, Thing)), None):
        return thing
    return turn.here if named in ([], [turn.here]) else None


def _beats_an_exit(turn: Turn, words: Words, forms: Sequence[Form]) -> bool:
    checks = (form.command.beats_exit for form in forms)
    return len(words) == 1 and any(check(turn) for check in checks if check)


def _unknown(turn: Turn, words: Words) -> NoMatch:
    word = words.raw(0, 1)[:60]
    if direction(word) in DIRECTIONS:
        ways.find_way(turn, direction(word))
    known = completion.first_words(turn)
    hint = did_you_mean(values.fold(word), known) or " Type help to see the commands."
    return NoMatch(f'There is no command or exit "{word}".{hint}')
