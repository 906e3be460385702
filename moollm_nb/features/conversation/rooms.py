"""A world's room as the venue of a conversation, among the characters who are there."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from moollm_nb.chat.names import agent_id, log_name
from moollm_nb.commands.session import Session
from moollm_nb.conversation.agents import LONGEST_NAME, Agent, Function
from moollm_nb.conversation.dialect import world_settings
from moollm_nb.conversation.folders import ConversationFolder, MemoryFolder
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.prompts import sections
from moollm_nb.conversation.proposals import Attempt, Proposal
from moollm_nb.conversation.state import Setup
from moollm_nb.conversation.transcript import REPLAYED, Transcript
from moollm_nb.conversation.venue import Venue
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.conversation import acting, dialect
from moollm_nb.features.conversation.setups import Entry, SetupRecords
from moollm_nb.rules import cards, context, hooks, speech
from moollm_nb.rules.rights import Rights
from moollm_nb.storage import paths
from moollm_nb.storage.encodings import decode
from moollm_nb.storage.memory_store import MemoryStore
from moollm_nb.storage.yaml.emit import to_yaml
from moollm_nb.world import opening
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import retorts_of
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, read_thing

LONGEST_FILE = 6000  # Characters of one character's file that go in a prompt.
PLAYER_TYPES = {"player", "player-character"}

Functions = Mapping[tuple[str, str], Function]  # By a character's file and id.


class RoomVenue(Venue):
    """A world's room, as a venue. It locks the world only while it reads or changes it."""

    def __init__(self, session: Session, path: str, functions: Functions) -> None:
        self._session, self._path, self._functions = session, path, functions
        super().__init__(path, *session.read(lambda t: _storage_of(t, self._room(t), session)))
        # The world's own player is human, and so is whoever is in the journal.
        self._players, self._steps_seen = {session.read(_usual_player)}, 0
        self.image_model = ""  # It stays in memory, where no file can choose it.
        if session.read(lambda turn: hooks.picture_of in turn.listeners):
            self.draw = self._painted

    def setup(self) -> Setup:
        return self._session.read(lambda turn: self._records(turn).load())

    def change_setup(self, edit: Callable[[Setup], object]) -> None:
        def changes(records: SetupRecords) -> list[Entry]:
            edit(setup := records.load())
            return records.changes_for(setup)

        self.write_setup(changes)

    def write_setup(self, changes: Callable[[SetupRecords], list[Entry]]) -> str:
        """Write entries as a step, or as part of the step under way. Return their line."""
        is_its_own_step = not self._session.is_in_a_step()

        def rule(turn: Turn) -> str:
            records = self._records(turn)
            line = records.write(changes(records))
            if is_its_own_step:  # A step with marks gives a new player no file.
                turn.marks["command"] = line
            return line

        return self._session.change(str, rule)

    def configure(self, changes: Mapping[str, Any]) -> None:
        if changes.get("image_model") and not self._session.states.get(Rights).may_choose_a_model:
            raise CommandError("A model can be chosen only in a notebook or from Python.")
        self.image_model = changes.get("image_model", self.image_model) or ""
        super().configure({name: each for name, each in changes.items() if name != "image_model"})

    def steps_taken(self) -> int:
        return self._session.read(lambda turn: len(turn.atlas.store.steps()))

    def scenery(self) -> str:
        return self._session.read(lambda turn: _scenery(turn, self._room(turn)))

    def commands_for(self, agent: Agent) -> list[str]:
        def suggest(turn: Turn) -> list[str]:
            bodies = (each for each in self._room(turn).characters if each.path == agent.file)
            return [line for body in bodies for line in acting.suggestions(turn.taken_by(body))]

        return self._session.read(suggest) if agent.has_body else []

    def carry_out(self, proposals: Sequence[Proposal]) -> list[Attempt]:
        return acting.carry_out(self._session, proposals)

    def cards_in_play(self) -> list[Agent]:
        def playing(turn: Turn) -> list[Agent]:
            played = (each for each in self._room(turn).things if each.is_activation)
            return [_card(turn, each) for each in played if not cards.is_complete(each)]

        return self._session.read(playing)

    def count_as_human(self, id: str) -> None:
        """Record a speaker as human, so that no other kernel's model speaks for them."""
        if id not in self._players and id not in self.storage.load().people:
            with self.storage.changing() as state:
                state.people.append(id)

    def post(self, message: Message) -> Message:
        posted = super().post(message)
        if not message.to and message.kind != "system":
            words, agent = REPLAYED * message.replayed + message.text, message.sender
            for send in self._session.read(
                lambda turn: list(speech.overhearings(turn, self._room(turn), words, agent))
            ):
                send()
        return posted

    def _painted(self) -> str:
        return self._session.read(lambda turn: hooks.picture_of.first(turn, self._room(turn)) or "")

    def check_open(self) -> None:
        if self._session.closed:  # By now its folder may hold a fresh copy of the world.
            raise CommandError("This world has been closed.")

    def check_free(self) -> None:
        if self._session.is_in_a_step():
            raise CommandError("A conversation takes time, so it cannot be part of a command.")

    def residents(self) -> list[Agent]:
        def read(turn: Turn) -> list[Agent]:
            steps = turn.atlas.store.steps()
            self._players |= {agent_id(each.player) for each in steps[self._steps_seen :]}
            self._steps_seen = len(steps)
            people = self._players.union(self.storage.load().people)
            return _residents(turn, self._room(turn), people, self._functions)

        return self._session.read(read)

    def settings(self) -> Mapping[str, Any]:
        written = self._session.read(lambda turn: dialect.settings_of(self._room(turn)))
        try:
            usual = world_settings(written) if isinstance(written, dict) else {}
        except CommandError as error:
            raise CommandError(f"In the ROOM.yml of {self._path}: {error}") from None
        return {**usual, **self.setup().settings, "image_model": self.image_model}

    def rename_resident(self, agent: Agent, name: str, also: Callable[[], object]) -> None:
        """Rename a character, in one step. Its new name must be free in the whole world."""

        def rule(turn: Turn) -> None:
            everyone = {each.path: each for each in [*turn.atlas.characters(), turn.actor]}
            if (body := everyone.pop(agent.file, None)) is None:
                raise CommandError(
                    f"{agent.name} is written inside {agent.file}. Try: set {agent.id}.name"
                )
            for rival in everyone.values():
                if as_agent(turn, rival).answers_to(name):
                    raise CommandError(f"Somebody in this world is called {rival.name} already.")
            turn.give_actor_a_file()
            turn.set(turn.taken_by(body).actor.sheet, ("name",), name)
            also()

        self._session.change(f"rename {agent.id} to {name}", rule)

    def in_background(self, work: Callable[[], object]) -> None:
        start = self._session.background.start
        start("moollm-answers", work) if start else work()

    def _records(self, turn: Turn) -> SetupRecords:
        return SetupRecords(turn, self._path, legacy=self.storage.load())

    def _room(self, turn: Turn) -> Room:
        if room := turn.atlas.room(self._path):
            return room
        raise CommandError(f"The room {self._path} is gone.")


