"""`%world`: all that reaches beyond a world, and so is not a command within one."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import moollm_nb
from moollm_nb.magics import playing
from moollm_nb.magics.arguments import subject_and_options, unquoted
from moollm_nb.magics.showing import show
from moollm_nb.world.errors import CommandError, did_you_mean, offer

if TYPE_CHECKING:
    from moollm_nb.player import Player, Result

Action = Callable[..., "Result"]


@dataclass(frozen=True)
class Subcommand:
    """Parsing, help and completion are all read from its usage."""

    usage: str
    action: Action

    @property
    def subject(self) -> str:
        """What must follow the name, such as PATH or on|off; empty if nothing may."""
        return "".join(re.findall(r"^\w+ ([A-Z]+|\w+\|\w+)", self.usage))

    @property
    def options(self) -> dict[str, str]:
        """Each option, and what must follow it: nothing, for a switch."""
        return dict(re.findall(r"\[(--[\w-]+) ?([A-Z]*)\]", self.usage))


SUBCOMMANDS: dict[str, Subcommand] = {}


def subcommand(usage: str) -> Callable[[Action], Action]:
    """Add to `%world`. The function is given the subject, and the options by name, all as text."""

    def register(action: Action) -> Action:
        SUBCOMMANDS[usage.split()[0]] = Subcommand(usage, action)
        return action

    return register


@subcommand("play SOURCE [--into DIR] [--seed N] [--player NAME] [--game]")
def play(
    source: str, into: str | None = None, seed: str = "0", player: str | None = None, game: str = ""
) -> Result:
    """Play a fresh copy of a world folder, or of a bundled world."""
    from moollm_nb.player import current_or_none, play_instead_of

    return _make_current_and_look(
        play_instead_of(current_or_none(), source, into, _seed(seed), _name(player), bool(game))
    )


@subcommand("open PATH [--player NAME] [--seed N] [--game]")
def open_in_place(path: str, player: str | None = None, seed: str = "0", game: str = "") -> Result:
    """Open a world in place: commands change its files."""
    return _make_current_and_look(
        moollm_nb.open_world(path, player=_name(player), seed=_seed(seed), game=bool(game))
    )


@subcommand("new PATH [--player NAME] [--seed N]")
def new(path: str, player: str | None = None, seed: str = "0") -> Result:
    """Start a world of one empty room, and open it in place."""
    return _make_current_and_look(moollm_nb.new_world(path, player=_name(player), seed=_seed(seed)))


@subcommand("mount NAME PATH")
def mount(name_and_path: str) -> Result:
    """Add any folder, read-only, as the room @NAME."""
    name, _, path = name_and_path.partition(" ")
    if not path.strip():
        raise CommandError("PATH is missing. Write: %world mount NAME PATH")
    room = playing.player().mount(name, unquoted(path))
    return _result_of(f"Mounted {room.path}, read-only. To go there: %room enter {room.path}", room)


@subcommand("trust")
def trust() -> Result:
    """Allow the world's scripts to run, until they change. Read them first."""
    return playing.player().trust()


@subcommand(
    "model NAME [BASE-URL] [--prices LIST] [--budget DOLLARS] [--token-budget N]"
    " [--reply-tokens N] [--timeout SECONDS] [--temperature T] [--reasoning-effort LEVEL]"
)
def model(name_and_url: str, **written: str) -> Result:
    """Use an OpenAI-compatible model. Prices are input,output[,cached] for a million tokens."""
    name, *rest = name_and_url.split()
    if len(rest) > 1:
        raise CommandError("That is too many words. Write: %world model NAME [BASE-URL]")
    options = {flag.replace("-", "_"): _amounts(flag, text) for flag, text in written.items()}
    playing.player().use_model(name, *rest, **options)
    return _result_of(f"Characters now speak through {name}. To see what it uses: %room cost")


@subcommand("record FILE")
def record(file: str) -> Result:
    """Save every exchange with the model."""
    playing.player().record(file)
    return _result_of(f"Recording to {file}. To use it later: %world replay {file}")


@subcommand("replay FILE")
def replay(file: str) -> Result:
    """Answer from a recording instead of a model, with no key and no network."""
    playing.player().replay(file)
    from moollm_nb.features.conversation.voices import Conversations

    recorded = playing.session().states.get(Conversations).model.name
    return _result_of(f"Replaying {file}, a recording of {recorded}. No model will be called.")


@subcommand("dm on|off [--build]")
def dm(switch: str, build: str = "") -> Result:
    """Send the model each line that is not a command. With --build, it may make things too."""
    if switch.lower() not in ("on", "off"):
        raise CommandError(f'Write on or off, not "{switch[:60]}". For a sentence: %room dm TEXT')
    return playing.player().dungeon_master(switch.lower() == "on", bool(build))


def run(line: str) -> Result:
    if not line.strip():
        return show(_status())
    name, *rest = line.split(maxsplit=1)
    chosen = SUBCOMMANDS.get(name.lower())
    if chosen is None:
        hint = did_you_mean(name, SUBCOMMANDS) + offer("It can", SUBCOMMANDS)
        raise CommandError(f'%world cannot "{name}".{hint}')
    switches = [flag for flag, follows in chosen.options.items() if not follows]
    subject, options = subject_and_options("".join(rest), chosen.options, switches)
    if bool(subject) != bool(chosen.subject):
        fault = f'"{subject}" is not expected' if subject else f"{chosen.subject} is missing"
        raise CommandError(f"{fault}. Write: %world {chosen.usage}")
    return show(chosen.action(*filter(None, [subject]), **options))


def _status() -> Result:
    from moollm_nb.commands.reply import Reply, Table
    from moollm_nb.player import current_or_none
    from moollm_nb.world.opening import bundled_worlds

    if player := current_or_none():
        here = player.here
        state = f"{player.world.name} is open. You are in {here.name} ({here.path})."
    else:
        state = "No world is open."
    rows = tuple(
        (f"%world {each.usage}", each.action.__doc__ or "") for each in SUBCOMMANDS.values()
    )
    bundled = offer("Bundled worlds", bundled_worlds()).strip()
    return moollm_nb.Result(Reply(state, Table(("Write", "To"), rows), bundled, value=player))


def _result_of(sentence: str, value: object = None) -> Result:
    from moollm_nb.commands.reply import Reply

    return moollm_nb.Result(Reply(sentence, value=value))


def _make_current_and_look(player: Player) -> Result:
    from moollm_nb.player import make_current, opening_of

    return opening_of(make_current(player))


def _amounts(flag: str, text: str) -> Any:
    if flag == "reasoning-effort":
        return text.lower()
    kind = int if "token" in flag else float
    try:
        return tuple(map(float, text.split(","))) if flag == "prices" else kind(text.lstrip("$"))
    except ValueError:
        wanted = (
            "numbers, as in 0.15,0.60"
            if flag == "prices"
            else "a whole number"
            if kind is int
            else "a number"
        )
        raise CommandError(f'--{flag} takes {wanted}, not "{text}".') from None


def _name(player: str | None) -> str | None:
    """`--player $USER` lets a whole class run the same notebook."""
    if player is None or not re.fullmatch(r"\$[A-Za-z_]\w*", player):
        return player
    if name := os.environ.get(player[1:]):
        return name
    raise CommandError(f"{player} is not set in this kernel's environment. Write a name instead.")


def _seed(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise CommandError(f'--seed takes a whole number, not "{text}".') from None
