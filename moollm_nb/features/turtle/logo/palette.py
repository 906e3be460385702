"""Logo's colours: a number, a name, a hex code, or a list of red, green and blue."""

from collections.abc import Mapping

from moollm_nb.features.floor import colours
from moollm_nb.features.floor.strokes import is_colour
from moollm_nb.features.turtle.logo.values import LogoError, Value, as_number, as_text
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean

# Logo's sixteen numbered colours, by their names in SVG.
_CODES = {
    "black": "#000",
    "blue": "#00f",
    "lime": "#0f0",
    "cyan": "#0ff",
    "red": "#f00",
    "magenta": "#f0f",
    "yellow": "#ff0",
    "white": "#fff",
    "brown": "#a52a2a",
    "tan": "#d2b48c",
    "forestgreen": "#228b22",
    "aquamarine": "#7fffd4",
    "salmon": "#fa8072",
    "purple": "#800080",
    "orange": "#ffa500",
    "grey": "#808080",
}
NUMBERED = tuple(_CODES)
CHANGEABLE = range(8, 256)

Palette = Mapping[int, str]  # The numbers that SETPALETTE has given other colours.


def colour_of(value: Value, palette: Palette) -> str:
    """Turn a Logo colour into one that SVG knows."""
    if isinstance(value, tuple):
        return _mixed(value)
    name = as_text(value).lower()
    if (number := value if type(value) is float else values.number(name)) is not None:
        return palette.get(int(number), NUMBERED[int(number) % len(NUMBERED)])
    name = "forestgreen" if name == "forest" else name
    if not is_colour(name):
        hint = did_you_mean(name, colours.NAMES) or " Try red, #e94560, or a number up to 15."
        raise LogoError(f'"{name}" is not a colour.{hint}')
    return name


def reported(colour: str, palette: Palette) -> Value:
    """Give a colour back to Logo: its number if it has one, or else its list or its name."""
    for number, each in {**dict(enumerate(NUMBERED)), **palette}.items():
        if each == colour:
            return float(number)
    return percentages(colour)


def percentages(colour: str) -> Value:
    """List a colour's red, green and blue, in the fewest digits that give the same colour."""
    code = _CODES.get(colour, colour)
    if not code.startswith("#"):
        return colour
    parts = bytes.fromhex(code[1:] if len(code) > 4 else "".join(2 * each for each in code[1:]))
    return tuple(
        round(part / 2.55, 0 if round(round(part / 2.55) * 255 / 100) == part else 1)
        for part in parts
    )


def _mixed(parts: tuple[Value, ...]) -> str:
    numbers = [as_number(each, "a colour's list") for each in parts]
    if len(numbers) != 3 or not 0 <= min(numbers) <= max(numbers) <= 255:
        raise LogoError(
            f"{as_text(parts)} is not a colour. Give red, green and blue, each from 0 to 100."
        )
    full = 100 if max(numbers) <= 100 else 255  # Several other Logos count to 255.
    return "#" + bytes(round(each * 255 / full) for each in numbers).hex()
