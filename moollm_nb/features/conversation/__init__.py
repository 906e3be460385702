"""Conversations in a world's rooms: who answers, and what a model may do there."""

from moollm_nb.extend import Feature
from moollm_nb.features.conversation import model_verbs, rendering, talking, transcribing, verbs
from moollm_nb.features.conversation.dungeon_master import verbs as dm_verbs

feature = Feature(talking, verbs, model_verbs, transcribing, rendering, dm_verbs)
