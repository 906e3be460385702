"""The core's words, a module a topic."""
