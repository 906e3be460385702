"""The clockwork that gives this lighthouse its signal: two flashes, then the dark."""


def flash() -> str:
    return "* "


def dark(seconds: int) -> str:
    return ". " * seconds


def signal(flashes: int = 2) -> str:
    return flash() * flashes + dark(8)
