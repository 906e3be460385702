"""Saving a model's exchanges, and serving them again with no key and no network."""

import re
from collections import defaultdict
from copy import copy
from itertools import zip_longest
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from moollm_nb.conversation.requests import Answer, OnText, Request
from moollm_nb.conversation.usage import ModelError, Usage

VERSION = 2  # Raise it whenever the wording or the shape of a prompt changes.
HEADER = b'{"moollm_recording":%d}\n' % VERSION
BY_ORDER = "(by speaker and order, as the prompt differs)"
SUMMARISER = "(summary)"
_HEADER = re.compile(rb'(?:\xef\xbb\xbf)?\{"moollm_recording": ?([0-9]{1,9})[,}]')
_OPENINGS = {  # Version 1 names no speakers, but they show in how each prompt begins.
    r"You are (.+), in a conversation\.": r"\1",
    r"You play the characters of a scene\.": "Simulation",
    r"You turn an author's note": "Narrator",
    r"Summarise this conversation": SUMMARISER,
}


class Take(Struct, frozen=True, omit_defaults=True):
    request: Request
    answer: Answer
    loose: bool = False  # Whether the same play may well give another prompt.


class Recorder:
    """Writes an exchange a line. At the first, an earlier recording becomes FILE.bak."""

    def __init__(self, file: Path) -> None:
        self._file = file.absolute()
        self.overlapped = False  # Once somebody has cut into a turn, prompts depend on timing.
        try:
            earlier = file.read_bytes() if file.exists() else b""
            if earlier and not _HEADER.match(earlier):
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
                out.write(msgspec.json.encode(Take(request, answer, self.overlapped)) + b"\n")
        except OSError as error:
            raise ModelError(f"Cannot record to {self._file.name}: {error.strerror}.") from None


class Replay:
    """Answers a request as it was answered before. One that came twice is answered in order.

    If no prompt matches, a speaker gets their next loose take, which is labelled as that.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        self._takes = _read(file)
        self._by_prompt: dict[bytes, list[int]] = defaultdict(list)
        self._by_role: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._served: set[int] = set()
        for place, take in enumerate(self._takes):
            self._by_prompt[_key(take.request)].append(place)
            if take.loose and take.request.speaker:
                self._by_role[_role(take.request)].append(place)
        self.name = ", ".join(dict.fromkeys(take.answer.model for take in self._takes))

    def fork(self) -> "Replay":
        """Return a replay that goes on from the same point, independently."""
        fork = copy(self)
        fork._served = self._served.copy()
        return fork

    def at_most(self, request: Request) -> Usage:
        return Usage()

    def answer(self, request: Request, on_text: OnText) -> Answer:
        same = self._by_prompt.get(_key(request), [])
        candidates = same or self._by_role.get(_role(request), [])
        if not (places := [each for each in candidates if each not in self._served] or same[-1:]):
            raise ModelError(
                f"This prompt is not in the recording {self._file.name}: "
                f"{self._difference(request)}. Rerun from the start, or set a model."
            )
        self._served.add(places[0])
        answer = self._takes[places[0]].answer
        return structs.replace(
            answer,
            model=answer.model if same else f"{answer.model} {BY_ORDER}",
            usage=structs.replace(answer.usage, cost=0.0, replayed=answer.usage.calls),
        )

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
    if not (header := _HEADER.match(content)):
        raise ModelError(f"{file} is not a recording. Make one with: %world record FILE")
    if (version := int(header[1])) > VERSION:
        raise ModelError(f"{file} was recorded by a later version of moollm_nb. Upgrade to use it.")
    takes = []
    for number, line in enumerate(content.splitlines()[1:], start=2):
        try:
            takes += [msgspec.json.decode(line, type=Take)] if line.strip() else []
        except ValueError as error:
            raise ModelError(f"Line {number} of {file} is damaged: {error}") from None
    if not takes:
        raise ModelError(f"The recording {file} has no exchanges in it.")
    return takes if version == VERSION else [_loosened(each) for each in takes]


def _loosened(take: Take) -> Take:
    """Let a take from an older version be served by its speaker."""
    request = take.request
    for opening, speaker in _OPENINGS.items():
        if request.speaker is None and (found := re.match(opening, request.system)):
            request = structs.replace(request, speaker=found.expand(speaker))
    return Take(request, take.answer, loose=True)


def _in_common(one: str, other: str) -> int:
    """Count the characters that two texts start with alike."""
    differences = (place for place, (a, b) in enumerate(zip_longest(one, other)) if a != b)
    return next(differences, len(one))


def _role(request: Request) -> tuple[str, ...]:
    """Return the speaker and the reply's first key, which tells a scene from a line or a pick."""
    return request.speaker or "", *map(str, (request.schema or {}).get("required", [])[:1])


def _key(request: Request) -> bytes:
    return msgspec.json.encode(structs.replace(request, speaker=None))


def _text(request: Request) -> str:
    return f"{request.system}\n{request.user}"
