"""Text, HTML, SVG and Graphviz forms of what a command replies."""
