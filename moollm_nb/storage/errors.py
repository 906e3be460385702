"""What can go wrong with files."""


class StorageError(Exception):
    """A file cannot be read or changed as asked. The message is one line, fit for the user."""
