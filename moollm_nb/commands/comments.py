"""Finding the ` # comment` at the end of a command or a magic."""

import re

_QUOTED_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|(?<!\S)(#+)(?!\S)')


def uncommented(line: str) -> str:
    """Return a line less its comment. A # in quotes, or in a word such as #0a84ff, begins none."""
    last_break = line.rfind("\n")  # A comment on an earlier line must not take the later ones.
    found = _QUOTED_OR_COMMENT.finditer(line)
    marks = (each.start() for each in found if each[1] and each.start() > last_break)
    return line[: next(marks, None)].strip()