def _storage_of(turn: Turn, room: Room, session: Session) -> tuple[ConversationFolder, Transcript]:
    """Return the folder and the transcript of a room's conversation."""
    world = turn.world

    def establish() -> None:
        session.read(lambda _: world.store.establish())

    folder = f"{paths.HOME}/conversations/{log_name(room.path)}"
    storage: ConversationFolder
    if isinstance(world.store, MemoryStore):
        storage = MemoryFolder(folder, world.store, establish)
    else:
        storage = ConversationFolder(world.root / folder, establish)
    return storage, Transcript(turn.chat_log_of(room), storage, turn.state(speech.Spoken).ids)


def _residents(
    turn: Turn, room: Room, people: Collection[str], functions: Functions
) -> list[Agent]:
    present = [turn.actor] * (turn.here == room) + list(room.characters)
    agents = {}
    for character in present:
        agent = as_agent(turn, character)
        agents[agent.file, agent.id] = agent
        agent.function = functions.get((agent.file, agent.id))
        said = dialect.spoken_for_by(character)
        is_ours = character.path in (turn.actor_file, turn.player_file)
        is_theirs = agent.id in people or _is_a_player(character)
        agent.human = is_ours or said == "human" or (is_theirs and not (said or agent.function))
        agent.improvises = said != "scripted"
    return list(agents.values())


def as_agent(turn: Turn, character: Character) -> Agent:
    """Make an agent of a character. Its description is its file, comments and all."""
    agent = _agent(turn, character, character.name)
    agent.file, agent.retorts = character.path, retorts_of(character.sheet)
    agent.has_body = character.has_file
    if character.has_own_folder:
        own = paths.child(paths.parent(character.path), "moderate.prompt")
        agent.moderate_prompt = decode(turn.atlas.read(own) or b"")
    return agent


def _card(turn: Turn, activation: Thing) -> Agent:
    return _agent(turn, activation, activation.id)


def _agent(turn: Turn, thing: Thing, name: str) -> Agent:
    text = (
        decode(turn.atlas.read(thing.path) or b"")
        if thing.has_file
        else to_yaml(dialect.shown_to_a_model(thing))
    )
    cut = "\n# (The rest of this file is left out.)" * (len(text) > LONGEST_FILE)
    name = "".join(filter(str.isprintable, name))[:LONGEST_NAME]
    agent = Agent(name if values.fold(name) else "Somebody", text[:LONGEST_FILE] + cut)
    agent.id = agent_id(thing.id)
    return agent


def _usual_player(turn: Turn) -> str:
    return agent_id(read_thing(turn.files, opening.player_file(turn.atlas, None)).id)


def _is_a_player(character: Character) -> bool:
    return character.sheet.wrapper in PLAYER_TYPES or bool(character.types & PLAYER_TYPES)


def _scenery(turn: Turn, room: Room) -> str:
    """Describe a room with its own context, whoever is asking and however they came here."""
    witnesses = (each for each in (turn, *map(turn.taken_by, room.characters)) if each.here == room)
    loaded = context.load(witness) if (witness := next(witnesses, None)) else []
    texts = (
        each.text if each.source == "context" else f"## {each.source}\n{each.text}"
        for each in loaded
        if each.in_scope and each.text
    )
    return sections(f"The place: {room.name}. {room.description}", *texts)
