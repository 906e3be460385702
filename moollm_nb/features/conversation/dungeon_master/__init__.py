"""The dungeon master: a model turns a player's sentence into commands, and tells what happened."""
