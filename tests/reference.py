"""docs/commands.md, from the registries. `python -m tests.reference` writes it."""

import inspect
from pathlib import Path

from moollm_nb.commands.verbs.help import by_topic
from moollm_nb.magics.vocabulary import MAGICS
from moollm_nb.magics.worlds import SUBCOMMANDS
from tests.vocabulary import VOCABULARY

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
OPENING = """\
# Commands

<!-- Made from the docstrings. To change it, change them and run: make reference -->

Give a command as `%room get lamp`, as a line of a `%%room` cell, in the console, or as
`me.do("get lamp")`. Words are in any letter case, `[brackets]` are optional, and `a|b` is either.
A word in capitals stands for something that you supply. "Alone" means with nothing after the verb.
An exit's name by itself walks through it, and a thing can have [actions](actions.md) of its own.
If you have never played, begin with [Playing](playing.md).

◆ marks what a character in the story could do. Only those commands can be given by a world's
[`do:` lists](actions.md#things-that-work), or by a language model that plays a character.
"""


def code(text):
    return "`" + text.replace("|", "\\|") + "`"


def summary(function):
    return " ".join(inspect.getdoc(function).split("\n\n")[0].split())


def table(title, heading, rows):
    lines = [f"| {name} | {about.replace('|', chr(92) + '|')} |" for name, about in rows]
    return "\n".join([f"## {title}", "", f"| {heading} | What it does |", "|---|---|", *lines, ""])


def row(command):
    usages = "<br>".join(map(code, dict.fromkeys(map(VOCABULARY.usage, command.patterns))))
    return usages, "◆ " * command.character + " ".join(command.help.split())


def as_typed(magic):
    return f"%%{magic}" if magic == "world_file" else f"%{magic}"


def page():
    magics = [(code(as_typed(name)), summary(magic)) for name, magic in MAGICS.items()]
    worlds = [(code(f"%world {each.usage}"), summary(each.action)) for each in SUBCOMMANDS.values()]
    topics = [
        table(topic, "Command", map(row, found)) for topic, found in by_topic(VOCABULARY).items()
    ]
    return "\n".join(
        [OPENING, table("Magics", "Magic", magics), table("Worlds", "Magic", worlds), *topics]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
