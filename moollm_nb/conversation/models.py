"""The one door to a model: each call is checked against the budget, counted and recorded."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sized
from copy import copy
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import structs

from moollm_nb.commands.background import IN_A_BROWSER
from moollm_nb.conversation.endpoints import THINKING_TOKENS, Endpoint
from moollm_nb.conversation.recordings import Recorder, Replay
from moollm_nb.conversation.requests import Answer, Interrupted, OnText, Request, Source
from moollm_nb.conversation.services import Service
from moollm_nb.conversation.usage import Budget, ModelError, Prices, Usage, check_amount
from moollm_nb.world.errors import CommandError, offer

HOW_TO_SET = (
    "A browser cannot call one, but can replay one: %world replay FILE"
    if IN_A_BROWSER
    else "Set one with %world model NAME [BASE-URL], or %world replay FILE."
)


class _Account:
    """A budget and what has been spent of it. A model shares it with its forks."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.spent = budget, Usage()
        self.lock = threading.RLock()  # Or two calls could both fit the same budget.


class Model:
    """A language model. It is false until `use` or `replay` has said which."""

    def __init__(self) -> None:
        self.spent = Usage()
        self._source: Source | None = None
        self._recorder: Recorder | None = None
        self._account = _Account(Budget())

    def __bool__(self) -> bool:
        return self._source is not None

    def __repr__(self) -> str:
        return f"<Model {self.name or 'not set'}>"

    @property
    def name(self) -> str:
        return self._source.name if self._source else ""

    @property
    def service(self) -> Service | None:
        return self._source.service if isinstance(self._source, Endpoint) else None

    @property
    def recorder(self) -> Recorder | None:
        return self._recorder

    def use(
        self,
        name: str,
        base_url: str | None = None,
        *,
        prices: tuple[float, ...] = (),
        budget: float | None = None,
        token_budget: int | None = None,
        timeout: float = 120,
        reply_tokens: int = 300,
        temperature: float | None = None,
        reasoning_effort: str | None = None,
    ) -> Self:
        """Use an OpenAI-compatible endpoint. `prices` are input, output and cached, a million."""
        if not isinstance(prices, Sized) or len(prices) not in (0, 2, 3):
            raise CommandError("Give prices as input,output or as input,output,cached.")
        if budget is not None and not prices:
            raise CommandError("A budget in dollars needs prices. Give them, or a token budget.")
        check_amount("The temperature", temperature)
        check_amount("The time-out", timeout)
        if not (name.strip() and timeout and isinstance(reply_tokens, int) and reply_tokens > 0):
            raise CommandError("A model needs a name, and a time-out and reply tokens above 0.")
        if reasoning_effort not in (None, *THINKING_TOKENS):
            efforts = offer("Choose from", THINKING_TOKENS)
            raise CommandError(f"{reasoning_effort!r} is not a reasoning effort.{efforts}")
        limits, service = Budget(budget, token_budget), Service.for_chat(base_url, timeout)
        self._source = Endpoint(
            name, service, Prices(*prices), reply_tokens, temperature, reasoning_effort
        )
        self._account = _Account(limits)
        return self

    def record(self, file: str | Path) -> Self:
        """Save every exchange from now on."""
        if isinstance(self._source, Replay):
            raise CommandError("A replay cannot be recorded. First: %world model NAME [BASE-URL]")
        self._recorder = Recorder(Path(file).expanduser())
        return self

    def replay(self, file: str | Path) -> Self:
        """Serve a recording's answers in place of a model's."""
        self._source = Replay(Path(file).expanduser())
        self._recorder, self._account = None, _Account(Budget())
        return self

    def fork(self) -> Self:
        """Return a copy that shares the budget. A replay goes on separately in each."""
        fork = copy(self)
        if isinstance(self._source, Replay):
            fork._source = self._source.fork()
        return fork

    def require(self, purpose: str) -> None:
        if not self:
            raise ModelError(f"{purpose} needs a model. {HOW_TO_SET}")

    def ask(
        self,
        request: Request,
        charge: Callable[[Usage], object] = lambda usage: None,
        on_text: OnText = lambda text: None,
        through: Callable[[], Source] | None = None,
    ) -> Answer:
        """Ask within the budget. `through` makes another source, unless this is a replay."""
        source = through() if through and not isinstance(self._source, Replay) else self._source
        if source is None:
            raise ModelError(f"That needs a model. {HOW_TO_SET}")
        request = structs.replace(request, system=_sound(request.system), user=_sound(request.user))
        used, account = Usage(), self._account
        try:
            with account.lock:
                account.budget.check(account.spent, allowed := source.at_most(request))
                try:
                    answer = source.answer(request, on_text)
                    used = answer.usage
                    # A model that turns out to reason is given room for that, and one more try.
                    if answer.cut_off and (more := source.at_most(request)).output > allowed.output:
                        account.budget.check(account.spent + used, more, f"{answer.fault} ")
                        answer = source.answer(request, on_text)
                        used += answer.usage
                except Interrupted as stop:
                    used += stop.usage
                    raise
                finally:
                    self.spent, account.spent = self.spent + used, account.spent + used
                answer = structs.replace(answer, text=_sound(answer.text), usage=used)
                if self._recorder:
                    self._recorder.add(request, answer)
        finally:
            if used.calls:
                charge(used)
        if answer.fault:
            raise ModelError(answer.fault)
        return answer


def shape(**fields: dict[str, Any]) -> dict[str, Any]:
    """Return an object's schema. Every key is required, or a small model leaves most out."""
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def one_of(choices: list[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(dict.fromkeys(choices))}


def text_in(answer: Answer) -> str:
    """Return a reply's text, unless it has none."""
    if not answer.text.strip():
        raise ModelError(f"{answer.model} gave an empty reply.")
    return answer.text


def object_in(answer: Answer) -> dict[str, Any]:
    """Return a reply's JSON object, even if the model has put a fence or remarks around it."""
    text = text_in(answer)[answer.text.find("{") : answer.text.rfind("}") + 1]
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (ValueError, RecursionError):
        raise malformed(answer, "it is not a JSON object") from None


def malformed(answer: Answer, why: str) -> ModelError:
    return ModelError(
        f'{answer.model} gave a malformed reply: {why}. It began "{answer.text[:60]}"'
    )


def _sound(text: str) -> str:
    """Half of a surrogate pair can be neither sent nor saved."""
    return text.encode(errors="replace").decode()
