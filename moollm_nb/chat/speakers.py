"""What to call those who speak in a log, which knows them only by ASCII ids."""

import json
from collections import Counter
from collections.abc import Mapping

from moollm_nb.chat.log import ChatLog
from moollm_nb.chat.names import agent_id, is_hashed, shell_id
from moollm_nb.chat.records import printable

LONGEST_SHOWN = 80


class Speakers:
    """The names of a log's speakers: those that are known, and those that its records give."""

    def __init__(self, log: ChatLog, known: Mapping[str, str]) -> None:
        self._log, self.known = log, known
        uses = Counter(known.values())
        names = {id: name if uses[name] == 1 else f"{name} ({id})" for id, name in known.items()}
        self._names = {shell_id(id): f"{name} (shell)" for id, name in names.items()} | names

    def name(self, id: str) -> str:
        """Return what to show for an id, which is the id itself if nothing better is known."""
        if id not in self._names and is_hashed(id):
            self._names[id] = self._name_in_log(id)
        return printable(self._names.get(id, id)[:LONGEST_SHOWN]) or "?"

    def _name_in_log(self, id: str) -> str:
        """Return the `name` in a speaker's last record, if their id was made from it."""
        last = self._log.tail(1, agent=id)
        name = json.loads(last[0].json, parse_int=float).get("name") if last else None
        return name if isinstance(name, str) and agent_id(name) == id else id
