"""A connection to a service that speaks OpenAI's API: its key, its retries and its errors."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from moollm_nb.commands import background
from moollm_nb.conversation.requests import Interrupted
from moollm_nb.conversation.usage import ModelError, Usage

if TYPE_CHECKING:
    from openai import APIStatusError, OpenAI

T = TypeVar("T")

OPENAI = "https://api.openai.com/v1"
OUR_KEY, OPENAI_KEY = "MOOLLM_API_KEY", "OPENAI_API_KEY"
THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
SHORTEST_SECRET = 8  # Local servers are given keys like "none", which is also a word.
BUSY = (429, 503)
MOST_RETRIES = 3
FIRST_PAUSE = 0.5  # Seconds, doubled at each retry, where a service does not say how long.


class Service:
    """A connection, and plain words for the ways in which it fails. It never shows the key."""

    def __init__(self, url: str, timeout: float, key: str, remedy: str) -> None:
        """`remedy` tells the user how to give this service a key."""
        if background.IN_A_BROWSER:
            raise ModelError("A browser cannot call a model. It can replay one: %world replay FILE")
        try:
            import openai
        except ImportError:
            raise ModelError("A model needs the openai package: %pip install openai") from None
        self.url, self.host = url, _host_of(url)
        self._key, self._timeout, self._remedy = key, timeout, remedy
        if not key and self.host == "api.openai.com":
            raise ModelError(f"{remedy}, or give a base URL.")
        if not (key.isascii() and key.isprintable()):
            raise ModelError("The key in the environment has characters that no key has.")
        token = key or "none"  # Given no key, the library would take OPENAI_API_KEY.
        self.client: OpenAI = openai.OpenAI(
            base_url=url,
            api_key=token,
            timeout=timeout,
            max_retries=0,  # Its own retries know no deadline, and repeat calls that were paid for.
            default_headers={} if _is_usual(url) else {"Authorization": f"Bearer {token}"},
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [_drop_openai_headers]}),
        )

    @classmethod
    def for_chat(cls, base_url: str | None, timeout: float) -> Service:
        """Connect with MOOLLM_API_KEY, or else with OPENAI_API_KEY if that may go there."""
        url = base_url or _usual_url()
        is_local = _origin(url)[1] in THIS_COMPUTER and not os.environ.get("OPENAI_BASE_URL")
        key = _key_in(OUR_KEY) or (_key_in(OPENAI_KEY) if _is_usual(url) or is_local else "")
        return cls(url, timeout, key, f"Set {OUR_KEY} in the environment, then the model again")

    @classmethod
    def for_pictures(
        cls, base_url: str | None, timeout: float, key_variable: str, chat: Service | None
    ) -> Service:
        """Connect with the named key, or else with one that is already meant for that host."""
        url = base_url or _usual_url()
        if key_variable:
            key = _key_in(key_variable)
        elif chat and _origin(chat.url) == _origin(url):
            key = chat._key
        else:
            key = _key_in(OPENAI_KEY) if _is_usual(url) else ""
        variable = key_variable or "the variable that the image model's key_variable names"
        return cls(url, timeout, key, f"Set {variable} in the environment")

    def send(self, call: Callable[[float], T]) -> T:
        """Make a call, giving it the seconds that are left. Repeat it while the service is busy."""
        import openai

        deadline, left = time.monotonic() + self._timeout, self._timeout
        for retry in range(MOST_RETRIES):
            try:
                return call(left)
            except openai.APIStatusError as error:
                asked = _pause_asked_for(error)
                pause = FIRST_PAUSE * 2**retry if asked is None else asked
                left = deadline - time.monotonic() - pause
                if error.status_code not in BUSY or _is_out_of_credit(error) or left <= 0:
                    raise
            try:
                time.sleep(pause)
            except KeyboardInterrupt:
                raise Interrupted(Usage()) from None
        return call(left)

    def scrubbed(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text

    def explain(self, error: Exception) -> str:
        import openai

        if "Timeout" in type(error).__name__:  # In mid-stream it is the HTTP library's own.
            return f"{self.host} timed out: nothing came for {self._timeout:g} seconds."
        if isinstance(error, openai.APIConnectionError):
            return f"Cannot reach {self.host}, or it hung up. Is the server running?"
        if isinstance(error, openai.AuthenticationError):  # Its text may quote part of the key.
            unsent = "" if self._key else " No key that is set is for that host, so none was sent."
            return f"{self.host} refused the key (401). {self._remedy}.{unsent}"
        detail = self.scrubbed(message_in(getattr(error, "body", None) or error))[:200]
        if not isinstance(error, openai.APIStatusError):
            return f"The reply from {self.host} was malformed or broke off: {detail}"
        if error.status_code not in BUSY or _is_out_of_credit(error):
            return f"{self.host} refused the request ({error.status_code}): {detail}"
        state = "limiting requests (429)" if error.status_code == 429 else "unavailable (503)"
        when = f"in {pause:,.0f} seconds" if (pause := _pause_asked_for(error)) else "later"
        return f"{self.host} is {state}. Try again {when}. It said: {detail}"


def message_in(body: object) -> str:
    """Return an error's message, on one line, from whatever a service has wrapped it in."""
    if isinstance(body, list) and body:
        return message_in(body[0])
    if isinstance(body, dict) and (inner := body.get("message") or body.get("error")):
        return message_in(inner)
    return " ".join(str(body).split())


def _pause_asked_for(error: APIStatusError) -> float | None:
    """Return the seconds that a service says to wait. Gemini says so in the body."""
    headers = error.response.headers
    after = headers.get("retry-after", "")
    in_body = "".join(re.findall(r"retryDelay\W+([\d.]+)s", str(error.body))[:1])
    for text, unit in ((headers.get("retry-after-ms", ""), 0.001), (after, 1), (in_body, 1)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
            return float(text) * unit
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(after):
            return max(0, mktime_tz(date) - time.time())
    return None


def _is_out_of_credit(error: APIStatusError) -> bool:
    """Say whether a 429 is the kind that no wait will cure."""
    return error.code == "insufficient_quota"


def _drop_openai_headers(request: Any) -> None:
    """Remove the headers that the library takes from the environment, unless at their own host."""
    if not _is_usual(str(request.url)):
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        names = {line.partition(":")[0].strip().lower() for line in custom} - {"authorization"}
        for name in {"openai-organization", "openai-project", *names}:
            request.headers.pop(name, None)


def _key_in(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _usual_url() -> str:
    return os.environ.get("OPENAI_BASE_URL") or OPENAI


def _is_usual(url: str) -> bool:
    """Say whether a URL is at the service that the OPENAI_ variables are for."""
    with suppress(ModelError):
        return _origin(url) == _origin(_usual_url())
    return False


def _origin(url: str) -> tuple[str, str, int]:
    """Return a URL's scheme, host and port, or refuse it if it is no base URL."""
    with suppress(ValueError):
        parts = urlsplit(url)
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        if usual_port and parts.hostname and url.isprintable() and " " not in url:
            return parts.scheme, parts.hostname, parts.port or usual_port
    raise ModelError("That is not a base URL. One looks like http://localhost:11434/v1")


def _host_of(url: str) -> str:
    """Return only a URL's host and port, since the rest may hold a password."""
    _, host, port = _origin(url)
    return f"{host}:{port}" if urlsplit(url).port else host
