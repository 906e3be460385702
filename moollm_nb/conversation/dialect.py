"""Reading a pack's template, and the settings in a ROOM.yml, as authors write them."""

from dataclasses import dataclass
from typing import Any

from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.state import Artifact, settings_from
from moollm_nb.storage import paths
from moollm_nb.storage.encodings import decode
from moollm_nb.storage.files import Files
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import retorts_of
from moollm_nb.world.dialects.sheets import Sheet, read_sheet
from moollm_nb.world.errors import CommandError


@dataclass(frozen=True)
class Template:
    """What a conversation starts with. Its settings are unchecked, and audiences are names."""

    agents: list[Agent]
    settings: object
    situation: str
    time: str
    artifacts: list[Artifact]


def read_template(files: Files, file: str) -> Template:
    sheet = read_sheet(files, file)
    fields = sheet.fields
    if not (count := len(values.several(fields.get("agents")))):
        raise CommandError(f"{file} has no list of agents.")
    return Template(
        [_agent(files, sheet.part("agents", place)) for place in range(count)],
        fields.get("settings"),
        values.prose(fields.get("situation")),
        _clock(fields.get("time")),
        [_artifact(each) for each in values.several(fields.get("artifacts"))],
    )


def world_settings(written: Any) -> dict[str, Any]:
    """Return a file's settings, checked, and without the image model, which costs money."""
    settings = {key: each for key, each in values.mapping(written).items() if key != "image_model"}
    settings_from(settings)
    return settings


def _agent(files: Files, entry: Sheet) -> Agent:
    fields = entry.fields
    human = values.yes(fields.get("human"))
    agent = Agent(
        values.line(fields.get("name")), values.prose(fields.get("description")), human=human
    )
    agent.retorts = retorts_of(entry)
    if written := values.text(fields.get("folder")):
        if not (own := paths.resolve(paths.ROOT, written)) or not files.kind(own):
            raise CommandError(f"{entry.file}: the pack has no folder {written}.")
        if paths.is_hidden(own):
            raise CommandError(f"{entry.file}: {written} is hidden, so no prompt may come from it.")
        agent.moderate_prompt = decode(files.read(paths.child(own, "moderate.prompt")) or b"")
    return agent


def _clock(written: Any) -> str:
    """Read a time, which YAML may have taken for a number of minutes."""
    return (
        f"{written // 60}:{written % 60:02}" if isinstance(written, int) else values.text(written)
    )


def _artifact(written: object) -> Artifact:
    fields = values.mapping(written)
    name, body = values.line(fields.get("name")), values.prose(fields.get("body"))
    audience, transient = values.words(fields.get("to")), values.yes(fields.get("transient"))
    return Artifact(name, body, audience=tuple(audience), transient=transient)
