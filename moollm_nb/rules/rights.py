"""What a session is allowed, when whoever gives its commands is not to be allowed everything."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rights:
    """They are kept in the session's memory, so no command and no file can widen them."""

    is_author: bool = True  # If not, only a character's commands run, and those that just read.
    may_choose_a_model: bool = True
