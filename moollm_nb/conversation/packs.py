"""A pack is a folder of templates: YAML files that each set up a conversation."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from moollm_nb.chat.names import agent_id
from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.conversation import Conversation
from moollm_nb.conversation.models import Model
from moollm_nb.conversation.state import settings_from
from moollm_nb.storage import paths
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.encodings import decode
from moollm_nb.storage.files import Files
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import retorts_of
from moollm_nb.world.dialects.sheets import Sheet, read_sheet
from moollm_nb.world.errors import CommandError, offer


def templates_in(pack: str | Path) -> list[str]:
    """Return the keys of a pack's templates."""
    return sorted(_templates(_files(pack)))


def from_pack(
    pack: str | Path,
    template: str,
    *,
    name: str | None = None,
    model: Model | None = None,
    folder: str | Path | None = None,
) -> Conversation:
    """Start a conversation from a template, or take it up again if it was started before."""
    files = _files(pack)
    known = _templates(files)
    if template not in known:
        raise CommandError(
            f'The pack has no template "{template}".{offer("It has", sorted(known))}'
        )
    sheet = read_sheet(files, known[template])
    if not (count := len(values.several(sheet.fields.get("agents")))):
        raise CommandError(f"{sheet.file} has no list of agents.")
    agents = [_agent(files, sheet.part("agents", place)) for place in range(count)]
    room = Conversation(name or template, model=model, folder=folder)
    renamed = room.state.renamed
    for agent in agents:
        agent.name = renamed.get(agent.name, agent.name)
        agent.id = agent_id(agent.name)
    room.agents = agents
    if not room.settings.template:
        _furnish(room, sheet.fields)
        room.configure(pack=Path(pack).expanduser().resolve().name, template=template)
    return room


def world_settings(written: Any) -> dict[str, Any]:
    """Return a file's settings, checked, and without the image model, which costs money."""
    settings = {key: each for key, each in values.mapping(written).items() if key != "image_model"}
    settings_from(settings)
    return settings


def _furnish(room: Conversation, fields: Mapping[str, Any]) -> None:
    room.configure(**world_settings(fields.get("settings")))
    room.situation, room.time = values.prose(fields.get("situation")), _clock(fields.get("time"))
    for each in map(values.mapping, values.several(fields.get("artifacts"))):
        name, body = values.line(each.get("name")), values.prose(each.get("body"))
        transient = values.yes(each.get("transient"))
        room.publish(name, body, to=values.words(each.get("to")), transient=transient)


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
        agent.moderate_prompt = decode(files.read(paths.child(own, "moderate.prompt")) or b"")
    return agent


def _clock(written: Any) -> str:
    """Read a time, which YAML may have taken for a number of minutes."""
    return (
        f"{written // 60}:{written % 60:02}" if isinstance(written, int) else values.text(written)
    )


def _templates(files: Files) -> dict[str, str]:
    return {paths.stem(name): name for name in files.listing(paths.ROOT) if paths.is_yaml(name)}


def _files(pack: str | Path) -> Files:
    folder = Path(pack).expanduser()
    if not folder.is_dir():
        raise CommandError(f"There is no pack at {pack}: a pack is a folder of YAML templates.")
    return DiskFiles(str(folder.resolve()))
