"""Belongings: reading, eating, drinking, wearing and buying things."""

from moollm_nb.extend import Feature
from moollm_nb.features.belongings import verbs

feature = Feature(verbs)
