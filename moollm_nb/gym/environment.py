"""The environment: each episode is a fork of one world, played in game mode."""

from copy import deepcopy
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self

from gymnasium import Env
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded

from moollm_nb.commands.parsing import LONGEST_LINE
from moollm_nb.experiments import packing
from moollm_nb.features.games import episodes
from moollm_nb.gym.spaces import AnyText
from moollm_nb.player import Player, Result, fork_of, session_of
from moollm_nb.storage.memory_store import MemoryStore
from moollm_nb.world.errors import CommandError

ID = "MoollmWorld-v0"
ENTRY_POINT = "moollm_nb.gym:WorldEnv"
LONGEST_OBSERVATION = 100_000
STEPS_KEPT = 10_000  # The episode's history is dropped each time that it has taken this many.
EPISODE_OVER = "The episode is over. Call reset() to begin another."

Info = dict[str, Any]


class WorldEnv(Env[str, str]):
    """A world as a Gymnasium environment. An action is a command, and its reply is observed.

    `source` is what `play` takes, or a Player, and is read once. The reward is the change in
    score, and a goal without `points` is worth 1. An episode terminates at an ending or when every
    goal is met, and is truncated after `max_steps`.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        source: str | Path | Player,
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        is_a_count = isinstance(max_steps, Integral) and not isinstance(max_steps, bool)
        if max_steps is not None and not (is_a_count and max_steps > 0):
            raise ValueError(f"max_steps must be a whole number from 1, not {max_steps!r}.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}.')
        self.max_steps, self.render_mode = max_steps, render_mode
        self.observation_space = AnyText(LONGEST_OBSERVATION)
        self.action_space = AnyText(LONGEST_LINE)
        self._start = fork_of(source)
        session_of(self._start).game = True
        self._standing = session_of(self._start).read(episodes.standing)
        if self._standing.outcome:
            raise CommandError(f"The game in {self._start.world.name} is over before it begins.")
        self._player: Player | None = None
        self._seed, self._steps, self._shown = 0, 0, ""
        self._admissible: tuple[str, ...] = ()
        self._read_at: int | None = None  # The step of history that it and `_standing` are of.
        source = self._start if isinstance(source, Player) else source  # Which may be closed later.
        arguments = {"source": source, "max_steps": max_steps, "render_mode": render_mode}
        self.spec = EnvSpec(ID, ENTRY_POINT, kwargs=arguments)

    @property
    def player(self) -> Player:
        """The Player of this episode, to observe, fork or save."""
        if self._player is None:
            raise ResetNeeded("There is no episode yet. Call reset() first.")
        return self._player

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        """Begin an episode, and return the first room. With no seed, the next one is drawn."""
        if options:
            raise ValueError(f"reset takes no options, and was given {list(options)}.")
        super().reset(seed=seed)
        self._seed = int(self.np_random.integers(2**31)) if seed is None else seed
        self._player, self._steps, self._read_at = self._start.fork(), 0, None
        session = session_of(self._player)
        session.seed = self._seed
        self._catch_up()
        return self._observed("look", Result(session.glance("look")).text), self._info(False)

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        """Give one command. If it is refused, the observation says why, and nothing changes."""
        if not isinstance(action, str):
            raise TypeError(f'An action is a command such as "north", not {action!r:.60}.')
        session, before = session_of(self.player), self._standing
        if before.outcome or self._is_truncated():
            text, refused = EPISODE_OVER, True
        else:
            text, refused = self._reply_to(str(action))
            self._catch_up()
            self._steps += 1
            if self._steps % STEPS_KEPT == 0 and isinstance(session.world.store, MemoryStore):
                session.world.store.forget_steps()
        reward, terminated = self._standing.earned - before.earned, bool(self._standing.outcome)
        observation, info = self._observed(action, text), self._info(refused)
        return observation, reward, terminated, self._is_truncated(), info

    def render(self) -> Any:
        """Return ("ansi") or print ("human") the last command and its reply."""
        if self.render_mode == "human":
            print(self._shown, end="\n\n")
        return self._shown if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._player = None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copy the environment as it stands. Its world is forked, which takes a moment."""
        twin = memo[id(self)] = object.__new__(type(self))
        shared = (self._start, self.spec, self.observation_space)
        memo |= {id(each): each for each in shared}
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> Info:
        state = vars(self) | {"_start": packing.pack(self._start)}
        if self.spec and isinstance(self.spec.kwargs.get("source"), Player):
            state["spec"] = replace(self.spec, kwargs=self.spec.kwargs | {"source": None})
        return state | {"_player": self._player and packing.pack(self._player)}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state, _read_at=None)
        self._start, _ = packing.unpack(state["_start"])
        if self.spec and self.spec.kwargs.get("source", "") is None:
            self.spec.kwargs["source"] = self._start
        if state["_player"]:
            self._player, _ = packing.unpack(state["_player"])
            session_of(self._player).seed = self._seed

    def _reply_to(self, command: str) -> tuple[str, bool]:
        """Return what the world replies, and whether that is a refusal."""
        stepping = session_of(self.player).states.get(episodes.Stepping)
        try:
            stepping.is_on = True
            return self.player.do(command).text, False
        except CommandError as refusal:
            return str(refusal), True
        finally:
            stepping.is_on = False

    def _catch_up(self) -> None:
        """Read the score and the admissible commands, unless nothing has changed, as after LOOK."""
        session = session_of(self.player)
        if (latest := session.world.store.last_number()) != self._read_at:
            self._standing = session.read(episodes.standing)
            self._admissible = () if self._standing.outcome else tuple(self.player.admissible())
            self._read_at = latest

    def _observed(self, command: str, text: str) -> str:
        if len(text) > LONGEST_OBSERVATION:
            text = text[: LONGEST_OBSERVATION - 1] + "…"
        self._shown = f"> {command}\n{text}"
        if self.render_mode == "human":
            self.render()
        return text

    def _is_truncated(self) -> bool:
        return bool(self._steps == self.max_steps and not self._standing.outcome)

    def _info(self, refused: bool) -> Info:
        score, _, outcome = self._standing
        return {
            "admissible_commands": list(self._admissible),
            "refused": refused,
            "score": score,
            "outcome": outcome,
            "seed": self._seed,
        }
