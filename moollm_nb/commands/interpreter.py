"""What one command means, given that worlds use many of the words that we do.

1. A bare word that names an exit walks it.
2. `VERB thing`, where the thing advertises VERB, runs its action.
3. Otherwise it is our command.
4. If it is none of those, it may be a rewording of one.

Nothing here divides a line or remembers an earlier one. So whatever text a `do:` list runs, it
runs one command. What a player types goes through `lines.py` first.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from moollm_nb.commands import acting, completion, hooks
from moollm_nb.commands.parsing import Call, Words, fits, parse
from moollm_nb.commands.reply import Reply, Text, Title, as_reply, settled
from moollm_nb.commands.rewording import rewordings
from moollm_nb.commands.verbs import moving
from moollm_nb.commands.vocabulary import Command, Form, Vocabulary
from moollm_nb.rules import reach, ways
from moollm_nb.rules.history import conflicts
from moollm_nb.rules.hooks import parts_of
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.errors import CommandError, NoMatch, did_you_mean
from moollm_nb.world.exits import DIRECTIONS, Exit, direction
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

ALWAYS_OURS = {"exit", "look", "undo", "help"}
# An exit may take these as its aliases, though they are also whole commands.
WAYS_TO_MOVE = {"back", "home", "enter", "next", "disembark", "dismount"}
# So that the hooks hear of every line, those that match no pattern are commands too.
_WALK: Command = parts_of(moving.go)[0]
_ACT = Command(acting.act, (), character=True)
_ANSWERED = Command(lambda _, answer: answer, (), character=True)


class _UnknownWord(NoMatch):
    """A line begins with no verb. Finding a suggestion is slow, so that waits until it is told."""


def interpret(turn: Turn, line: str, as_character: bool = False) -> Reply:
    """Run one command. As a character, the verbs that belong to an author are refused."""
    return carry_out(turn, line, as_character)[1]


def carry_out(turn: Turn, line: str, as_character: bool = False) -> tuple[Call, Reply]:
    """Run one command, and return how it was read as well as its reply."""
    words = Words(line)
    if not words:
        raise CommandError("Type a command, such as look or help.")
    arguments = turn.action_arguments.values()
    turn = turn.but(action_arguments={}) if arguments else turn
    try:
        call = _meaning(turn, words, may_run=True)
    except NoMatch as mistake:
        hooks.before_no_match.run(turn, words.line)
        if isinstance(mistake, _UnknownWord):
            raise _unknown(turn, words) from None
        raise conflicts.explained(turn, mistake) from None
    if arguments and _takes_code(call):
        _check_adds_no_code(arguments, call.free_text)
    try:
        return call, _run(turn, call, as_character)
    except NoMatch as mistake:
        if not call.verb or (action := _any_action(turn, words)) is None:
            raise conflicts.explained(turn, mistake) from None
        return action, _run(turn, action, as_character)


def reading(turn: Turn, line: str) -> Call | None:
    """Return how a command would be read, without running it, or None if it would be refused."""
    with suppress(CommandError):
        return _meaning(turn, words, may_run=False) if (words := Words(line)) else None
    return None


def can_be_read(turn: Turn, line: str) -> bool:
    """Say whether a command has a reading that accounts for every one of its words."""
    call = reading(turn, line)
    return call is not None and not call.ignores_words


def goes_on(turn: Turn, text: str) -> bool:
    """Say whether text that is left open is a program which could run here, once it is whole."""
    vocabulary = turn.state(Vocabulary)
    forms = vocabulary.forms.get(text.lower().split()[0], ())
    if checks := {form.command.is_unfinished for form in forms} - {None}:
        language = (each for each in vocabulary.commands if each.is_unfinished in checks)
        is_usable = all(all(hooks.is_usable.answers(turn, each)) for each in language)
        return is_usable and vocabulary.is_unfinished(text)
    call = reading(turn, text)
    return call is not None and _takes_code(call)


def _takes_code(call: Call) -> bool:
    return bool(call.command.is_unfinished) or call.command is _ANSWERED


def interpret_as_ours(turn: Turn, line: str) -> Reply:
    """Run one of our commands, whatever the world may mean by the same word."""
    words = Words(line)
    forms = turn.state(Vocabulary).forms.get(words[0]) if words else None
    return _run(turn, parse(turn, words, forms), False) if forms else interpret(turn, line)


def perform(turn: Turn, line: str) -> None:
    """Run a line that a world's file or a model gave, and narrate what came of it."""
    for block in settled(interpret(turn, line, as_character=True)).blocks:
        if isinstance(block, Title):
            turn.tell(f"{turn.actor.name}: {line}. ({block.text})")
            break
        if isinstance(block, Text):
            turn.tell(block.text)


