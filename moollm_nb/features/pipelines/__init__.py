"""Pipelines: a room is a stage, a file is a message, and an exit is an edge."""

from moollm_nb.extend import Feature
from moollm_nb.features.pipelines import queue_verbs, run_verbs, thrown_values

feature = Feature(queue_verbs, run_verbs, thrown_values)
