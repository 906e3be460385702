"""The lines by which a shell joins a chat log: a POSIX shell, or on Windows PowerShell."""

import os
import re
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
    if sys.platform == "win32":
        return _for_powershell(log, agent)
    return _lines(log, agent, _exported(log.path.parent), _installed)


def _for_powershell(log: ChatLog, agent: str) -> dict[str, str]:
    """Return the same lines in PowerShell's syntax."""

    def quoted(text: object) -> str:  # It takes curly quotes for straight ones.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", str(text)) + "'"

    python = f"& {quoted(sys.executable)} -P -m moollm_nb.chat."
    where = f"$env:SIMPLE_AGENT_ROOM_DIR = {quoted(log.path.parent)}; "
    return _lines(log, agent, where, lambda program: python + program)


def for_a_saved_notebook(log: ChatLog, agent: str) -> Block:
    """Return the lines with no absolute path in them, and say where they work."""
    if background.IN_A_BROWSER:
        return Text("A browser has no shell, so no other program can join this chat.", "aside")
    folder, here = log.path.parent, Path.cwd()
    live = "The live view has lines that work in any shell."
    if folder == Path(usual_folder()):
        lines = _lines(log, agent, "", "simple-room-{}".format)
    elif folder.is_relative_to(here) and here != here.parent:
        lines = _lines(log, agent, _exported(folder.relative_to(here)), "simple-room-{}".format)
    else:
        return Folded("Join from a shell", (Text(live, "aside"),))
    where = "These work in this notebook's folder, with its Python environment active."
    code = Code("\n".join(lines.values()))
    return Folded("Join from a shell", (code, Text(f"{where} {live}", "aside")))


def _lines(log: ChatLog, agent: str, where: str, program: Callable[[str], str]) -> dict[str, str]:
    room = f"-- {log.room}" if log.room.startswith("-") else log.room
    who = f"--agent={agent}" if agent.startswith("-") else f"-a {agent}"
    return {
        "listen": f"{where}{program('monitor')} -b 20 {room}",
        "speak": f"{where}{program('send')} {who} {room} hello",
    }


def _exported(folder: Path) -> str:
    return f"SIMPLE_AGENT_ROOM_DIR={_quoted(folder.as_posix())} "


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
