"""Rooms as pipeline stages: a file is a message, and an exit is an edge."""
