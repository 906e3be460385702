"""The keys that play reads, where each belongs, and what kind of value it takes.

A map here stands for a map in the file, or for a list of such maps.
"""

from enum import Enum, auto

from moollm_nb.world.dialects.sheets import WRAPPERS

ANY_NAME = "*"  # A key that the author chooses, such as an exit's name or a verb.
SHORT_FORM = "="  # What may be written in place of the whole map, as in `arrow: 500`.
HOOKS = ("on_enter", "on_exit", "on_tick", "on_item_added")


class Kind(Enum):
    """What a field holds."""

    ANY = auto()
    YES_OR_NO = auto()
    NUMBER = auto()
    WORD = auto()  # One that play may look for, such as `off` or `secret`.
    WORDS = auto()  # One such word, or a list of them.
    NEVER = auto()  # For a map that has no short form.


Schema = dict[str, "Schema | Kind"]


def _keys(
    plain: str = "", *, flags: str = "", numbers: str = "", word: str = "", words: str = ""
) -> Schema:
    """A schema from the names of each kind of field."""
    groups = zip(Kind, (plain, flags, numbers, word, words), strict=False)
    return {key: kind for kind, keys in groups for key in keys.split()}


# Rooms, things and characters share one schema, as one file may be a thing and a room at once.
SHEET: Schema = {}

STEP = _keys("say tell set add spawn remove run if flag unflag chance after move")
STEP |= {"then": STEP, "else": STEP, "end": _keys("win lose")}
HOOK: Schema = {"do": STEP}
ANSWER = HOOK | _keys("response if", flags="hidden", words="aliases")
_LOCK = _keys("unlock_with", flags="locked") | {"lock": _keys("key")}
_EXIT = _LOCK | _keys("to destination description guard requires", flags="hidden belt")
_EXIT |= _keys("direction name id", words="aliases") | {"condition": {"pass": _keys("to")}}
_ACTION = HOOK | _keys(
    "action verb command name description response result message effect "
    "guard condition requires score_if trigger if",
    flags="hidden",
    numbers="score_bonus",
    words="aliases satisfies",
)
_ACTION |= {"score": _keys(numbers=f"base {SHORT_FORM}")}
_ACTION |= {"topics": {ANY_NAME: ANSWER}}
ACTIONS: Schema = {ANY_NAME: _ACTION}
_ACCESS = _keys("requires", word="visibility", words="who_allowed who_denied")
_POINT = _keys(numbers="x y z") | {SHORT_FORM: Kind.NEVER}
_NUMBERS: Schema = {ANY_NAME: Kind.NUMBER}
_WANT = _keys("item", numbers="count", word="priority", words="tags")
_GOAL = _keys("id name description when hints")
_START = _keys("starting_room current_room")
_STAGE = _keys(
    "script prompt llm_prompt pre_process post_process output_format", numbers="batch_size timeout"
) | {"routing_rules": _keys("if default", words="throw_to")}
_INNER: Schema = {ANY_NAME: SHEET}

SHEET |= _LOCK | _ACCESS | _START | _STAGE
SHEET |= _keys(
    "name title id purpose home entrance rules ambient atmosphere context emoji icon file ref "
    "pen_color procedures rider flags active_players conversation agent parameters situation "
    "pen_mode edges palette",
    flags="portable takeable can_take is_vehicle is_dark requires_light light_source lit "
    "autonomous remember_visitors pen_down shown requires_room_yml",
    numbers="stack_limit context_budget heading pen_width label_height needs_max",
    word="lighting open activation",
    words="type tags aliases interests",
)
SHEET |= _keys("prototype plots")
SHEET |= dict.fromkeys(WRAPPERS, SHEET)
SHEET |= dict.fromkeys(("objects", "contents", "contains", "inventory", "npcs"), _INNER)
SHEET |= dict.fromkeys(("regions", "zones", "flyweight"), _INNER)
SHEET |= dict.fromkeys(("advertisements", "actions", "commands", "responses"), ACTIONS)
SHEET |= _keys("methods activities text content menu price cost currency served_by")
SHEET |= _keys(flags="edible drinkable wearable worn")
SHEET |= dict.fromkeys(HOOKS, HOOK)
SHEET |= {
    "description": _keys("short long"),
    "location": _keys("current"),
    "state": _keys(flags="lit locked", word=SHORT_FORM),
    "exits": {ANY_NAME: _EXIT, SHORT_FORM: Kind.NEVER},
    "access": _ACCESS,
    "topics": {ANY_NAME: ANSWER},
    "accepts": {ANY_NAME: ANSWER},
    "greeting": ANSWER,
    "privacy": _keys(flags="eavesdropping visible_from_parent"),
    "narrative": {"on_enter": HOOK, "on_exit": HOOK},
    "inherits": SHEET,
    "defaults": {"room": SHEET},
    "navigation": _START,
    "goals": {ANY_NAME: _GOAL},
    "needs": _NUMBERS,
    "decay": _NUMBERS | {SHORT_FORM: Kind.NUMBER},
    "sims": {"needs": _NUMBERS},
    "position": _POINT,
    "world_position": _POINT,
    "grid_cell": _keys("item_type") | {"coordinates": _POINT},
    "stacks": {ANY_NAME: _keys("instances", numbers=f"count {SHORT_FORM}", words="tags")},
    "relationships": {ANY_NAME: _keys("reputation memory", numbers="visits")},
    "working_set": _keys("path file priority"),
    "processor": _STAGE | _keys("type command"),
    "logistics": _keys("network", numbers="bots load", word="mode")
    | {"request_list": _WANT, "on_item_added": HOOK},
    "logistic_advertisements": {ANY_NAME: _ACTION | {"wants": _WANT}},
    "agents": _keys("name description folder", flags="human"),
    "artifacts": _keys("name body", flags="transient", words="to"),
}