def perform_action(turn: Turn, here: Room, owner: Thing | Room, action: Action) -> None:
    """Give the command `VERB thing`, unseen. It is parsed only if it may mean something else."""
    verb, name = action.verb, owner.id if isinstance(owner, Thing) else "here"
    if forms := turn.state(Vocabulary).forms.get(verb):
        is_plain = not (action.is_method or any(form.command.handling for form in forms))
    else:
        is_plain = not ways.way_named(turn.but(place=here.path), f"{verb} {name}")
    if is_plain and verb not in ALWAYS_OURS:
        settled(_run(turn, Call(_ACT, [acting.ChosenAction(owner, action)]), as_character=True))
    else:
        address = reach.address_of(turn, owner) if isinstance(owner, Thing) else name
        perform(turn, f'{verb} "{address}"')


def _check_adds_no_code(arguments: Iterable[str], program: str) -> None:
    """Refuse an argument that could be more than one value in a program, such as a line of Logo."""
    for each in arguments:
        if each in program and not re.fullmatch(r"[\w.#-]*", each):
            raise CommandError(f'"{each[:60]}" will not do here. Give one word or number.')


def _meaning(turn: Turn, words: Words, may_run: bool) -> Call:
    """Read the words as they stand or else reworded. The likeliest reading gives the mistake."""
    try:
        return _as_worded(turn, words, may_run)
    except NoMatch as error:
        mistakes = [(_likelihood(turn, words, error), error)]
    for other in rewordings(turn, words):
        try:
            if not (call := _as_worded(turn, other, may_run=False)).ignores_words:
                return call
        except NoMatch as error:
            mistakes.append((_likelihood(turn, other, error), error))
    if command := hooks.last_resort.first(turn, words.line):
        return Call(command, [words.line], free_text=words.line)
    raise max(mistakes, key=lambda each: each[0])[1]


def _likelihood(turn: Turn, words: Words, mistake: NoMatch) -> tuple[bool, bool, int]:
    """Rank a refused reading: by a known verb, a fitting pattern, and then the shortest names."""
    forms = turn.state(Vocabulary).forms.get(words[0], ())
    named = min((count for form in forms if (count := fits(form, words)) is not None), default=-1)
    return not isinstance(mistake, _UnknownWord), named >= 0, -named


def _as_worded(turn: Turn, words: Words, may_run: bool) -> Call:
    """Read the words as they stand. A feature answers a word of its own by running it."""
    forms = turn.state(Vocabulary).forms.get(words[0], ())
    if words[0] not in ALWAYS_OURS and not _beats_an_exit(turn, words, forms):
        if way := _exit_named(turn, words, forms):
            return Call(_WALK, [way])
        handling = any(form.command.handling for form in forms)
        chosen = None if handling else acting.on_a_named_thing(turn, words, loosely=not forms)
        if chosen and not (forms and chosen.action.is_method):
            return _call_of(chosen)
        gives_a_value = forms and len(words) > 1 and words[1][0] in "0123456789-:[("
        if gives_a_value and (command := hooks.redefined_verb.first(turn, words.line)):
            return Call(command, [words.line], free_text=words.line)
    try:
        if forms:
            return parse(turn, words, forms)
        if may_run and (answer := hooks.on_unknown_word.first(turn, words.line)) is not None:
            return Call(_ANSWERED, [answer], free_text=words.raw(1))
        if not may_run and any(words[0] in each for each in hooks.known_words.answers(turn)):
            return Call(_ANSWERED, [], free_text=words.raw(1))
        raise _UnknownWord(words[0])
    except NoMatch:
        if action := _any_action(turn, words):
            return action
        if not forms:
            acting.check_is_not_advertised(turn, words)
        raise


def _exit_named(turn: Turn, words: Words, forms: Sequence[Form]) -> Exit | None:
    """Return the exit that a whole line names. A mere alias gives way to a whole command."""
    if forms and len(words) > 1:
        return None
    by_alias = words[0] in WAYS_TO_MOVE or all(form.parts for form in forms)
    return ways.way_named(turn, words.name(0), by_alias)


def _any_action(turn: Turn, words: Words) -> Call | None:
    forms = turn.state(Vocabulary).forms.get(words[0], ())
    loosely = all(form.command.gives_way for form in forms)
    chosen = None if words[0] in ALWAYS_OURS else acting.any_action(turn, words, loosely)
    return _call_of(chosen) if chosen else None


def _call_of(chosen: acting.ChosenAction) -> Call:
    if chosen.action.parameters:
        return Call(_ACT, [chosen], free_text=chosen.more_words)
    return Call(_ACT, [chosen], ignores_words=bool(chosen.more_words))


def _run(turn: Turn, call: Call, as_character: bool) -> Reply:
    command, turn = call.command, turn.but(verb=call.verb) if call.verb else turn
    if as_character and not command.character:
        raise CommandError(f"{command.verbs[0].upper()} is not something that a character can do.")
    if not (command.character or command.is_allowed(turn)):
        verb = (call.verb or "".join(command.verbs[:1]) or "that").upper()
        raise CommandError(f"{verb} is an author's command, so it needs --author.")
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
    known = completion.usable_first_words(turn)
    hint = did_you_mean(values.fold(word), known) or " Type help to see the commands."
    return NoMatch(f'There is no command or exit "{word}".{hint}')
