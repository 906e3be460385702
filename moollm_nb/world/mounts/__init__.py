"""Folders from outside the world, read as rooms."""
