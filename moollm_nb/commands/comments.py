"""Finding the ` # comment` at the end of a command or a magic."""

import re

_QUOTED_OR_COMMENT = re.compile(r'"[^"]*"|(?<!\S)(#+)(?!\S)')


def uncommented(line: str) -> str:
    """Return a line less its comment. A # in quotes, or in a word such as #0a84ff, begins none."""
    marks = (each.start() for each in _QUOTED_OR_COMMENT.finditer(line) if each[1])
    return line[: next(marks, None)].strip()
