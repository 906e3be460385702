"""A world as a program plays it: what is perceived, what can be done, and which state this is."""

from moollm_nb.extend import Feature
from moollm_nb.features.agents import candidates

feature = Feature(candidates)
