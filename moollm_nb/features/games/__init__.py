"""Games and exercises: expectations, goals and hints."""

from moollm_nb.extend import Feature
from moollm_nb.features.games import verbs

feature = Feature(verbs)
