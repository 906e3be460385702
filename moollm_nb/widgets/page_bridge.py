"""Widgets on a plain web page: their messages go to the page's script, and not to Jupyter."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import comm
from comm.base_comm import BaseComm

Post = Callable[[str], None]  # Hands the page one message, as JSON.


class _PageComm(BaseComm):
    def __init__(self, post: Post, **options: Any) -> None:
        self._post = post
        super().__init__(**options)

    def publish_msg(self, msg_type: str, data: Any = None, *_: Any, **__: Any) -> None:
        self._post(json.dumps({"type": msg_type, "id": self.comm_id, "data": data}))


def connect(post: Post) -> None:
    """Send the page the messages of every widget that is made from now on."""
    comm.create_comm = partial(_PageComm, post)  # The package offers this name to be replaced.


def deliver(widget_id: str, content: object) -> None:
    """Give a widget a message from its front end, unless it has been closed meanwhile."""
    if receiver := comm.get_comm_manager().comms.get(widget_id):
        data = {"method": "custom", "content": content}
        receiver.handle_msg({"content": {"data": data}, "buffers": []})
