"""Illustration: the room's floor plan, or an image model that the user has described."""

import base64
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.requests import Answer, OnText, Request
from moollm_nb.conversation.services import Service
from moollm_nb.conversation.state import Settings
from moollm_nb.conversation.usage import ModelError, Usage
from moollm_nb.conversation.utterances import Utterance
from moollm_nb.world.errors import CommandError, offer

FLOOR_PLAN = "floor plan"
MEDIA = {"svg": "image/svg+xml", "png": "image/png", "jpg": "image/jpeg", "webp": "image/webp"}
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"RIFF": "webp"}


@dataclass(frozen=True)
class Picture:
    by: str
    subject: str
    source: str  # The floor plan, or a model's name.
    file: str  # In the conversation's folder.
    content: bytes

    @property
    def media_type(self) -> str:
        return MEDIA[self.file.rpartition(".")[2]]


class ImageModel(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of image_models.json."""

    model: str
    base_url: str | None = None
    key_variable: str = ""
    price: Annotated[float, Meta(ge=0)] = 0.0  # Dollars a picture.
    timeout: Annotated[float, Meta(gt=0)] = 180.0
    options: dict[str, Any] = {}


class Artist:
    """An image model as a source of answers, which are pictures in base64."""

    def __init__(self, entry: ImageModel, chat: Service | None) -> None:
        self.name, self._entry = entry.model, entry
        self._service = Service.for_pictures(
            entry.base_url, entry.timeout, entry.key_variable, chat
        )

    def at_most(self, request: Request) -> Usage:
        return Usage(1, cost=self._entry.price)

    def answer(self, request: Request, on_text: OnText) -> Answer:
        began = time.perf_counter()
        try:
            reply = self._service.send(
                lambda seconds: self._service.client.images.generate(
                    model=self.name,
                    prompt=request.user,
                    extra_body=self._entry.options,
                    timeout=seconds,
                )
            )
            encoded = "".join(each.b64_json or "" for each in (reply.data or [])[:1])
        except Exception as error:
            raise ModelError(self._service.explain(error)) from None
        used = Usage(1, cost=self._entry.price, seconds=round(time.perf_counter() - began, 3))
        return Answer(self.name, encoded, used)


def wanted(settings: Settings, utterance: Utterance) -> str:
    """Return what an agent's turn should be illustrated with, if anything."""
    asked = next((each.text for each in utterance.orders if each.verb == "PICTURE"), "")
    return {"never": "", "on_request": asked, "always": asked or utterance.words}[
        settings.illustrate
    ]


def can_draw(room: Meeting) -> bool:
    return bool(room.venue.draw or image_model_of(room.settings))


def image_model_of(settings: Settings) -> str:
    return settings.image_model or os.environ.get("MOOLLM_IMAGE_MODEL", "")


def illustrate(room: Meeting, agent: Agent, subject: str) -> Picture:
    """Draw, save and announce a picture: one for an agent, until something more is said."""
    history = room.transcript
    turn = next((each.id for each in reversed(history) if each.kind != "system"), "")
    last_turn, last_file = room.state.pictures.get(agent.id, (None, ""))
    if last_turn == turn:
        raise CommandError(f"{agent.name} has had a picture this turn already: {last_file}.")
    source, suffix, content = _draw(room, subject)
    with room.changing_state() as state:
        earlier = [each for each in room.venue.storage.names() if each.startswith("picture-")]
        file = f"picture-{len(earlier) + 1:03}.{suffix}"
        while file in earlier:
            file = file.replace(".", "a.")
        room.venue.storage.write(file, content)
        state.pictures[agent.id] = (turn, file)
    room.post(Message(agent.id, f"drew {file} ({source}): {subject}", kind="system"))
    return Picture(agent.name, subject, source, file, content)


def _draw(room: Meeting, subject: str) -> tuple[str, str, bytes]:
    if not (name := image_model_of(room.settings)):
        if not room.venue.draw:
            raise CommandError(
                "With no floor plan to draw, a picture needs the image_model setting."
            )
        return FLOOR_PLAN, "svg", room.venue.draw().encode()
    illustrator = room.roster.add_worker(Agent("Illustrator"))
    answer = room.consult(
        illustrator,
        Request("", subject, speaker=""),
        through=lambda: Artist(_entry(name), room.model.service),
    )
    try:
        content = base64.b64decode(answer.text)
    except ValueError:
        content = b""
    for signature, suffix in _SIGNATURES.items():
        if content.startswith(signature):
            return "replayed from " * answer.replayed + answer.model, suffix, content
    raise ModelError(f"{answer.model} sent no PNG, JPEG or WebP picture as b64_json.")


def _entry(name: str) -> ImageModel:
    """Read an image model's entry. The working folder may be a stranger's, so is not searched."""
    usual = Path("~/.config/moollm-nb/image_models.json")
    file = Path(os.environ.get("MOOLLM_IMAGE_MODELS") or usual)
    try:
        entries = msgspec.json.decode(file.expanduser().read_bytes(), type=dict[str, ImageModel])
    except (OSError, ValueError) as error:
        raise CommandError(f"Cannot read {file}: {getattr(error, 'strerror', error)}.") from None
    if name not in entries:
        raise CommandError(f'{file} has no "{name}".{offer("It has", entries)}')
    return entries[name]
