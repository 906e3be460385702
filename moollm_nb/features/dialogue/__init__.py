"""Dialogue that an author has written: greetings, topics, and what a character accepts."""

from moollm_nb.extend import Feature
from moollm_nb.features.dialogue import gifts, verbs

feature = Feature(verbs, gifts)
