"""Questions about every record of a log. Only the fields that they need are decoded."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from operator import attrgetter
from typing import TypeVar

import msgspec

from moollm_nb.chat.records import DEEPEST, Record, record_of
from moollm_nb.chat.times import moment

T = TypeVar("T")

_NEVER = datetime.min.replace(tzinfo=UTC)


class Post(msgspec.Struct, gc=False):
    agent: str = ""
    ts: str = ""


class Words(msgspec.Struct, gc=False):
    msg: str = ""


_decode_post = msgspec.json.Decoder(Post).decode
_decode_words = msgspec.json.Decoder(Words).decode


def count(blocks: Iterable[bytes]) -> int:
    return sum(len(_posts(block)) for block in blocks)


def agents(blocks: Iterable[bytes]) -> set[str]:
    return {post.agent for block in blocks for post in _posts(block)} - {""}


def latest_posts(blocks_backwards: Iterable[bytes], since: float) -> dict[str, str]:
    """Return the latest timestamp of each agent that has posted since then, newest first."""
    latest: dict[str, datetime] = {}
    places: dict[str, tuple[int, int, str]] = {}
    for page, posts in enumerate(map(_posts, blocks_backwards)):
        times = _moments([post.ts for post in posts])
        newest = max(times, default=_NEVER)
        if newest.timestamp() < since:
            continue
        if all(latest.get(agent, _NEVER) >= newest for agent in {post.agent for post in posts}):
            continue  # Everyone here has been heard from since.
        for line, post in reversed(list(enumerate(posts))):
            if times[line] > latest.get(post.agent, _NEVER):
                latest[post.agent], places[post.agent] = times[line], (-page, line, post.ts)
    active = [agent for agent, time in latest.items() if agent and time.timestamp() >= since]
    active.sort(key=lambda agent: (latest[agent], places[agent]), reverse=True)
    return {agent: places[agent][-1] for agent in active}


def lines_saying(phrase: str, lines: Iterable[bytes]) -> list[bytes]:
    """Return the lines whose message, in lower case, holds the phrase."""
    return [
        line
        for line in lines
        for words in _skim([line], _decode_words)
        if phrase in words.msg.lower()
    ]


def _posts(block: bytes) -> list[Post | Record]:
    return _skim(block.removesuffix(b"\n").split(b"\n"), _decode_post)


def _skim(lines: Iterable[bytes], decode: Callable[[bytes], T]) -> list[T | Record]:
    found: list[T | Record] = []
    for line in lines:
        try:
            if len(line) <= DEEPEST or line.count(b"[") + line.count(b"{") <= DEEPEST:
                found.append(decode(line))
                continue
        except (msgspec.DecodeError, ValueError, RecursionError):
            pass
        if record := record_of(line):  # It has the last word on what is a record.
            found.append(record)
    return found


def _moments(stamps: Sequence[str]) -> list[datetime]:
    with suppress(ValueError):
        times = list(map(datetime.fromisoformat, stamps))
        if all(map(attrgetter("tzinfo"), times)):
            return times
    return [moment(ts) or _NEVER for ts in stamps]
