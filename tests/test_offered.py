"""All that a program or a notebook may rely on. It has to keep working in every later version.

So lines may be added to tests/stored/offered.txt, and a signature may gain an optional argument,
but nothing may go.
"""

import argparse
import inspect
import re
from importlib import import_module

import moollm_nb
from moollm_nb.magics.vocabulary import MAGICS
from moollm_nb.magics.worlds import SUBCOMMANDS
from moollm_nb.widgets.notebook_lines import LIVE_VIEWS
from tests.vocabulary import VOCABULARY

PACKAGES = ["moollm_nb", "moollm_nb.chat", "moollm_nb.conversation", "moollm_nb.extend"]
PACKAGES += ["moollm_nb.gym"]
# Of other classes, only the members that the manual lists are offered.
WHOLE_CLASSES = ["Player", "Result", "Experiment", "ChatLog", "Listener", "SavedState", "WorldEnv"]
PROGRAMS = {
    "moollm-nb": "moollm_nb.cli",
    **{f"simple-room-{name}": f"moollm_nb.chat.{name}" for name in ("send", "monitor", "scan")},
}


def signature(thing):
    if not inspect.isfunction(thing):
        return ""
    given = [each for each in inspect.signature(thing).parameters.values() if each.name != "self"]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in given]))


def python_names():
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            thing = getattr(package, name)
            yield f"{package.__name__}.{name}{signature(thing)}"
            for member, value in vars(thing).items() if name in WHOLE_CLASSES else ():
                if not member.startswith("_"):
                    yield f"{name}.{member}{signature(value)}"


def flags(name, parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from flags(f"{name} {word}", inner)
        elif action.dest != "help":
            words = action.option_strings or action.choices or [action.dest.upper()]
            yield f"{name} {'|'.join(words)}"


def offered():
    yield from python_names()
    yield from (f"%{name}" for name in MAGICS)
    yield from (f"%world {each.usage}" for each in SUBCOMMANDS.values())
    yield from (f"%room {name}" for name in (*LIVE_VIEWS, "lab"))
    yield from (f"> {pattern}" for each in VOCABULARY.commands for pattern in each.patterns)
    for name, module in PROGRAMS.items():
        yield from flags(name, import_module(module)._parser())


def test_what_is_offered_is_what_was_promised(checkout):
    promised = (checkout / "tests/stored/offered.txt").read_text().splitlines()
    assert sorted(set(offered())) == promised


def test_what_a_player_hands_out_has_its_members(tour):
    (tour.world.root / "jetty/broken.yml").write_text("a: [")
    members = {
        "root name rooms lint": tour.world,
        "path name description exits things characters children data": tour.here,
        "name target locked": tour.here.exits["north"],
        "id name description tags data": tour.here.things[0],
        "type severity path line message suggestion": tour.world.lint()[0],
    }
    missing = [n for names, each in members.items() for n in names.split() if not hasattr(each, n)]
    assert missing == []


def test_a_conversation_has_the_members_that_the_manual_lists(checkout):
    page = (checkout / "docs/conversations.md").read_text(encoding="utf-8")
    table = page.partition("| For | Members |")[2].partition("\n\n")[0]
    names = re.findall(r"`(\w+)", table)
    with moollm_nb.play("salon") as me:
        assert len(names) > 30
        assert [name for name in names if not hasattr(me.conversation, name)] == []
