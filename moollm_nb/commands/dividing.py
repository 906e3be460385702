"""Finding where a line's first command ends: at a stop, a `then` or a comment."""

import re
from itertools import islice

from moollm_nb.commands import completion, interpreter
from moollm_nb.commands.comments import uncommented
from moollm_nb.commands.parsing import Words, fits
from moollm_nb.commands.rewording import SYNONYMS
from moollm_nb.commands.several_things import MOST_THINGS, is_in_a_name
from moollm_nb.commands.vocabulary import Slot, Vocabulary
from moollm_nb.rules import reach
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import DIRECTIONS, SHORT

AGAIN = ("again", "g")

_BREAK = re.compile(
    r"""(?:"[^"]*")
    | (?P<stop>  (?<=[^\s.]) [.!] (?:\s+ (?:and\s+)? then)? (?:\s+|$)
               | (?: , | (?<=\S)) \s+ (?:and\s+)? then \s+ )
    | (?P<comma> , \s+ (?:and\s+)? | (?<=\S) \s+ and \s+ )""",
    re.IGNORECASE | re.VERBOSE,
)


def first_command(turn: Turn, line: str) -> tuple[str, str]:
    """Return a line's first command, and the rest. Free text runs to the end of the line."""
    whole, bare = interpreter.reading(turn, line), uncommented(line)
    free_from = line.rfind(whole.free_text) if whole and whole.free_text else len(line)
    breaks = [each for each in islice(_BREAK.finditer(bare), 2 * MOST_THINGS) if each.lastgroup]
    ends = [*(each.start() for each in breaks), len(bare)]
    for found, next_end in zip(breaks, ends[1:], strict=True):
        command, rest = bare[: found.start()], line[found.end() :].strip()
        if found.start() >= free_from:
            return line, ""
        if found.end() > free_from and not interpreter.reading(turn, command):
            return line, ""  # As in `say then what`.
        if not whole and _awaits_free_text(turn, command):
            return line, ""
        if _ends_a_command(turn, found, bare[:next_end] if found.end() < len(bare) else bare):
            return command, rest if uncommented(rest) else ""
    is_in_free_text = len(bare) > free_from or (
        free_from < len(line) and not interpreter.reading(turn, bare)
    )
    return line if is_in_free_text else bare, ""


def _awaits_free_text(turn: Turn, command: str) -> bool:
    """Say whether a refused line's first part leads to free text, as `describe it as Old` does."""
    words = Words(command)
    forms = turn.state(Vocabulary).forms.get(words[0], ()) if words else ()
    fitting = (form for form in forms if fits(form, words) is not None)
    return any(
        isinstance(part, Slot) and not part.most_words for form in fitting for part in form.parts
    )


def _ends_a_command(turn: Turn, found: re.Match[str], longer: str) -> bool:
    """Say whether a break ends a command, or is part of a name or a list in a longer one."""
    if is_in_a_name(turn, longer, *found.span()):
        return False
    after, reads_on = Words(longer[found.end() :]), interpreter.can_be_read(turn, longer)
    if found.lastgroup == "stop":  # Both `create St. Elmo` and `create box. north` can be read.
        return not reads_on or begins_a_command(turn, after.raw(0, 1))
    if reads_on or not after or not begins_a_command(turn, after[0]):
        return False
    name = after.name(0, 2)  # In `get key and light bulb`, `light` is no verb.
    return not any(reach.best_match(name, [each]) for each in reach.within_reach(turn))


def begins_a_command(turn: Turn, word: str) -> bool:
    """Say whether a word is a verb, a synonym of one or an exit."""
    others = (*AGAIN, *SHORT, *DIRECTIONS, *(phrase.split()[0] for phrase in SYNONYMS))
    return word in others or word in completion.first_words(turn)
