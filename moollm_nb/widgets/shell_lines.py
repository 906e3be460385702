"""The lines by which a POSIX shell joins a chat log."""

import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from moollm_nb.chat import ChatLog
from moollm_nb.chat.files import usual_folder
from moollm_nb.chat.records import printable
from moollm_nb.commands import background
from moollm_nb.commands.reply import Block, Code, Folded, Text


def for_any_shell(log: ChatLog, agent: str) -> dict[str, str]:
    """Return the lines to `listen` and to `speak`, which work in any folder and with any PATH."""
    if background.IN_A_BROWSER:
        return {}
    return _lines(log, agent, log.path.parent, _installed)


def for_a_saved_notebook(log: ChatLog, agent: str) -> Block:
    """Return the lines with no absolute path in them, and say where they work."""
    if background.IN_A_BROWSER:
        return Text("A browser has no shell, so no other program can join this chat.", "aside")
    folder, here = log.path.parent, Path.cwd()
    live = "The live view has lines that work in any shell."
    if folder == Path(usual_folder()):
        lines = _lines(log, agent, None, "simple-room-{}".format)
    elif folder.is_relative_to(here) and here != here.parent:
        lines = _lines(log, agent, folder.relative_to(here), "simple-room-{}".format)
    else:
        return Folded("Join from a shell", (Text(live, "aside"),))
    where = "These work in this notebook's folder, with its Python environment active."
    code = Code("\n".join(lines.values()))
    return Folded("Join from a shell", (code, Text(f"{where} {live}", "aside")))


def _lines(
    log: ChatLog, agent: str, folder: Path | None, program: Callable[[str], str]
) -> dict[str, str]:
    where = f"SIMPLE_AGENT_ROOM_DIR={_quoted(str(folder))} " if folder else ""
    room = f"-- {log.room}" if log.room.startswith("-") else log.room
    who = f"--agent={agent}" if agent.startswith("-") else f"-a {agent}"
    return {
        "listen": f"{where}{program('monitor')} -b 20 {room}",
        "speak": f"{where}{program('send')} {who} {room} hello",
    }


def _installed(program: str) -> str:
    """Return the words that start one of this environment's programs."""
    script = shutil.which(f"simple-room-{program}", path=sysconfig.get_path("scripts"))
    # -P keeps a json.py in the shell's folder from standing in for Python's own.
    return (
        _quoted(script) if script else f"{_quoted(sys.executable)} -P -m moollm_nb.chat.{program}"
    )


def _quoted(path: str) -> str:
    """Quote a path. What cannot be shown or pasted, such as a tab, is spelled out for printf."""
    if printable(path) == path and "\t" not in path:
        return shlex.quote(path)
    octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
    return f"\"$(printf '{octal}')\""
