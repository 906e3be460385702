"""The names that file managers and sync programs give to a second copy of a file."""

import re

from moollm_nb.storage import paths

_COPY = "copy|copie|copia|cópia|kopie|kopia|kopi|kopio|копия|のコピー|副本|복사본"
_COPY_NAME = re.compile(
    rf"""(?:copy\ (?:\(\d+\)\ )?of\ )(?P<after>.+)  # Google Drive, and an old Explorer
       | (?P<before>.+?)
         (?: \ ?\(.*\)                 # Dropbox, Nextcloud, Explorer, a browser's download
           | \ [-–—]\ .+               # Explorer, in any language
           | \ ?(?:{_COPY}) | \ \d+    # Finder, iCloud
           | -copy\d+                  # JupyterLab
           | \.sync-conflict-.+        # Syncthing
           | _conflict-.+              # ownCloud
           | -(?:desktop|laptop)-.+    # OneDrive
         )(?:[ -].*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_CONFLICT = re.compile(r"\(.*(?:conflict(?:ed)? copy|case conflict).*\)|[-_]conflict-\d{8}", re.I)


def original_of(name: str) -> str:
    """The name of the file that this would be a copy of, or "" if it is not named like a copy."""
    found = _COPY_NAME.fullmatch(paths.stem(name))
    return (found["after"] or found["before"]) + paths.suffix(name) if found else ""


def is_conflict(name: str) -> bool:
    """Whether a sync program made this copy, because two people changed the file at once."""
    return bool(_CONFLICT.search(name))
