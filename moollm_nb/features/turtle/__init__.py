"""The turtle: ride it, and it draws on the floor in Logo."""

from moollm_nb.extend import Feature
from moollm_nb.features.turtle import claiming, riding, verbs

feature = Feature(riding, verbs, claiming, *verbs.LOGO_COMMANDS)
