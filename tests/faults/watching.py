"""Visiting a world while watching what it gets read, written and run outside itself."""

import os
import sys
from contextlib import suppress

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.features.map import graphviz_engine
from tests.worlds import files_of

SECRET = "swordfish"
STARTING = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn")


class Watch:
    """Notes each file that is opened in a folder, and each program but Graphviz that is run.

    An audit hook cannot be removed, so make one only in a process of its own.
    """

    def __init__(self, folder):
        self.seen, self.on, self._folder = [], False, os.path.realpath(folder) + os.sep
        sys.addaudithook(self._hear)

    def _hear(self, event, arguments):
        if not self.on:
            return
        if event in ("open", "os.scandir", "os.listdir") and not isinstance(arguments[0], int):
            folder, name = os.path.split(os.fsdecode(arguments[0] or "."))
            follows = event != "open" or not arguments[2] & (os.O_NOFOLLOW | os.O_EXCL)
            with suppress(ValueError):
                path = os.path.join(os.path.realpath(folder), name)
                if ((os.path.realpath(path) if follows else path) + os.sep).startswith(
                    self._folder
                ):
                    self.seen.append(path)
        elif event in STARTING and arguments[1:2] not in [
            (dot,) for dot in graphviz_engine._programs()
        ]:
            self.seen.append(arguments[:2])


def lines_of(script):
    return [line.strip() for line in script.replace("\n", ";").split(";")]


def all_that_is_shown(me, script):
    shown = []
    for line in lines_of(script):
        try:
            result = me.do(line)
            shown += [result.text, result._repr_html_()]
        except CommandError as refusal:
            shown.append(str(refusal))
    return "\n".join(shown)


def visit(root, outside, watch, script, opener=moollm_nb.open_world):
    """Try a world. Whatever it does, it must not have read or changed what is outside."""
    before, shown, watch.on = files_of(outside, ours=True), "", True
    with suppress(CommandError), opener(root) as me:
        if "study" in me.world.rooms:
            me.stage("study")(lambda number: number)
        shown = all_that_is_shown(me, script)
    watch.on = False
    assert watch.seen == [], root
    assert files_of(outside, ours=True) == before, root
    assert SECRET not in shown
    return shown
