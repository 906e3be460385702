"""Text, HTML, SVG and Graphviz forms of what a command replies."""

from moollm_nb.render import pie as pie  # Importing it registers its block's form.
