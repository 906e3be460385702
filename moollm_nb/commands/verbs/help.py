"""Help: what can be typed."""

from itertools import groupby

from moollm_nb.commands.reply import Block, Code, Item, Listing, Reply, Table, Text
from moollm_nb.commands.rewording import SYNONYMS
from moollm_nb.commands.vocabulary import Command, Vocabulary, command
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import NoMatch, did_you_mean

FIRST_TOPICS = ("Looking", "Moving", "Frames", "Carrying", "Containers")
TYPING = (
    ("it, them, him, her, me", "What you named last, or yourself: drop it"),
    ("all, and", "Several things: get lamp and key, take all except the key"),
    ("then, or a full stop", "Several commands, which one UNDO takes back: get lamp. north"),
    ("again, g", "The last command once more"),
    ("a word or two", 'The answer to "Which gem?": red'),
    ("# and a space", "A comment, to the end of the line"),
)
_TYPING_WORDS = ("typing", "it", "them", "him", "her", "me", "all", "and", "then", "again", "g")


@command("help [VERB]", reads=True)
def help_(turn: Turn, verb: str | None) -> Reply:
    """List the commands, or explain one command or one topic."""
    vocabulary = turn.state(Vocabulary).without(lambda each: not each.is_allowed(turn))
    if verb is None:
        topics = (
            Listing(topic, _verbs(vocabulary, found))
            for topic, found in by_topic(vocabulary).items()
        )
        more = "Type help and a verb or a topic for more. Tab completes. See also: help typing"
        return Reply(*topics, Text(more, "aside"))
    word = verb.lower().split()[0] if verb.split() else ""
    found = [each for each in vocabulary.commands if word in each.verbs]
    found = found or [each for each in vocabulary.commands if each.topic.lower() == verb.lower()]
    meant = [each.split()[0] for each in SYNONYMS.get(verb.lower(), ())]
    found = found or [each for each in vocabulary.commands if set(meant) & set(each.verbs)]
    if not found and word in _TYPING_WORDS:
        return Reply(Table(("Type", "For"), TYPING))
    if not found:
        raise NoMatch(f'There is no command "{verb}".{did_you_mean(verb, vocabulary.forms)}')
    return Reply(*(block for each in found for block in _explained(vocabulary, each)))


def by_topic(vocabulary: Vocabulary) -> dict[str, list[Command]]:
    def place(each: Command) -> tuple[int, str]:
        return (*FIRST_TOPICS, each.topic).index(each.topic), each.topic

    ordered = sorted(vocabulary.commands, key=place)
    return {topic: list(found) for topic, found in groupby(ordered, lambda each: each.topic)}


def _verbs(vocabulary: Vocabulary, found: list[Command]) -> tuple[Item, ...]:
    names = (vocabulary.usage(each.patterns[0], each.verbs[0]) for each in found)
    return tuple(Item(name) for name in dict.fromkeys(names))


def _explained(vocabulary: Vocabulary, each: Command) -> tuple[Block, ...]:
    return Code("\n".join(map(vocabulary.usage, each.patterns))), *[Text(each.help)] * bool(
        each.help
    )
