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
A bare word that names an exit walks it, and a thing can [advertise verbs](actions.md) of its own.

◆ marks what a character could do. A world's `do:` lists and a model get only those.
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


def page():
    magics = [(code(f"%{name}"), summary(magic)) for name, magic in MAGICS.items()]
    worlds = [(code(f"%world {each.usage}"), summary(each.action)) for each in SUBCOMMANDS.values()]
    topics = [
        table(topic, "Command", map(row, found)) for topic, found in by_topic(VOCABULARY).items()
    ]
    return "\n".join(
        [OPENING, table("Magics", "Magic", magics), table("Worlds", "Magic", worlds), *topics]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
