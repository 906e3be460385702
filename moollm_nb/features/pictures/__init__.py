"""Pictures: LOOK and EXAMINE show a world's own, scaled down and inline."""

from moollm_nb.extend import Feature
from moollm_nb.features.pictures import gallery, rendering

feature = Feature(gallery, rendering)
