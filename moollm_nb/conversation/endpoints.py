"""A chat model at a service: what it is asked for, and how its streamed reply is read."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from moollm_nb.conversation import schemas
from moollm_nb.conversation.requests import Answer, Interrupted, OnText, Request
from moollm_nb.conversation.services import Service, message_in
from moollm_nb.conversation.usage import ModelError, Prices, Usage, tokens_in

if TYPE_CHECKING:
    from openai import Stream
    from openai.types.chat import ChatCompletionChunk

FRAMING_TOKENS = 50  # What a chat template adds around the messages.
USUAL_CAP = 16_384  # Many services refuse a request for a longer reply.
# The room that is left for reasoning, at each effort.
THINKING_TOKENS = {"none": 0, "minimal": 1000, "low": 4000, "medium": 8000}
THINKING_TOKENS |= dict.fromkeys(("high", "xhigh", "max"), 16_000)
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)  # Of a reasoning model.
_ABOUT_THE_LIMIT = re.compile(r"max_?(?:completion|output)?_?tokens", re.IGNORECASE)
_STATED_CAP = re.compile(r"(?:at most|or equal to|<=|[0-9] >|\[1,)\W*([1-9][0-9,]{2,9})")


@dataclass
class _Reply:
    """What has arrived of a reply."""

    text: str = ""
    refusal: str = ""
    reasoning: str = ""
    finish: str = ""
    counts: object = None

    def add(self, chunk: ChatCompletionChunk) -> None:
        self.counts = chunk.usage or self.counts
        for choice in chunk.choices or ():
            self.finish = choice.finish_reason or self.finish
            self.text += _text(choice.delta, "content")
            self.refusal += _text(choice.delta, "refusal")
            self.reasoning += _text(choice.delta, "reasoning_content", "reasoning")

    @property
    def words(self) -> str:
        return _THOUGHTS.sub("", self.text)

    @property
    def written(self) -> int:
        """The tokens that the service counted. Gemini has its reasoning only in the total."""
        read, total = _count(self.counts, "prompt_tokens"), _count(self.counts, "total_tokens")
        return max(_count(self.counts, "completion_tokens"), total - read if read else 0)

    @property
    def shows_reasoning(self) -> bool:
        details = getattr(self.counts, "completion_tokens_details", None)
        unlisted = self.written > _count(self.counts, "completion_tokens")
        unseen = self.finish == "length" and not self.text
        thoughts = self.reasoning or _THOUGHTS.match(self.text)
        return bool(thoughts or unlisted or unseen or _count(details, "reasoning_tokens"))


@dataclass
class Endpoint:
    """A chat model at a service. It learns from replies and refusals what to ask for."""

    name: str
    service: Service
    prices: Prices
    reply_tokens: int
    temperature: float | None
    reasoning_effort: str | None

    def __post_init__(self) -> None:
        self._cap = max(USUAL_CAP, self.reply_tokens)
        self._thinking = THINKING_TOKENS[self.reasoning_effort or "none"]
        is_openai = self.service.host == "api.openai.com"
        self._limit_name = "max_completion_tokens" if is_openai else "max_tokens"

    def at_most(self, request: Request) -> Usage:
        sent = request.system + request.user + json.dumps(request.schema or "")
        read = tokens_in(sent) * 3 // 2 + FRAMING_TOKENS
        return self.prices.charged(Usage(1, read, 0, self._limit(request)))

    def answer(self, request: Request, on_text: OnText) -> Answer:
        reply, fault = _Reply(), ""
        began, accepted = time.perf_counter(), False
        try:
            with self.service.send(lambda seconds: self._open(request, seconds)) as stream:
                accepted = True
                for chunk in _chunks_of(stream):
                    before = reply.text
                    reply.add(chunk)
                    if reply.text != before:
                        reply.text = self.service.scrubbed(reply.text)
                        on_text(reply.words)
        except Interrupted:  # It came between two tries, so nothing was spent.
            raise
        except KeyboardInterrupt:
            raise Interrupted(self._usage(request, reply, began)) from None
        except Exception as error:
            fault = self.service.explain(error)
        if not accepted:
            raise ModelError(fault)
        fault = fault or self._fault_in(reply, request)
        if reply.shows_reasoning and not self._thinking:
            self._thinking = THINKING_TOKENS["medium"]
        usage, cut_off = self._usage(request, reply, began), reply.finish == "length"
        return Answer(self.name, reply.words, usage, fault, cut_off)

    def _limit(self, request: Request) -> int:
        return min(self.reply_tokens * request.lines + self._thinking, self._cap)

    def _open(self, request: Request, seconds: float) -> Stream[ChatCompletionChunk]:
        """Send a request. If its limit's name or size is refused, mend that and send it again."""
        import openai

        create, may_lower = self.service.client.chat.completions.create, True
        while True:
            try:
                stream: Stream[ChatCompletionChunk] = create(**self._body(request), timeout=seconds)
                return stream
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                said = message_in(error.body)
                stated = _STATED_CAP.search(said) if _ABOUT_THE_LIMIT.search(said) else None
                cap = int(stated[1].replace(",", "")) if stated else self._cap
                if may_lower and cap < self._limit(request):
                    self._cap, may_lower = cap, False
                elif self._limit_name == "max_tokens" and _wants_the_new_name(said):
                    self._limit_name = "max_completion_tokens"
                else:
                    raise

    def _body(self, request: Request) -> dict[str, Any]:
        parts = (("system", request.system), ("user", request.user))
        # Older versions of the library know neither the limit's new name nor the effort.
        options = {
            self._limit_name: self._limit(request),
            "temperature": self.temperature,
            "reasoning_effort": self.reasoning_effort,
        }
        body: dict[str, Any] = {
            "model": self.name,
            "messages": [{"role": role, "content": text} for role, text in parts if text],
            "stream": True,
            "stream_options": {"include_usage": True},
            "extra_body": {name: each for name, each in options.items() if each is not None},
        }
        if request.schema:
            shape = {"name": "reply", "strict": True, "schema": schemas.fitted(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        return body

    def _usage(self, request: Request, reply: _Reply, began: float) -> Usage:
        read = _count(reply.counts, "prompt_tokens") or tokens_in(request.system + request.user)
        written = reply.written or tokens_in(reply.reasoning + reply.text + reply.refusal)
        cached = _count(getattr(reply.counts, "prompt_tokens_details", None), "cached_tokens")
        seconds = round(time.perf_counter() - began, 3)
        return self.prices.charged(Usage(1, read, min(cached, read), written, seconds=seconds))

    def _fault_in(self, reply: _Reply, request: Request) -> str:
        if reply.refusal:
            return f"{self.name} refused: {self.service.scrubbed(message_in(reply.refusal))[:200]}"
        if reply.finish == "length":
            return self._why_cut_off(reply, self._limit(request))
        if reply.finish == "content_filter":
            return f"{self.service.host} withheld the reply."
        broken = f"The reply from {self.service.host} was malformed or broke off."
        return "" if reply.finish else broken

    def _why_cut_off(self, reply: _Reply, limit: int) -> str:
        more = "Ask for less" if limit == self._cap else "Set the model with more --reply-tokens"
        tokens = f"the {'cap' if limit == self._cap else 'limit'} of {limit:,} tokens"
        if reply.shows_reasoning:
            return (
                f"{self.name}'s reply was cut off, as its reasoning counts toward {tokens}. "
                f"{more}, or give a lower --reasoning-effort."
            )
        return (
            f"{self.name}'s reply was cut off, by {tokens} or by the size of its context. "
            f"{more}, or try again."
        )


def _wants_the_new_name(refusal: str) -> bool:
    return "max_completion_tokens" in refusal and "too large" not in refusal


def _chunks_of(stream: Stream[ChatCompletionChunk]) -> Iterable[ChatCompletionChunk]:
    """Some gateways ignore the request to stream, and send the whole reply at once."""
    from openai.types.chat import ChatCompletionChunk

    if not stream.response.headers.get("content-type", "").startswith("application/json"):
        return stream
    whole = json.loads(stream.response.read())
    if "choices" not in whole:
        raise ValueError(message_in(whole))
    choices = [{**each, "delta": each.get("message")} for each in whole["choices"]]
    return [ChatCompletionChunk.construct(choices=choices, usage=whole.get("usage"))]


def _text(delta: object, *names: str) -> str:
    return next(filter(None, (getattr(delta, name, None) for name in names)), "")


def _count(counts: object, name: str) -> int:
    number = getattr(counts, name, 0)
    return number if isinstance(number, int) and number > 0 else 0
