"""Conversations in a world's rooms: who answers, and what a model may do there."""

from moollm_nb.extend import Feature
from moollm_nb.features.conversation import model_verbs, rendering, talking, transcribing, verbs

feature = Feature(talking, verbs, model_verbs, transcribing, rendering)
