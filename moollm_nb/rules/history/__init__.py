"""Undo, checkpoints and the past."""
