"""The map: the rooms from above, drawn by Graphviz on a grid, or by an engine that is handed in."""

from moollm_nb.extend import Feature
from moollm_nb.features.map import rendering, verbs

feature = Feature(rendering, verbs)
