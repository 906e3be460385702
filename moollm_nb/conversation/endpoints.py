"""Any service that speaks OpenAI's API. The key is read from the environment, and never shown."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from moollm_nb.conversation.requests import Answer, Interrupted, OnText, Request
from moollm_nb.conversation.usage import ModelError, Prices, Usage, tokens_in

if TYPE_CHECKING:
    from openai import OpenAI, Stream
    from openai.types.chat import ChatCompletionChunk

KEY_VARIABLES = ("MOOLLM_API_KEY", "OPENAI_API_KEY")
FRAMING_TOKENS = 50  # What a chat template adds around the messages.
SHORTEST_SECRET = 8  # Local servers are given keys like "none", which is also a word.
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)  # Of a reasoning model.


class Service:
    """A connection, and plain words for the ways in which it fails."""

    def __init__(self, base_url: str | None, timeout: float, key_variable: str = "") -> None:
        try:
            import openai
        except ImportError:
            raise ModelError("A model needs the openai package: %pip install openai") from None
        variables = (key_variable,) if key_variable else KEY_VARIABLES
        self._key = next(filter(None, map(os.environ.get, variables)), "").strip()
        self._variable, self._timeout = variables[0], timeout
        url = base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        self.host = _host_of(url)
        if not self._key and self.host == "api.openai.com":
            raise ModelError(f"Set {self._variable} in the environment, or give a base URL.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("The key in the environment has characters that no key has.")
        # A retry would be spending that nobody asked for.
        self.client: OpenAI = openai.OpenAI(
            base_url=url, api_key=self._key or "none", timeout=timeout, max_retries=0
        )

    def scrubbed(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text

    def explain(self, error: Exception) -> str:
        import openai

        if "Timeout" in type(error).__name__:  # In mid-stream it is the HTTP library's own.
            return f"{self.host} timed out: nothing came for {self._timeout:g} seconds."
        if isinstance(error, openai.APIConnectionError):
            return f"Cannot reach {self.host}, or it hung up. Is the server running?"
        if isinstance(error, openai.AuthenticationError):  # Its text may quote part of the key.
            return f"{self.host} refused the key (401). Set {self._variable}, then the model again."
        body = getattr(error, "body", None)
        said = body.get("message", body) if isinstance(body, dict) else error
        detail = self.scrubbed(str(said))[:200]
        if isinstance(error, openai.RateLimitError):
            wait = error.response.headers.get("retry-after", "")
            when = f"in {wait} seconds" if wait.isdigit() else "later"
            return f"{self.host} is limiting requests (429). Try again {when}. It said: {detail}"
        if isinstance(error, openai.APIStatusError):
            return f"{self.host} refused the request ({error.status_code}): {detail}"
        return f"The reply from {self.host} was malformed or broke off: {detail}"


@dataclass(frozen=True)
class Endpoint:
    """A chat model at a service. Its replies are streamed."""

    name: str
    service: Service
    prices: Prices
    reply_tokens: int
    temperature: float | None

    def at_most(self, request: Request) -> Usage:
        sent = request.system + request.user + json.dumps(request.schema or "")
        read = tokens_in(sent) * 3 // 2 + FRAMING_TOKENS
        return self.prices.charged(Usage(1, read, 0, self.reply_tokens * request.lines))

    def answer(self, request: Request, on_text: OnText) -> Answer:
        text, finish, counted, fault = "", "", None, ""
        began, accepted = time.perf_counter(), False
        try:
            with self.service.client.chat.completions.create(**self._body(request)) as stream:
                accepted = True
                for chunk in _chunks_of(stream):
                    counted = chunk.usage or counted
                    for choice in chunk.choices or ():
                        finish = choice.finish_reason or finish
                        if choice.delta and choice.delta.content:
                            text = self.service.scrubbed(text + choice.delta.content)
                            on_text(_THOUGHTS.sub("", text))
        except KeyboardInterrupt:
            raise Interrupted(self._usage(request, text, None, began)) from None
        except Exception as error:
            fault = self.service.explain(error)
        if not accepted:
            raise ModelError(fault)
        usage = self._usage(request, text, counted, began)
        said = _THOUGHTS.sub("", text)
        return Answer(self.name, said, usage, fault or self._fault_in(finish, request))

    def _body(self, request: Request) -> dict[str, Any]:
        parts = (("system", request.system), ("user", request.user))
        limit = "max_completion_tokens" if self.service.host == "api.openai.com" else "max_tokens"
        body: dict[str, Any] = {
            "model": self.name,
            "messages": [{"role": role, "content": text} for role, text in parts if text],
            "stream": True,
            "stream_options": {"include_usage": True},
            limit: self.reply_tokens * request.lines,
        }
        if self.temperature is not None:
            body["temperature"] = self.temperature
        if request.schema:
            shape = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        return body

    def _usage(self, request: Request, text: str, counted: object, began: float) -> Usage:
        read = _count(counted, "prompt_tokens") or tokens_in(request.system + request.user)
        written = _count(counted, "completion_tokens") or tokens_in(text)
        cached = _count(getattr(counted, "prompt_tokens_details", None), "cached_tokens")
        seconds = round(time.perf_counter() - began, 3)
        return self.prices.charged(Usage(1, read, min(cached, read), written, seconds=seconds))

    def _fault_in(self, finish: str, request: Request) -> str:
        if finish == "length":
            limit = self.reply_tokens * request.lines
            return (
                f"{self.name}'s reply was cut off, by the limit of {limit:,} tokens or by the "
                "size of its context. Try again, or set the model with more --reply-tokens."
            )
        if finish == "content_filter":
            return f"{self.service.host} withheld the reply."
        return "" if finish else f"The reply from {self.service.host} was malformed or broke off."


def _chunks_of(stream: Stream[ChatCompletionChunk]) -> Iterable[ChatCompletionChunk]:
    """Some gateways ignore the request to stream, and send the whole reply at once."""
    from openai.types.chat import ChatCompletionChunk

    if not stream.response.headers.get("content-type", "").startswith("application/json"):
        return stream
    whole = json.loads(stream.response.read())
    choices = [{**each, "delta": each.get("message")} for each in whole.get("choices", ())]
    return [ChatCompletionChunk.construct(choices=choices, usage=whole.get("usage"))]


def _count(counts: object, name: str) -> int:
    number = getattr(counts, name, 0)
    return number if isinstance(number, int) and number > 0 else 0


def _host_of(url: str) -> str:
    """Return only a URL's host and port, since the rest may hold a password."""
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and url.isprintable()
            and " " not in url
        ):
            return parts.hostname + (f":{parts.port}" if parts.port else "")
    except ValueError:
        pass
    raise ModelError("That is not a base URL. One looks like http://localhost:11434/v1")
