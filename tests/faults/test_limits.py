"""The limits are as documented, and what passes one is turned away without much work."""

import json
import re
import subprocess
import sys
from pkgutil import resolve_name

import pytest

from tests.faults.excesses import EXCESSES
from tests.platforms import skip_without

CONSTANTS = {
    "Files and folders that are published": "publishing.choosing:MOST_FILES",
    "Size of one published file": "publishing.choosing:LARGEST_FILE",
    "Size of all the published files": "publishing.choosing:LARGEST_FOLDER",
    "Paths of one kind that the report names": "publishing.report:MOST_NAMED",
    "Size of a notebook or a journal that is graded": "grading.submissions:LARGEST_SUBMISSION",
    "Lines of commands in a submission": "grading.grades:MOST_LINES",
    "Time that a submission's commands take": "grading.grades:MOST_SECONDS",
    "Refused lines in a row of grades": "grading.reports:MOST_REFUSED",
    "Size of a YAML file, or of a mounted Python file": "storage.yaml.loading:MAX_FILE_BYTES",
    "Size of any file that is read": "storage.files:MAX_READ_BYTES",
    "Maps and lists inside each other": "storage.yaml.loading:MAX_NESTING",
    "What one file's aliases stand for": "storage.yaml.loading:MAX_ALIAS_EXPANSION",
    "Parsing spent on mending one file": "storage.yaml.repair:MAX_REPAIR_WORK",
    "Size of `floor.svg`": "features.floor.drawing:LARGEST_FLOOR",
    "A `README.md` in LOOK": "commands.describe.rooms:LONGEST_README",
    "A text file in EXAMINE": "commands.describe.things:MOST_LINES",
    "Prototypes of prototypes": "world.dialects.prototypes:LONGEST_CHAIN",
    "Pictures in one reply": "features.pictures.gallery:MOST_PICTURES",
    "Further pictures that are named": "features.pictures.gallery:MOST_NAMED",
    "Bytes of all the pictures in one reply": "features.pictures.gallery:MOST_BYTES",
    "Longest side of a picture, as shown": "features.pictures.blocks:LONGEST_SIDE",
    "Size of a picture's file": "features.pictures.scaling:LARGEST_FILE",
    "Size of a picture's file in a published notebook": (
        "features.pictures.scaling:LARGEST_UNSCALED"
    ),
    "Pixels in a picture's file": "features.pictures.scaling:MOST_PIXELS",
    "Folders above a room": "world.atlas:DEEPEST",
    "Folders above a thing in containers": "rules.inventory:DEEPEST_NESTING",
    "Rooms read to find one by its `name`": "rules.room_names:MOST_ROOMS_READ",
    "Rooms on one map": "features.map.verbs:MOST_ROOMS",
    "Rooms that a map's links go round": "features.map.graphviz_layout:MOST_OBSTACLES",
    "Lines of sight tried for a map with no Graphviz": "features.map.detours:MOST_SIGHTINGS",
    "Things on one floor": "features.floor.plans:MOST_THINGS",
    "Doors on one floor": "features.floor.plans:MOST_DOORS",
    "Length of an observation": "gym.environment:LONGEST_OBSERVATION",
    "Steps of an episode whose history is kept": "gym.environment:STEPS_KEPT",
    "Length of a command": "commands.parsing:LONGEST_LINE",
    "Commands in one line, with one for each thing of a list or of `all`": (
        "commands.lines:MOST_COMMANDS"
    ),
    "Things in one list, or that `all` could mean": "commands.several_things:MOST_THINGS",
    "Words in a command that is reworded": "commands.rewording:MOST_WORDS",
    "Pronouns in one command": "commands.pronouns:MOST_PRONOUNS",
    "Seconds of one MCP `wait`": "cli.server:LONGEST_WAIT",
    "What an MCP agent has heard and is yet to be told": "cli.watching:MOST_KEPT",
    "Lines of a terminal's history": "cli.terminal:REMEMBERED_LINES",
    "Length of a condition": "world.conditions:LONGEST",
    "Budget of CONTEXT": "rules.context:LARGEST_BUDGET",
    "Things in one BUY": "features.belongings.shopping:MOST_BOUGHT",
    "Stops in one DRAG": "features.floor.verbs:MOST_STOPS",
    "Lists that set each other off": "rules.do_lists:DEEPEST",
    "Steps in one command, or in one action or hook on a tick": "rules.do_lists:MOST_STEPS",
    "Steps that a `spawn` counts as": "rules.do_lists:COST_OF_A_SPAWN",
    "Bytes of an edited file that count as one step": "rules.do_lists:BYTES_AS_ONE",
    "Logo steps that count as one": "features.turtle.programs:STEPS_AS_ONE",
    "Characters and rooms that one count reads": "features.simulation.counting:MOST_COUNTED",
    "Those that count as one step": "features.simulation.counting:COUNTED_AS_ONE",
    "Values in braces in one text": "rules.templates:MOST_VALUES",
    "Length of a value that braces show": "rules.templates:LONGEST_VALUE",
    "`after` steps waiting at once": "rules.timers:MOST_WAITING",
    "Ticks that an `after` waits": "world.dialects.steps:LONGEST_WAIT",
    "A file from `%%world_file`, with its path and escapes": "commands.parsing:LONGEST_LINE",
    "Ticks in one TICK": "rules.clock:MOST_TICKS",
    "Events that one TICK returns": "rules.clock:MOST_EVENTS",
    "Ticks of one TICK whose needs are kept for NEEDS": "rules.clock:TICKS_NOTED",
    "Free steps for each action or hook on a tick": "rules.clock:FREE_STEPS",
    "Other steps of `do:` lists in one TICK": "rules.clock:MOST_STEPS",
    "Length of a program": "features.turtle.logo.reading:LONGEST",
    "Turns of loops and calls, weighted by their length": (
        "features.turtle.logo.machine:MOST_STEPS"
    ),
    "Lines drawn by one command": "features.turtle.logo.turtle:MOST_POINTS",
    "Length of a LABEL": "features.turtle.logo.turtle:LONGEST_LABEL",
    "Height of a LABEL": "features.floor.strokes:TALLEST_LABEL",
    "Pairs of lines that PENREVERSE compares in one command": (
        "features.floor.reversing:MOST_COMPARISONS"
    ),
    "Lines that one command PRINTs": "features.turtle.logo.machine:MOST_PRINTED",
    "Items or letters, made or compared, that count as one step": (
        "features.turtle.logo.machine:ITEMS_AS_ONE"
    ),
    "Length of a word, a list or an array, and of all that is printed": (
        "features.turtle.logo.values:LONGEST_VALUE"
    ),
    "One rider's variables and properties, between lines": "features.turtle.programs:MOST_STORED",
    "Runs of cells that FILL looks at in one command": "features.floor.flooding:MOST_RUNS",
    "Depth of calls": "features.turtle.logo.machine:DEEPEST_CALL",
    "Depth of brackets": "features.turtle.logo.values:DEEPEST_BRACKETS",
    "Distance from the centre": "features.turtle.logo.turtle:FARTHEST",
    "Rooms that one item passes through": "features.pipelines.batches:MOST_HOPS",
    "Items that any RUN may process": "features.pipelines.running:RUNS_ANYWAY",
    "Items processed for each that was waiting": "features.pipelines.running:RUNS_AN_ITEM",
    "A script's time, unless its room sets a `timeout`": "features.pipelines.scripts:USUAL_SECONDS",
    "A script's `timeout`": "features.pipelines.scripts:LONGEST_SECONDS",
    "A script's output": "features.pipelines.scripts:MOST_OUTPUT",
    "Seconds between an upload's 1 MiB pieces": "storage.watching.finished:UPLOAD_PAUSE_SECONDS",
    "Bytes of one file in the journal": "storage.kept_contents:MOST_IN_JOURNAL",
    "Old paths watched for a stale save": "world.stale_saves:MOST_REMEMBERED",
    "A line of a transcript": "commands.parsing:LONGEST_LINE",
    "Kept for what was built in a view, for each play folder": "world.copies.keeping:MOST_BUILT",
    "Tries to copy a world whose files keep moving": "world.copies.copying:TRIES",
    "Size of a world that is forked": "world.copies.forking:MOST_BYTES",
    "Exits, things, characters or belongings in an observation, of each": (
        "features.agents.sight:MOST_OF_A_KIND"
    ),
    "A room's description in an observation": ("features.agents.observing:LONGEST_DESCRIPTION"),
    "A name in an observation": ("features.agents.observing:LONGEST_NAME"),
    "Entries of `heard`": ("features.agents.observing:MOST_HEARD"),
    "One entry of `heard`": ("features.agents.observing:LONGEST_HEARD"),
    "New chat that one observation reads": ("features.agents.hearing:MOST_BYTES_READ"),
    "Admissible commands": ("features.agents.admitting:MOST_COMMANDS"),
    "Commands tried for one list": ("features.agents.admitting:MOST_TRIED"),
    "Optional parts of a command's pattern": "commands.vocabulary:MOST_OPTIONS",
    "Size of a message": "chat.writing:LARGEST_MESSAGE",
    "Length of a log's name or an agent's id": "chat.names:LONGEST",
    "Nesting of a record": "chat.records:DEEPEST",
    "Steps of SIMULATE": "features.conversation.simulation:MOST_STEPS",
    "Tokens asked for in one reply": "conversation.endpoints:USUAL_CAP",
    "Retries of a busy service": "conversation.services:MOST_RETRIES",
    "Choices in a reply's schema": "conversation.schemas:MOST_CHOICES",
    "Characters in a sentence for the dungeon master": (
        "features.conversation.dungeon_master.verbs:LONGEST_SENTENCE"
    ),
    "Commands in one of its replies": "features.conversation.dungeon_master.prompts:MOST_COMMANDS",
    "Calls for one sentence's commands": "features.conversation.dungeon_master.playing:MOST_ROUNDS",
    "Commands read from one prose `effect`": "features.conversation.effects:MOST_COMMANDS",
    "Runs in one experiment": "experiments.design:MOST_RUNS",
    "Rows of one experiment": "experiments.design:MOST_ROWS",
    "Statuses that an experiment keeps": "experiments.design:MOST_STATUSES",
    "Statuses or events listed at once": "experiments.results:MOST_LISTED",
    "Combinations that are plotted": "experiments.summary:MOST_LINES",
    "Failed runs that are shown": "experiments.summary:MOST_FAILURES",
    "Plots in a lab, besides the needs": "features.simulation.lab_plots:MOST_PLOTS",
    "Lines in one of a lab's plots": "features.simulation.lab_plots:MOST_LINES",
    "Points in one of a lab's lines": "features.simulation.lab_plots:MOST_POINTS",
    "Characters drawn in a lab": "widgets.lab:MOST_DRAWN",
    "Cells in a lab's grid": "widgets.lab_stage:MOST_CELLS",
    "Items of a container or a queue in a pie, or targets of its GIVE or PUT": (
        "commands.describe.choices:MOST_LISTED"
    ),
    "Things inside all the containers in a pie": "commands.describe.choices:MOST_INSIDE",
    "Live views in one kernel": "widgets.cells:MOST_VIEWS",
}


def test_the_table_of_limits_has_the_figures_in_the_code(checkout):
    page = (checkout / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|[^|]*\| ([^|]+) \| ([\d,]+)( MiB)?", page, re.MULTILINE)
    stated = {what: int(n.replace(",", "")) * (2**20 if mib else 1) for what, n, mib in rows}
    assert stated == {what: resolve_name(f"moollm_nb.{name}") for what, name in CONSTANTS.items()}


@pytest.fixture(scope="module")
def outcomes(checkout, tmp_path_factory):
    skip_without("fork")
    command = [sys.executable, "-m", "tests.faults.excesses", tmp_path_factory.mktemp("excesses")]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=True)
    return dict(map(json.loads, done.stdout.splitlines())), done.stderr


@pytest.mark.parametrize("excess", EXCESSES)
def test_too_much_is_turned_away_within_a_cap_on_memory_and_time(outcomes, excess):
    said, tracebacks = outcomes
    assert excess in said, tracebacks or "It ran out of processor time."
    assert EXCESSES[excess][2] in said[excess]
