"""Who can take part: a human, a Python function, a scripted character or a model."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from pathlib import Path

from moollm_nb.chat.names import agent_id, is_hashed
from moollm_nb.conversation.messages import Message
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import USUAL_SCORE, Retort, best_retort
from moollm_nb.world.errors import CommandError, NoMatch, did_you_mean, offer

Function = Callable[[Message], str | Iterable[str] | None]
Router = Callable[[Message, list[str], str], str | None]

LONGEST_NAME = 80
_MENTION = re.compile(r"(?<!\w)@(\w[\w.'-]*(?: \w[\w.'-]*){0,4})")


class Agent:
    """Somebody who can sit in any number of conversations.

    A `function` answers for it if it has one; else the best of its `responses` whose trigger was
    said; else the conversation's model, which is given its `description`.
    """

    def __init__(
        self,
        name: str,
        description: str = "",
        *,
        human: bool = False,
        function: Function | None = None,
        responses: Mapping[str, str] | None = None,
        router: Router | None = None,
        folder: str | Path | None = None,
    ) -> None:
        self.name = checked_name(name)
        self.id = agent_id(self.name)
        self.description = description
        self.human = human
        self.function = function
        self.router = router
        self.retorts = [Retort(*each, USUAL_SCORE) for each in (responses or {}).items()]
        self.moderate_prompt = _own_moderate_prompt(Path(folder)) if folder else ""
        self.improvises = True  # Whether a model may speak for it.
        self.file = ""  # Where a world's character is written. A room's `npcs` all share one.
        self.has_body = False  # Only a character with a file to itself can act.

    def copy(self) -> Agent:
        """Return a separate agent like this one."""
        twin = copy(self)
        twin.retorts = list(self.retorts)
        return twin

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    def answers_to(self, name: str) -> bool:
        return values.fold(name) in (values.fold(self.name), values.fold(self.id))

    def retort_to(self, text: str) -> str:
        best = best_retort(self.retorts, text)
        return best.response if best else ""


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not (values.fold(name) and name.isprintable() and len(name) <= LONGEST_NAME):
        raise CommandError(f"A name must have 1 to {LONGEST_NAME} printable characters.")
    return name


def named(agents: Sequence[Agent], name: str) -> Agent | None:
    """Match a name or id in any letter case, or else a word that is in one name only."""
    if not isinstance(name, str):
        raise CommandError(f"Give a name as text, and not {name!r}.")
    name = name.removeprefix("@")
    ids_first = sorted(agents, key=lambda each: each.id != name)  # Two may share a name.
    exact = next((each for each in ids_first if each.answers_to(name)), None)
    loose = [each for each in agents if values.fold(name) in values.fold(each.name).split("-")]
    return exact or (loose[0] if len(loose) == 1 else None)


def address(agents: Sequence[Agent], agent: Agent) -> str:
    """Return one word to type for an agent: its id or, where that has a hash in it, its name."""
    word = values.fold(agent.name)
    is_its_alone = is_hashed(agent.id) and sum(each.answers_to(word) for each in agents) == 1
    return word if is_its_alone and _MENTION.fullmatch(f"@{word}") else agent.id


def find(agents: Sequence[Agent], name: str) -> Agent:
    if agent := named(agents, name):
        return agent
    here = [address(agents, each) for each in agents]
    hint = did_you_mean(name, here) + offer("Here", here)
    raise NoMatch(f'Nobody here is called "{name[:60]}".{hint}')


def mentioned(agents: Sequence[Agent], text: str) -> list[Agent]:
    """Return those whom the text addresses as `@name`, in its order."""
    found = []
    for mention in _MENTION.findall(text):
        words = mention.split()
        readings = (" ".join(words[:end]).rstrip(".'-") for end in range(len(words), 0, -1))
        found.append(next(filter(None, (named(agents, each) for each in readings)), None))
    return list(dict.fromkeys(filter(None, found)))


def names_somebody(text: str) -> bool:
    """Say whether the text has an `@name` in it, be they here or not."""
    return bool(_MENTION.search(text))


def _own_moderate_prompt(folder: Path) -> str:
    file = folder / "moderate.prompt"
    target = os.path.relpath(os.path.realpath(file), folder.resolve()).replace("../", "")
    if paths.is_hidden(target) or not file.is_file():  # A link may lead to a file such as .env.
        return ""
    return file.read_text(encoding="utf-8", errors="replace")
