"""Rooms and things, as the blocks of a reply."""
