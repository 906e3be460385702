"""The vocabulary of a session that has every built-in feature."""

from moollm_nb.features import installed

VOCABULARY = installed.rulebook().vocabulary
