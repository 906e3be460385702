"""What a conversation keeps on record: settings, the story so far, artifacts and spending."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import structs

from moollm_nb.conversation.agents import find
from moollm_nb.conversation.folders import ConversationFolder
from moollm_nb.conversation.roster import Roster
from moollm_nb.conversation.state import Artifact, Settings, State, settings_from
from moollm_nb.conversation.usage import Usage
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError

_log = logging.getLogger(__name__)


class SavedConversation(Roster):
    """Every change is saved at once, and every kernel in the room reads the same file."""

    def __init__(self, storage: ConversationFolder) -> None:
        super().__init__()
        self.storage = storage
        # One listener a key, so that subscribers do not displace each other.
        self.on_change: dict[str, Callable[[], object]] = {}
        self.on_error: dict[str, Callable[[CommandError], object]] = {}
        self.on_situation: dict[str, Callable[[str], object]] = {}

    @property
    def state(self) -> State:
        return self.storage.load()

    @contextmanager
    def changing(self) -> Iterator[State]:
        with self.storage.changing() as state:
            yield state
        self.notify()

    @property
    def settings(self) -> Settings:
        """A snapshot, which can be assigned to this or another conversation."""
        return settings_from(self._written_settings())

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self.configure(**structs.asdict(settings))

    def configure(self, **changes: Any) -> None:
        """Change some settings. None puts one back to its default, which a ROOM.yml may give."""
        checked = settings_from(changes)
        with self.changing() as state:
            for name, value in changes.items():
                if value is None:
                    state.settings.pop(name, None)
                else:
                    state.settings[name] = getattr(checked, name)

    @property
    def situation(self) -> str:
        return self.state.situation

    @situation.setter
    def situation(self, text: str | None) -> None:
        text = text or ""
        with self.changing() as state:
            changed, state.situation = state.situation != text, text
        if changed:
            _tell(self.on_situation, text)

    @property
    def time(self) -> str:
        """The time in the story, as 24-hour HH:MM, or blank."""
        return self.state.time

    @time.setter
    def time(self, text: str | None) -> None:
        text = str(text or "")
        if text and not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", text):
            raise CommandError(f'"{text[:20]}" is not a time. Write 24-hour HH:MM, as in 21:30.')
        with self.changing() as state:
            state.time = text and text.zfill(5)

    @property
    def adjourned(self) -> bool:
        return self.state.adjourned

    def adjourn(self) -> None:
        """Give nobody another turn until `resume`."""
        with self.changing() as state:
            state.adjourned = True

    def resume(self) -> None:
        with self.changing() as state:
            state.adjourned = False

    @property
    def artifacts(self) -> list[Artifact]:
        """All of them, whoever they are for. Assign to it to replace them."""
        return list(self.state.artifacts.values())

    @artifacts.setter
    def artifacts(self, artifacts: Iterable[Artifact]) -> None:
        with self.changing() as state:
            state.artifacts = {values.fold(each.name): each for each in artifacts}

    def artifact(self, name: str) -> Artifact | None:
        return self.state.artifacts.get(values.fold(name))

    def artifacts_for(self, name: str) -> list[Artifact]:
        agent = find(self.agents, name)
        return [each for each in self.artifacts if each.is_for(agent.id)]

    def publish(
        self,
        name: str,
        body: str,
        *,
        by: str | None = None,
        to: str | Iterable[str] = (),
        transient: bool = False,
    ) -> Artifact | None:
        """Make or replace an artifact, for everybody or for some. An empty body deletes it."""
        if not (isinstance(name, str) and isinstance(body, str)):
            raise CommandError("An artifact's name and body must be text.")
        creator = find(self.agents, by) if by else self.human()
        return self.keep(
            Artifact(name, body, creator.id if creator else "", self._ids(to), transient)
        )

    def keep(self, artifact: Artifact) -> Artifact | None:
        """Publish to an audience of ids, who need not all be here."""
        if not (key := values.fold(artifact.name)):
            raise CommandError("An artifact needs a name.")
        if not artifact.body.strip():
            self.unpublish(artifact.name)
            return None
        with self.changing() as state:
            state.artifacts[key] = artifact
        return artifact

    def unpublish(self, name: str) -> bool:
        """False if there was no such artifact."""
        with self.changing() as state:
            return state.artifacts.pop(values.fold(name), None) is not None

    @property
    def spending(self) -> dict[str, Usage]:
        """By name. Workers are in it, and so are agents who have left."""
        spent, known = self.state.spent, {a.id: a.name for a in [*self.workers, *self.agents]}
        names = [known.get(id, id) for id in spent]
        return {
            name if names.count(name) == 1 else f"{name} ({id})": spent[id]
            for id, name in zip(spent, names, strict=True)
        }

    @property
    def cost(self) -> Usage:
        return sum(self.state.spent.values(), Usage())

    def notify(self) -> None:
        _tell(self.on_change)

    def report(self, error: CommandError) -> None:
        _tell(self.on_error, error)

    def _ids(self, names: str | Iterable[str]) -> tuple[str, ...]:
        agents = self.agents
        if isinstance(names, str) or not isinstance(names, Iterable):
            names = [names]
        return tuple(dict.fromkeys(find(agents, each).id for each in names))

    def _written_settings(self) -> Mapping[str, Any]:
        return self.state.settings


def _tell(listeners: Mapping[str, Callable[..., object]], *news: object) -> None:
    for key, listener in list(listeners.items()):
        try:
            listener(*news)
        except Exception:
            _log.exception("The listener %r failed", key)
