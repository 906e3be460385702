"""Other ways to say a refused command: synonyms, and the same words in another order."""

from collections.abc import Iterator
from contextlib import suppress

from moollm_nb.commands.parsing import Words
from moollm_nb.commands.vocabulary import Vocabulary
from moollm_nb.rules import reach, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch

MOST_WORDS = 30  # A longer line is not reworded.
MOST_REWORDINGS = 24

PARTICLES = {"up", "down", "on", "off", "in", "out", "over", "away", "back", "open", "shut"}
STAIRS = {"stairs", "stair", "staircase", "stairway", "steps", "ladder"}

# What a line may begin with, and what that may stand for.
_SYNONYMS = {
    "walk|run|head|move|travel|crawl|climb": ("go",),
    "go back|go out|get out|leave|return": ("exit",),
    "go inside|inside": ("go in",),
    "go outside|outside": ("go out",),
    "go upstairs|upstairs|ascend": ("go up",),
    "go downstairs|downstairs|descend": ("go down",),
    "go in|go into|go inside|go through|get in|get into|goto": ("enter",),
    "get in|get into|get on|board": ("embark", "ride"),
    "get off|get out": ("dismount", "disembark"),
    "grab|carry|pick|pick up|take out|get out|collect": ("get",),
    "put down|set down|discard|leave": ("drop",),
    "place|insert": ("put",),
    "hand|offer|pass": ("give",),
    "toss|hurl": ("throw",),
    "ex|exam|inspect|check|study|view": ("examine",),
    "look into|look through": ("look in",),
    "look under|look behind": ("search",),
    "take inventory": ("inventory",),
    "shut": ("close",),
    "open up": ("open",),
    "switch on": ("turn on",),
    "switch off|turn out": ("turn off",),
    "turn on|light up|ignite": ("light",),
    "turn off|put out|blow out|douse|snuff|unlight": ("extinguish",),
    "put on|don": ("wear",),
    "doff": ("take off",),
    "speak|speak with|speak to|talk with": ("talk to",),
    "purchase": ("buy",),
}
SYNONYMS: dict[str, tuple[str, ...]] = {}
for _phrases, _meanings in _SYNONYMS.items():
    for _phrase in _phrases.split("|"):
        SYNONYMS[_phrase] = (*SYNONYMS.get(_phrase, ()), *_meanings)

PREPOSITIONS = {
    "out of": "from",
    "off of": "from",
    "off": "from",
    "inside": "in",
    "onto": "on",
    "in to": "into",
    "using": "with",
}


def rewordings(turn: Turn, words: Words) -> Iterator[Words]:
    """Yield what else a line could mean, the least changed first."""
    found = [words] if len(words) <= MOST_WORDS else []
    for each in found:  # It grows meanwhile: `lamp off`, `turn off lamp`, `extinguish lamp`.
        for line in _changed_once(turn, each):
            if (other := Words(line)) not in found and len(found) <= MOST_REWORDINGS:
                found.append(other)
                yield other


def _changed_once(turn: Turn, words: Words) -> Iterator[str]:
    if words[0] == "climb":
        yield from _climbs(turn, words)
    if words[0] == "remove" and turn.game and _is_worn(turn, words.name(1)):
        yield f"take off {words.raw(1)}"
    if words[:2] == ["ask", "about"]:
        people = [address for address, each in reach.at_hand(turn) if reach.is_somebody(each)]
        yield from (f'ask "{each}" {words.raw(1)}' for each in people if len(people) == 1)
    yield from _with_a_particle_moved(words)
    for length in (2, 1)[len(words) < 2 :]:
        for meaning in SYNONYMS.get(" ".join(words[:length]), ()):
            yield f"{meaning} {words.raw(length)}"
    for at in range(2, len(words) - 1):
        for end in (at + 2, at + 1):
            if meaning := PREPOSITIONS.get(" ".join(words[at:end]), ""):
                yield words.with_replaced(at, end, meaning)
    if words[:2] == ["go", "the"]:
        yield f"go {words.raw(2)}"
    yield from _with_the_receiver_last(turn, words)


def _with_a_particle_moved(words: Words) -> Iterator[str]:
    verb = words.raw(0, 1)
    if len(words) > 2 and words[-1] in PARTICLES:
        yield f"{verb} {words[-1]} {words.raw(1, -1)}"
    if len(words) > 2 and words[1] in PARTICLES:
        yield f"{verb}-{words[1]} {words.raw(2)}"  # As a thing's TURN ON is known.
        yield f"{verb} {words.raw(2)} {words[1]}"
    if len(words) > 1 and words[-1] in ("on", "off") and verb.lower() not in ("turn", "switch"):
        yield f"turn {words[-1]} {words.raw(0, -1)}"


def _with_the_receiver_last(turn: Turn, words: Words) -> Iterator[str]:
    """Read `give ada the lamp` as `give the lamp to ada`, for any verb whose pattern has a `to`."""
    forms = turn.state(Vocabulary).forms.get(words[0], ())
    parts = (part for form in forms for part in form.parts[1:] if isinstance(part, tuple))
    if "to" in words or not any("to" in part for part in parts):
        return
    for end in range(len(words) - 1, 1, -1):
        with suppress(NoMatch):
            if words[end - 1] not in reach.ARTICLES and _is_somebody(turn, words.name(1, end)):
                yield f"{words[0]} {words.raw(end)} to {words.raw(1, end)}"


def _is_somebody(turn: Turn, name: str) -> bool:
    try:
        return bool(reach.find(turn, name, "room", only=reach.is_somebody))
    except CommandError as mistake:
        return not isinstance(mistake, NoMatch)  # It is one of several, and will be asked about.


def _is_worn(turn: Turn, name: str) -> bool:
    worn = [(each.id, each) for each in turn.carried if each.is_worn]
    return any(reach.best_match(name, [each]) for each in worn)


def _climbs(turn: Turn, words: Words) -> Iterator[str]:
    """Climbing goes up or down, by stairs or by whatever the exit's description mentions."""
    said = [word for word in words[1:] if word in ("up", "down")]
    nouns = [word for word in words[1:] if word not in (*said, *reach.ARTICLES)]
    if nouns and not said:
        yield f"go {' '.join(nouns)}"
    for name in said or ("up", "down"):
        way = ways.way_named(turn, name)
        mentioned = values.fold(way.description).replace(".", "-").split("-") if way else ()
        if way and (not nouns or nouns[-1] in (*STAIRS, *mentioned)):
            yield f"go {name}"
    yield f"enter {' '.join(nouns)}" if nouns else "go up"
