"""Text, HTML and SVG forms of what a command replies."""

# Importing these registers the forms of their blocks.
from moollm_nb.render import checklist as checklist
from moollm_nb.render import frames as frames
from moollm_nb.render import pie as pie
from moollm_nb.render import plot as plot
from moollm_nb.render import source as source
