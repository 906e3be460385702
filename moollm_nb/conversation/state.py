"""All that a conversation keeps besides its messages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from moollm_nb.conversation.usage import Usage
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, did_you_mean, offer

TURN_MODES = ("broadcast", "directed", "round_robin")


class Settings(Struct, frozen=True):
    """A conversation's settings. Blank and absent are the same, so they survive a round trip."""

    turn_mode: str = "broadcast"
    moderator: str = ""
    begin: str = ""
    max_turns: Annotated[int, Meta(ge=0, le=100)] = 6
    history_tokens: Annotated[int, Meta(ge=50)] = 1500
    illustrate: Literal["never", "on_request", "always"] = "on_request"
    image_model: str = ""
    pack: str = ""
    template: str = ""


def settings_from(written: Mapping[str, Any]) -> Settings:
    names = Settings.__struct_fields__
    for name in written:
        if name not in names:
            hint = did_you_mean(str(name), names) + offer("Settings", names)
            raise CommandError(f'A conversation has no setting "{name}".{hint}')
    tidy = {name: each.strip() if isinstance(each, str) else each for name, each in written.items()}
    given = {name: each for name, each in tidy.items() if each not in (None, "")}
    mode = values.fold(values.text(given.get("turn_mode"))).replace("-", "_")
    given["turn_mode"] = mode if mode in TURN_MODES else "broadcast"
    if given.get("illustrate", "never") not in ("never", "on_request", "always"):
        raise CommandError("The setting illustrate is never, on_request or always.")
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise CommandError(f"That setting will not do. {_plain(error)}.") from None


class Artifact(Struct, frozen=True):
    """A named text. With no audience it is everybody's."""

    name: str
    body: str
    creator: str = ""
    audience: tuple[str, ...] = ()
    transient: bool = False

    def is_for(self, id: str) -> bool:
        return not self.audience or id == self.creator or id in self.audience


class Summary(Struct, frozen=True):
    text: str = ""
    through: str = ""  # The id of the last message that it covers.


class Setup(Struct, omit_defaults=True):
    """What people and agents have set. In a world, it is part of history."""

    settings: dict[str, Any] = {}  # Only those that have been set.
    situation: str = ""
    time: str = ""
    adjourned: bool = False
    artifacts: dict[str, Artifact] = {}  # By folded name.


class State(Setup, omit_defaults=True):
    """All of state.json. In a world, its setup is only what was set before the journal held it."""

    summaries: dict[str, Summary] = {}  # By agent, since each has heard different whispers.
    spent: dict[str, Usage] = {}
    people: list[str] = []  # The characters that somebody has spoken as, from any kernel.
    taken: list[str] = []  # The latest turns, as "message agent", so that none is taken twice.
    pictures: dict[str, tuple[str, str]] = {}  # By agent: the turn of its last, and the file.
    renamed: dict[str, str] = {}  # From an agent's name in the template to its name now.


def encoded(state: Setup) -> bytes:
    """Encode the state as JSON. What could not be read back is refused."""
    try:
        content = msgspec.json.encode(state)
        msgspec.json.decode(content, type=State)
    except UnicodeError:
        raise CommandError("That text is not valid Unicode.") from None
    except (msgspec.ValidationError, TypeError) as error:
        raise CommandError(f"That cannot be saved. {_plain(error)}.") from None
    return content


def _plain(error: Exception) -> str:
    return str(error).replace("`", "").replace("- at $.", "for ")
