"""Reading `a path --option a value`. Quotes are optional; apostrophes and backslashes are kept."""

import re
from collections.abc import Collection

from moollm_nb.world.errors import CommandError, did_you_mean, offer

_WORD = re.compile(r"""(?:--[\w-]+=)?(?:"[^"]*"|'[^']*')(?!\S)|\S+""")


def unquoted(text: str) -> str:
    text = text.strip()
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1] if is_quoted else text.replace("\\ ", " ")


def subject_and_options(
    line: str, known: Collection[str], switches: Collection[str] = ()
) -> tuple[str, dict[str, str]]:
    """What the line is about, and each option's value under its name without the dashes.

    Some of the known options may be `switches`, which take nothing and have the value "on".
    """
    starts = [word.start() for word in _WORD.finditer(line) if word[0].startswith("--")]
    subject, *parts = (line[a:b] for a, b in zip([0, *starts], [*starts, len(line)], strict=True))
    options = {}
    for part in parts:
        flag, value = re.split(r"=|\s+|$", part, maxsplit=1)
        if flag not in known:
            hint = did_you_mean(flag, known) + offer("Options", known)
            raise CommandError(f"There is no option {flag}.{hint}")
        if flag in switches:
            if value.strip() and (subject.strip() or part.startswith(f"{flag}=")):
                raise CommandError(f"{flag} takes no value.")
            subject, value = subject.strip() or value, "on"
        elif not subject.strip() and (word := _WORD.match(value)):  # The options came first.
            value, subject = word[0], value[word.end() :]
        if not unquoted(value):
            raise CommandError(f"{flag} needs a value after it.")
        options[flag.removeprefix("--")] = unquoted(value)
    return unquoted(subject), options
