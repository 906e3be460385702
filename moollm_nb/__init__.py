"""MOOLLM microworlds in Jupyter: directories are rooms, and entering is calling.

Names load when first used, so that the chat programs and `%load_ext` start quickly.
"""

TYPE_CHECKING = False  # Importing `typing` for this would double the time that a send takes.
if TYPE_CHECKING:
    from moollm_nb.experiments import Experiment, experiment
    from moollm_nb.player import Player, Result, current, new_world, open_world, play
    from moollm_nb.world.errors import CommandError

__all__ = [
    "CommandError",
    "Experiment",
    "Player",
    "Result",
    "current",
    "experiment",
    "new_world",
    "open_world",
    "play",
]

_MODULES = {
    **dict.fromkeys(("Player", "Result", "current", "new_world", "open_world", "play"), "player"),
    **dict.fromkeys(("load_ipython_extension", "unload_ipython_extension"), "magics"),
    **dict.fromkeys(("Experiment", "experiment"), "experiments"),
    "CommandError": "world.errors",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
