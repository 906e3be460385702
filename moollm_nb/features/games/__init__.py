"""Games and exercises: expectations, goals, hints, the score, endings and game mode."""

from moollm_nb.extend import Feature
from moollm_nb.features.games import darkness, episodes, limits, playing, scoring, verbs

feature = Feature(verbs, scoring, limits, playing, darkness, episodes)
