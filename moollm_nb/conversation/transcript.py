"""A conversation's messages: the room's chat log, with the whispers that are kept out of it."""

import json
import uuid
import zlib
from collections import defaultdict, deque
from dataclasses import replace
from typing import Any

from moollm_nb.chat import ChatError, ChatLog, Record, writing
from moollm_nb.conversation.folders import ConversationFolder
from moollm_nb.conversation.messages import Message
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import refusing_on

REACH = 500  # How many of the latest messages a turn looks at.
REPLAYED = "[replayed] "  # In the text itself, so that no reader of the log can miss it.


class Transcript:
    """Appends a conversation's messages to its logs, and reads the latest back."""

    def __init__(
        self, log: ChatLog, storage: ConversationFolder, own: deque[str] | None = None
    ) -> None:
        self.log = log
        self.own = deque[str](maxlen=REACH) if own is None else own  # The ids of those we sent.
        self._storage = storage
        self._latest: tuple[object, list[Message]] = (None, [])

    @property
    def whispers(self) -> ChatLog:
        return self._storage.log("whispers")

    def post(self, message: Message) -> Message:
        message = replace(message, id=message.id or uuid.uuid4().hex)
        self.own.append(message.id)
        text = REPLAYED * message.replayed + message.text
        kind = "system" if message.kind == "system" else "msg"
        more = {
            "via": message.via,
            "scene": int(message.kind == "scene"),
            "to": " ".join(message.to),
            "was": message.was,
            "name": message.name,
        }
        with refusing_on(ChatError):
            if message.to:  # Timestamps are too coarse to give it its place.
                self._storage.make()
                more["after"] = "".join(id_of(each) for each in self.log.tail(1))
            fields = writing.compose(text, message.sender, kind, None, message.id, None)
            fields |= {key: each for key, each in more.items() if each}  # type: ignore[misc]
            (self.whispers if message.to else self.log)._append(fields)
        return message

    def latest(self) -> list[Message]:
        """Return the latest messages. They are read again only if a log has changed."""
        stamps = (self.log._stamp(), self.whispers._stamp())
        seen, messages = self._latest
        if stamps != seen:
            messages = self._read()
            self._latest = (stamps, messages)
        return list(messages)

    def _read(self) -> list[Message]:
        with refusing_on(ChatError):
            aloud, whispered = self.log.tail(REACH), self.whispers.tail(REACH)
        following = defaultdict(list)
        for record in whispered:
            following[said_after(record)].append(record)
        records = following.pop("", []) if len(aloud) < REACH else []
        for record in aloud:
            records += [record, *following.pop(id_of(record), [])]
        return [message_of(each) for each in records if each.kind != "meta"]


def message_of(record: Record) -> Message:
    more = _more(record)
    via = values.text(more.get("via"))
    replayed = bool(via) and record.msg.startswith(REPLAYED)
    return Message(
        record.agent,
        record.msg.removeprefix(REPLAYED * replayed),
        tuple(values.text(more.get("to")).split()),
        via,
        replayed,
        "scene" if more.get("scene") else record.kind,
        id_of(record),
        values.text(more.get("was")),
    )


def id_of(record: Record) -> str:
    """Return a record's id or, if another program wrote it with none, its checksum."""
    return record.id or f"{zlib.crc32(record.json.encode(errors='replace')):08x}"


def said_after(whisper: Record) -> str:
    """Return the id of the last thing said aloud before it."""
    return values.text(_more(whisper).get("after"))


def _more(record: Record) -> dict[str, Any]:
    if not any(key in record.json for key in ('"via"', '"to"', '"was"')):
        return {}
    fields: dict[str, Any] = json.loads(record.json, parse_int=float)
    return fields
