"""Saving a model's exchanges, and serving them again with no key and no network."""

from collections import Counter, defaultdict
from copy import copy
from itertools import zip_longest
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from moollm_nb.conversation.requests import Answer, OnText, Request
from moollm_nb.conversation.usage import ModelError, Usage

HEADER = b'{"moollm_recording":1}\n'


class Take(Struct, frozen=True):
    request: Request
    answer: Answer


class Recorder:
    """Writes an exchange a line. At the first, an earlier recording becomes FILE.bak."""

    def __init__(self, file: Path) -> None:
        self._file = file.absolute()
        try:
            earlier = file.read_bytes() if file.exists() else b""
            if earlier and not _is_recording(earlier):
                raise ModelError(
                    f"{file} is not a recording, so it is left alone. Name a new file."
                )
            self._holds_an_earlier = len(earlier.splitlines()) > 1
            if not self._holds_an_earlier:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(HEADER)
        except OSError as error:
            raise ModelError(f"Cannot record to {file}: {error.strerror}.") from None

    def add(self, request: Request, answer: Answer) -> None:
        try:
            if self._holds_an_earlier:
                self._file.replace(self._file.with_name(f"{self._file.name}.bak"))
                self._file.write_bytes(HEADER)
                self._holds_an_earlier = False
            with self._file.open("ab") as out:
                out.write(msgspec.json.encode(Take(request, answer)) + b"\n")
        except OSError as error:
            raise ModelError(f"Cannot record to {self._file.name}: {error.strerror}.") from None


class Replay:
    """Answers a request as it was answered before. One that came twice is answered in order."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._takes = _read(file)
        self._answers: dict[bytes, list[Answer]] = defaultdict(list)
        self._served: Counter[bytes] = Counter()
        for take in self._takes:
            self._answers[_key(take.request)].append(take.answer)
        self.name = ", ".join(dict.fromkeys(take.answer.model for take in self._takes))

    def fork(self) -> "Replay":
        """Return a replay that goes on from the same point, independently."""
        fork = copy(self)
        fork._served = self._served.copy()
        return fork

    def at_most(self, request: Request) -> Usage:
        return Usage()

    def answer(self, request: Request, on_text: OnText) -> Answer:
        key = _key(request)
        if not (answers := self._answers.get(key)):
            raise ModelError(
                f"This prompt is not in the recording {self._file.name}: "
                f"{self._difference(request)}. Rerun from the start, or set a model."
            )
        answer = answers[min(self._served[key], len(answers) - 1)]
        self._served[key] += 1
        return structs.replace(answer, usage=structs.replace(answer.usage, cost=0.0, replayed=1))

    def _difference(self, request: Request) -> str:
        asked = _text(request)
        recorded = (_text(take.request) for take in self._takes)
        nearest = max(recorded, key=lambda each: _in_common(each, asked))
        for mine, theirs in zip_longest(asked.split("\n"), nearest.split("\n"), fillvalue=""):
            if mine != theirs:
                start = max(_in_common(mine, theirs) - 30, 0)
                return f'it has "{mine[start:][:70]}" where the nearest has "{theirs[start:][:70]}"'
        return "it asks for a reply of another shape"


def _read(file: Path) -> list[Take]:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise ModelError(f"Cannot read the recording {file}: {error.strerror}.") from None
    if not _is_recording(content):
        raise ModelError(f"{file} is not a recording. Make one with: %world record FILE")
    takes = []
    for number, line in enumerate(content.splitlines()[1:], start=2):
        try:
            takes += [msgspec.json.decode(line, type=Take)] if line.strip() else []
        except ValueError as error:
            raise ModelError(f"Line {number} of {file} is damaged: {error}") from None
    if not takes:
        raise ModelError(f"The recording {file} has no exchanges in it.")
    return takes


def _in_common(one: str, other: str) -> int:
    """Count the characters that two texts start with alike."""
    differences = (place for place, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    return next(differences, len(one))


def _is_recording(content: bytes) -> bool:
    return content.startswith(HEADER.rstrip())


def _key(request: Request) -> bytes:
    return msgspec.json.encode(request)


def _text(request: Request) -> str:
    return f"{request.system}\n{request.user}"
