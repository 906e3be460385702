"""The vocabulary of a session that has every built-in feature."""

from moollm_nb import installed

VOCABULARY = installed.rulebook().vocabulary
