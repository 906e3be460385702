"""Simulations: parameters to vary, and rules that count characters and move them."""

from moollm_nb.extend import Feature
from moollm_nb.features.simulation import counting, lint, moving, parameters

feature = Feature(parameters, counting, moving, lint)
