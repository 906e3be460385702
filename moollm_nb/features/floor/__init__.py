"""The floor: a plan of each room, and tools to draw on it and arrange it."""

from moollm_nb.extend import Feature
from moollm_nb.features.floor import plans, rendering, verbs

feature = Feature(plans, rendering, verbs)
