"""The one way in which chat fails."""


class ChatError(Exception):
    """A bad name or message, or a log that cannot be used. Its text is one line for the user."""
