"""A world as a Gymnasium environment, whose observations and actions are text."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'moollm_nb.gym needs Gymnasium, which is in the extra "gym". Run: pip install gymnasium',
        name=error.name,
    ) from error

from moollm_nb.gym.environment import ENTRY_POINT, ID, WorldEnv

__all__ = ["WorldEnv"]

gymnasium.register(ID, ENTRY_POINT, kwargs={"source": "tour"})
