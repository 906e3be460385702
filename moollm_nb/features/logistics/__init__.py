"""Logistics: rooms ask for goods with scores, and bots and belts bring them along exits."""

from moollm_nb.extend import Feature
from moollm_nb.features.logistics import dispatch, verbs

feature = Feature(dispatch, verbs)
