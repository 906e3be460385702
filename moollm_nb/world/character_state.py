"""What is kept for a character outside its own file, in `.moollm/players/`."""

from msgspec import Struct


class CharacterState(Struct, frozen=True, omit_defaults=True):
    stack: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    discoveries: tuple[str, ...] = ()
    playing_as: str = ""
    needs_run_to_100: bool = False
    goals_met: tuple[str, ...] = ()
