"""A pack is a folder of templates: YAML files that each set up a conversation."""

from pathlib import Path

from moollm_nb.chat.names import agent_id
from moollm_nb.conversation.conversation import Conversation
from moollm_nb.conversation.dialect import read_template, world_settings
from moollm_nb.conversation.models import Model
from moollm_nb.storage import paths
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.files import Files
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
    start = read_template(files, known[template])
    room = Conversation(name or template, model=model, folder=folder)
    renamed = room.state.renamed
    for agent in start.agents:
        agent.name = renamed.get(agent.name, agent.name)
        agent.id = agent_id(agent.name)
    room.agents = start.agents
    if not room.settings.template:
        room.configure(**world_settings(start.settings))
        room.situation, room.time = start.situation, start.time
        for each in start.artifacts:
            room.publish(each.name, each.body, to=each.audience, transient=each.transient)
        room.configure(pack=Path(pack).expanduser().resolve().name, template=template)
    return room


def _templates(files: Files) -> dict[str, str]:
    return {paths.stem(name): name for name in files.listing(paths.ROOT) if paths.is_yaml(name)}


def _files(pack: str | Path) -> Files:
    folder = Path(pack).expanduser()
    if not folder.is_dir():
        raise CommandError(f"There is no pack at {pack}: a pack is a folder of YAML templates.")
    return DiskFiles(str(folder.resolve()))
