"""Where a conversation is held: all that differs between a world's room and no world at all."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.folders import ConversationFolder
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.proposals import Attempt, Proposal
from moollm_nb.conversation.state import Setup
from moollm_nb.conversation.transcript import Transcript


class Venue:
    """A venue with no world: only a folder and a log. `RoomVenue` is the one for a world."""

    def __init__(self, name: str, storage: ConversationFolder, script: Transcript) -> None:
        self.name, self.storage, self.script = name, storage, script
        self.draw: Callable[[], str] | None = None  # Makes an SVG of the place.

    def setup(self) -> Setup:
        return self.storage.load()

    def change_setup(self, edit: Callable[[Setup], object]) -> None:
        """Edit the setup, and save it."""
        with self.storage.changing() as state:
            edit(state)

    def settings(self) -> Mapping[str, Any]:
        """Return the settings that have been given, unchecked."""
        return self.setup().settings

    def configure(self, changes: Mapping[str, Any]) -> None:
        """Save some checked settings. None removes one."""

        def edit(setup: Setup) -> None:
            merged = {**setup.settings, **changes}
            setup.settings = {name: each for name, each in merged.items() if each is not None}

        self.change_setup(edit)

    def post(self, message: Message) -> Message:
        return self.script.post(message)

    def residents(self) -> list[Agent]:
        """Return those who are here without being added."""
        return []

    def steps_taken(self) -> int:
        """Count the changes to the world around the conversation, if there is one."""
        return 0

    def scenery(self) -> str:
        """Describe the place for a prompt."""
        return ""

    def commands_for(self, agent: Agent) -> list[str]:
        return []

    def carry_out(self, proposals: Sequence[Proposal]) -> list[Attempt]:
        why = "There is no world here to act in."
        return [Attempt(each.agent.name, each.command, why) for each in proposals]

    def rename_resident(self, agent: Agent, name: str, also: Callable[[], object]) -> None:
        """Write a resident's new name, and call `also` as part of the same change."""
        also()

    def in_background(self, work: Callable[[], object]) -> None:
        threading.Thread(target=work, name="moollm-answers", daemon=True).start()

    def check_open(self) -> None:
        """Refuse if nothing more may be written."""

    def check_free(self) -> None:
        """Refuse if waiting for agents would keep others from working."""
