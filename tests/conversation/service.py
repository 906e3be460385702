"""A stand-in for an OpenAI-compatible service, on the loopback interface."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COUNTS = {
    "prompt_tokens": 100,
    "completion_tokens": 10,
    "prompt_tokens_details": {"cached_tokens": 40},
}


@dataclass
class Streamed:
    """Pieces of text, or whole deltas. At an Event among them, the reply waits until it is set."""

    pieces: list
    finish: str | None = "stop"
    counts: dict | None = field(default_factory=lambda: COUNTS)


@dataclass
class Raw:
    body: str
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "application/json"})


class Service:
    """Gives its `replies` in order, and then `usual`. A dict is sent as JSON text.

    A function is given the request's body, and returns the reply.
    """

    def __init__(self):
        self.replies, self.usual = deque(), "PASS"
        self.requests, self.keys, self.headers = [], [], []
        self._gates = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for gate in self._gates:
            gate.set()
        self._server.shutdown()
        self._server.server_close()

    def will_say(self, *replies):
        self.replies.extend(replies)

    def gate(self):
        self._gates.append(threading.Event())
        return self._gates[-1]

    @property
    def prompts(self):
        """The texts of each request's messages."""
        return [[each["content"] for each in body["messages"]] for body in self.requests]

    def sent(self, call=-1):
        return "\n".join(self.prompts[call])

    def schema(self, call=-1):
        return self.requests[call]["response_format"]["json_schema"]["schema"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server.service
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = service.replies.popleft() if service.replies else service.usual
        service.keys.append(self.headers["Authorization"])
        service.headers.append(self.headers)
        service.requests.append(body)
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, str | dict):
            reply = Streamed([reply if isinstance(reply, str) else json.dumps(reply)])
        with suppress(OSError):  # The client may have given up.
            if isinstance(reply, threading.Event):
                reply.wait()
            elif isinstance(reply, Raw):
                self._begin(reply.status, reply.headers)
                self.wfile.write(reply.body.encode())
            else:
                self._stream(reply)

    def log_message(self, *_):
        pass

    def _begin(self, status, headers):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()

    def _stream(self, reply):
        self._begin(200, {"Content-Type": "text/event-stream"})
        for piece in reply.pieces:
            if isinstance(piece, threading.Event):
                piece.wait()
            else:
                delta = piece if isinstance(piece, dict) else {"content": piece}
                self._event({"choices": [{"index": 0, "delta": delta}]})
        if reply.finish:
            self._event({"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish}]})
            self._event({"choices": [], "usage": reply.counts})
            self.wfile.write(b"data: [DONE]\n\n")

    def _event(self, data):
        self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())


def scene(*steps, synthesis="They differ."):
    """A reply to SIMULATE. A line is its words, or all of its fields."""

    def line(written):
        fields = {"says": written} if isinstance(written, str) else written
        return {"responds_to": "nobody", "says": "Hm.", "does": "nothing"} | fields

    played = {
        f"step_{number}": {who: line(step.get(who, {})) for who in {*SALON, *step}}
        for number, step in enumerate(steps, start=1)
    }
    return played | {"synthesis": synthesis}


SALON = ("hare", "owl", "tortoise")
