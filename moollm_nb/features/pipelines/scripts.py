"""Running a room's script: with no shell, a time limit, and only as it was when it was trusted."""

import hashlib
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from moollm_nb.extend import CommandError
from moollm_nb.storage import encodings, paths
from moollm_nb.storage.disk_files import AsAProgramSeesThem
from moollm_nb.storage.files import Files
from moollm_nb.world import folders

USUAL_SECONDS = 60.0
LONGEST_SECONDS = 3600.0
MOST_OUTPUT = 64 * 2**20
INPUT = "${input}"
# A backslash before a letter, a digit or `..` divides a Windows path. Any other is an escape.
_BACKSLASH = re.compile(r"\\(?:(?=\w|\.\.|[^\0-\x7f])|(.))", re.DOTALL)
_KEPT = "\uffff"  # No character, so it can stand for a backslash while shlex reads the rest.


@dataclass(frozen=True)
class Script:
    room: str
    command: str
    seconds: float = USUAL_SECONDS

    def words(self) -> list[str]:
        """Split the command as a Unix shell would, but keep the path in `tools\\parse.py`."""
        marked = _BACKSLASH.sub(lambda found: found[0] if found[1] else _KEPT, self.command)
        try:
            return [word.replace(_KEPT, "\\") for word in shlex.split(marked)] or ["true"]
        except ValueError as error:
            raise CommandError(f"The script of {self.room} cannot be read: {error}.") from None

    def fingerprint(self, files: Files) -> str:
        """Hash the command, the files that it names, and the code that lies beside them."""
        files = AsAProgramSeesThem(files.root) if files.location(paths.ROOT) else files
        named = [paths.resolve(self.room, word) for word in self.words()]
        if any(
            word.startswith(("../", "..\\")) and not path
            for word, path in zip(self.words(), named, strict=True)
        ):
            raise CommandError(f"The script of {self.room} names a file outside the world.")
        found = {path for path in named if path and files.kind(path) == "file"}
        for folder in {self.room, *map(paths.parent, found)}:
            found.update(_code_in(files, folder, set()))
        digest = hashlib.sha256(repr((self.room, self.command)).encode())
        for path in sorted(found):
            digest.update(ascii(path).encode() + hashlib.sha256(files.read(path) or b"").digest())
        return digest.hexdigest()

    def run(self, files: Files, inputs: Sequence[str]) -> bytes:
        """Run it, and return what it prints. Inputs are absolute, so none looks like an option."""
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    self._arguments(files, inputs),
                    cwd=on_disk(files, self.room),
                    env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=errors,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise CommandError(
                    f"{self.command} cannot be started: {getattr(error, 'strerror', error)}."
                ) from None
            if status := self._wait(process, (output, errors)):
                errors.seek(max(0, errors.tell() - 2000))
                said = encodings.decode(errors.read()).strip()
                said = said.replace(files.root + os.sep, "").replace(files.root + "/", "")
                last = said.rpartition("\n")[2]
                raise CommandError(f"{self.command} exited with status {status}. {last}")
            output.seek(0)
            return output.read()

    def _arguments(self, files: Files, inputs: Sequence[str]) -> list[str]:
        program, *rest = (self._with_slashes(files, word) for word in self.words())
        if not any(INPUT in word for word in rest):
            rest.append(INPUT)
        rest = [
            word.replace(INPUT, each)
            for word in rest
            for each in (inputs if INPUT in word else [""])
        ]
        own = paths.resolve(self.room, program)
        if own and files.kind(own) == "file":
            runner = {".py": [sys.executable], ".sh": ["sh"]}.get(paths.suffix(own), [])
            return [*runner, on_disk(files, own), *rest]
        return [sys.executable if program in ("python", "python3") else program, *rest]

    def _with_slashes(self, files: Files, word: str) -> str:
        """Write a Windows path to one of the world's files so that every system finds it."""
        path = paths.resolve(self.room, word) if "\\" in word else None
        return word.replace("\\", "/") if path and files.kind(path) else word

    def _wait(self, process: subprocess.Popen[bytes], streams: Sequence[IO[bytes]]) -> int:
        deadline = time.monotonic() + self.seconds
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                if any(os.fstat(each.fileno()).st_size > MOST_OUTPUT for each in streams):
                    raise CommandError(f"{self.command} printed over {MOST_OUTPUT >> 20} MB.")
                if process.returncode is not None:
                    return process.returncode
                if time.monotonic() > deadline:
                    raise CommandError(f"{self.command} ran past its limit of {self.seconds:g} s.")
        finally:
            if process.returncode is None:
                _kill_with_its_children(process)
                process.wait()


def _kill_with_its_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        with suppress(OSError):
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)


def on_disk(files: Files, path: str) -> str:
    """Return where a script would find one of the world's files."""
    if location := files.location(path):
        return location
    raise CommandError(
        "A script needs files on disk, and a fork has none. First: fork.save(FOLDER)"
    )


def _code_in(files: Files, folder: str, seen: set[str]) -> Iterator[str]:
    """Yield the code that a script could import, through links too. The queues are not searched."""
    if (real := os.path.realpath(files.location(folder) or folder)) in seen:
        return
    seen.add(real)
    for name, kind in files.listing(folder).items():
        path = paths.child(folder, name)
        if kind == "file" and paths.is_code(name):
            yield path
        elif kind == "folder" and not (name[0] == "." or folders.is_system(name)):
            yield from _code_in(files, path, seen)
