"""Weather: a sky that turns with the clock, and a puddle that remembers the rain."""

from collections.abc import Iterator
from importlib.resources import files

from moollm_nb.extend import NoMatch, Reply, SavedState, Slot, Turn, View, command, on_tick

SKIES = {  # In the order in which they come round.
    "sun": "The sun is out.",
    "cloud": "Clouds drift in from the sea.",
    "rain": "Rain patters on the roof.",
    "rainbow": "A rainbow stands over the water.",
}
DEEPEST_PUDDLE = 5


class Weather(SavedState, frozen=True):
    sky: str = "sun"
    puddle: int = 0  # Its depth, in fingers.


def read_sky(turn: Turn, word: str) -> str:
    if word.lower() not in SKIES:
        raise NoMatch(f'The sky cannot do "{word}". It can do: {", ".join(SKIES)}.')
    return word.lower()


SKY = Slot("SKY", read_sky, suggest=lambda turn: SKIES, most_words=1)


@command("weather")
def weather(turn: Turn) -> Reply:
    """Look out of the window."""
    now = Weather.load(turn)
    value = {"sky": now.sky, "puddle": now.puddle, "caption": SKIES[now.sky], "skies": list(SKIES)}
    return Reply(SKIES[now.sky], "There is a puddle." if now.puddle else "", value=value)


@command("wish for SKY", character=True)
def wish(turn: Turn, sky: str) -> str:
    """Wish for other weather. It always works."""
    change_sky(turn, sky)
    return f"You wish for {sky}. {SKIES[sky]}"


@on_tick
def turn_the_sky(turn: Turn, tick: int) -> Iterator[tuple[str, str]]:
    order = list(SKIES)
    sky = order[(order.index(Weather.load(turn).sky) + 1) % len(order)]
    change_sky(turn, sky)
    yield "The sky", SKIES[sky]


def change_sky(turn: Turn, sky: str) -> None:
    """Set the sky. Rain fills the puddle, and sun dries it."""
    puddle = Weather.load(turn).puddle + {"rain": 2, "sun": -1}.get(sky, 0)
    Weather(sky, max(0, min(puddle, DEEPEST_PUDDLE))).save(turn)


WINDOW = View(
    "weather",
    script=(files(__name__) / "window.js").read_text(encoding="utf-8"),
    styles=(files(__name__) / "window.css").read_text(encoding="utf-8"),
)
