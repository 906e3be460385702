"""Reading YAML however loosely it is written, and editing it without disturbing the rest."""
