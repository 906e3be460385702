"""Lines for logs, and waiting for what another thread hears."""

import json
import time
import uuid


def line(msg, agent="ann", **fields):
    record = {"id": uuid.uuid4().hex, "ts": "2026-06-18T05:22:18Z", "agent": agent, "kind": "msg"}
    return json.dumps(record | {"msg": msg} | fields).encode() + b"\n"


def lines(*messages):
    return b"".join(line(str(message)) for message in messages)


def append(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(data)


def said(records):
    return [record.msg for record in records]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
