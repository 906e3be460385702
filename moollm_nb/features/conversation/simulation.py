"""Speed of light: everybody in the room, for several steps, in one call to a model."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from moollm_nb.conversation import Conversation, prompts, schemas
from moollm_nb.conversation.agents import Agent, named
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import malformed, object_in, one_of, shape
from moollm_nb.conversation.proposals import Attempt, Proposal
from moollm_nb.conversation.requests import Answer, OnText, Request
from moollm_nb.conversation.usage import Usage
from moollm_nb.extend import CommandError
from moollm_nb.features.conversation.voices import venue_of
from moollm_nb.world.dialects import values

MOST_STEPS = 20
NOBODY, NOTHING = "nobody", "nothing"
TEXT = {"type": "string"}
A_LINE = (
    '"responds_to" (whom they answer, or "nobody"), "says" (one short new sentence, in their own '
    'voice) and, if they have commands, "does" (one of those, or usually "nothing")'
)
_BEING_SAID = re.compile(
    r'"([\w.-]+)"\s*:\s*\{[^{}]*?"says"\s*:\s*"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)'
)


@dataclass(frozen=True)
class Line:
    step: int
    speaker: Agent
    says: str
    responds_to: str = ""  # A name.
    does: str = ""


@dataclass(frozen=True)
class Scene:
    """What was played, by which model, and what it took."""

    lines: tuple[Line, ...]
    synthesis: str
    model: str
    usage: Usage
    deeds: tuple[Attempt, ...] = ()


class Simulation:
    """Has a model play a scene from what the whole cast knows, so from nothing private."""

    def __init__(self, conversation: Conversation, steps: int, topic: str) -> None:
        room, venue = conversation.meeting, venue_of(conversation)
        room.model.require("A simulation")
        room.check_in_session()
        if steps > MOST_STEPS:
            raise CommandError(f"A scene may have at most {MOST_STEPS} steps.")
        self.room, self.steps, self.topic = room, steps, topic
        self.cast = [each for each in room.agents if not each.human] + venue.cards_in_play()
        if not self.cast:
            raise CommandError("There is no character here to simulate, and no card in play.")
        self.everyone = [*self.cast, *conversation.humans]
        self.commands = {each.id: venue.commands_for(each) for each in self.cast}
        self.director = room.roster.add_worker(Agent("Simulation"))

    def at_once(self, on_text: OnText = lambda text: None) -> Scene:
        steps = {f"step_{number}": {"$ref": "#/$defs/step"} for number in self._numbers()}
        step = shape(**{each.id: self._shape_of_line(each) for each in self.cast})
        schema = {**shape(**steps, synthesis=TEXT), "$defs": {"step": step}}
        task = (
            f"Play {self.steps} steps of their talk. Reply in compact JSON, with the keys "
            f'{", ".join(steps)} and "synthesis". In each step every one of '
            f"{', '.join(each.id for each in self.cast)} has {A_LINE}. "
            'The "synthesis" says in one sentence what emerged.'
        )
        request = self._request(self.cast, [], task, schema, self.steps * len(self.cast) + 1)
        answer = self.room.consult(self.director, request, on_text)
        reply = object_in(answer)
        lines = [
            self._line(answer, number, each, values.dig(reply, f"step_{number}", each.id))
            for number in self._numbers()
            for each in self.cast
        ]
        if not isinstance(synthesis := reply.get("synthesis"), str):
            raise malformed(answer, "it has no synthesis")
        return Scene(tuple(lines), synthesis.strip(), answer.model, answer.usage)

    def by_pigeon(self) -> Scene:
        """Play the scene at one call for each speaker in each step."""
        lines: list[Line] = []
        # Of a replay's labels, the longest is kept: it tells if any line was served by order.
        usage, model = Usage(), ""
        for number in self._numbers():
            for each in self.cast:
                task = f"Play the next line of {each.name}. Reply in compact JSON, with {A_LINE}."
                request = self._request([each], lines, task, self._shape_of_line(each), 1)
                answer = self.room.consult(self.director, request)
                lines.append(self._line(answer, number, each, object_in(answer)))
                usage, model = usage + answer.usage, max(model, answer.model, key=len)
        return Scene(tuple(lines), "", model, usage)

    def show(self, reply: str) -> None:
        """Let a chat view see the line that the model has reached."""
        for speaker, says in _BEING_SAID.findall(reply[-2000:])[-1:]:
            words = json.loads(f'"{says}"', strict=False)  # It may end in half of an emoji.
            self.room.subscribers.show_typing(speaker, words.encode(errors="ignore").decode())

    def _numbers(self) -> range:
        return range(1, self.steps + 1)

    def _request(
        self,
        played: Sequence[Agent],
        so_far: Sequence[Line],
        task: str,
        schema: dict[str, Any],
        lines: int,
    ) -> Request:
        room = self.room
        public = [each for each in room.setup.artifacts.values() if not each.audience]
        lasting = prompts.sections(
            "You play the characters of a scene. Each is described by a file.",
            room.venue.scenery(),
            prompts.company(self.everyone),
            *prompts.documents(each for each in public if not each.transient),
            *(f"## {each.id}\n{each.description}" for each in played),
        )
        aloud = [each for each in room.transcript if not each.to]
        recent = prompts.fitting(aloud, room.settings.history_tokens)
        recent += [Message(each.speaker.id, each.says) for each in so_far]
        able = (each for each in played if self.commands[each.id])
        passing = prompts.sections(
            prompts.script(self.everyone, recent),
            *prompts.circumstances(room),
            *prompts.documents(each for each in public if each.transient),
            "\n".join(map(self._commands_of, able)),
            task,
            self.topic and f"The topic: {self.topic}",
            "Write full sentences that show each one's own nature. Every line is different.",
        )
        return Request(lasting, passing, schema, lines)

    def _commands_of(self, agent: Agent) -> str:
        return f"Commands of {agent.id}: {schemas.spelling('; '.join(self.commands[agent.id]))}"

    def _shape_of_line(self, speaker: Agent) -> dict[str, Any]:
        others = [each.id for each in self.everyone if each.id != speaker.id]
        commands = self.commands[speaker.id]
        attempt = {"does": one_of([NOTHING, *commands])} if commands else {}
        return shape(responds_to=one_of([NOBODY, *others]), says=TEXT, **attempt)

    def _line(self, answer: Answer, step: int, speaker: Agent, written: object) -> Line:
        fields = values.mapping(written)
        if not isinstance(says := fields.get("says"), str):
            raise malformed(answer, f"{speaker.id} has no line in step {step}")
        other = named(self.everyone, values.text(fields.get("responds_to")))
        does = schemas.meant(values.line(fields.get("does")), self.commands[speaker.id])
        does = "" if does.lower().rstrip(".") == NOTHING else does
        says = says.strip().removeprefix(f"{speaker.id}:").removeprefix(f"{speaker.name}:")
        return Line(step, speaker, says.strip(), other.name if other else "", does)


def simulate(conversation: Conversation, steps: int, topic: str = "") -> Scene:
    """Play a scene. Its lines go in the chat log, and its deeds are one step of the world."""
    room, simulation = conversation.meeting, Simulation(conversation, steps, topic)
    with conversation.turns.held(Exchange()):
        with room.subscribers.speaking("Everybody"):
            scene = simulation.at_once(simulation.show)
        replayed = bool(scene.usage.replayed)
        for line in scene.lines:
            if line.says:
                room.post(Message(line.speaker.id, line.says, (), scene.model, replayed, "scene"))
        if scene.synthesis:
            room.post(Message("synthesis", scene.synthesis, (), scene.model, replayed, "scene"))
        proposals = [Proposal(line.speaker, line.does) for line in scene.lines if line.does]
        return replace(scene, deeds=tuple(room.venue.carry_out(proposals) if proposals else ()))


def compare(room: Conversation, steps: int, topic: str = "") -> tuple[Scene, Scene]:
    """Play one scene both ways, as rehearsals: nothing is logged, and nothing is done."""
    simulation = Simulation(room, steps, topic)
    return simulation.at_once(), simulation.by_pigeon()
