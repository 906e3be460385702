"""What can go wrong with files."""


class StorageError(Exception):
    """A file cannot be read or changed as asked. The message is one line, fit for the user."""


class Conflict(StorageError):
    """A file is no longer as a change expects to find it."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} was changed by something else just now. Try again.")
        self.path = path
