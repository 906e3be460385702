"""Noticing what other programs do to files: inotify, with a slow poll beside it."""
