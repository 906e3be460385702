"""What a room does to the items that reach it: run a script, call a function, or ask a model."""

import inspect
import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.pipelines import payloads
from moollm_nb.features.pipelines.scripts import LONGEST_SECONDS, USUAL_SECONDS, Script, on_disk
from moollm_nb.rules.model_access import ModelAccess
from moollm_nb.rules.state import States
from moollm_nb.storage import encodings
from moollm_nb.storage.files import Files
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room


@dataclass(frozen=True, slots=True)
class Item:
    """A message, read into memory so that it can be worked on without the world's lock."""

    name: str
    content: bytes


Result = list[Item] | Exception | SystemExit


@dataclass(frozen=True)
class Stage:
    room: str
    batch_size: int  # 0 takes items singly. Otherwise a function is given a list.
    steps: tuple[Script | str, ...] = ()  # Scripts and prompts, in order.
    function: Callable[[Any], object] | None = None
    executor: Executor | None = None
    suffix: str = ""

    @property
    def label(self) -> str:
        if self.function:
            return getattr(self.function, "__name__", "function")
        return ", ".join(
            each.command if isinstance(each, Script) else "model" for each in self.steps
        )


@dataclass
class Processors:
    """What the user has brought to this session's pipelines."""

    functions: dict[str, tuple[Callable[[Any], object], Executor | None, int]] = field(
        default_factory=dict
    )
    trusted: frozenset[str] = frozenset()  # The fingerprints of scripts.

    def __deepcopy__(self, _: object) -> "Processors":
        return Processors(self.functions.copy(), self.trusted)


def stage_of(turn: Turn, room: Room) -> Stage | None:
    """A function that was registered for the room comes before what its file says."""
    fields = {**room.fields, **values.mapping(room.fields.get("processor"))}
    size = int(max(values.number(fields.get("batch_size")) or 0, 0))
    if registered := turn.state(Processors).functions.get(room.path):
        function, executor, own_size = registered
        return Stage(room.path, own_size or size, function=function, executor=executor)
    seconds = min(values.number(fields.get("timeout")) or USUAL_SECONDS, LONGEST_SECONDS)
    command = fields.get("script") or values.dig(room.fields, "processor", "command")
    prompt = values.prose(values.first(fields, "prompt", "llm_prompt"))
    written = (fields.get("pre_process"), command, None, fields.get("post_process"))
    steps: list[Script | str] = [
        Script(room.path, values.text(each), seconds) if values.text(each) else ""
        for each in written
    ]
    steps[2] = prompt
    if not any(steps) and not room.fields.get("processor"):
        return None
    suffix = values.slug(values.text(fields.get("output_format")))
    return Stage(room.path, size, tuple(filter(None, steps)), suffix=f".{suffix}" if suffix else "")


def check_ready(stage: Stage, states: States, files: Files) -> None:
    trusted = states.get(Processors).trusted
    if not stage.function and not stage.steps:
        raise CommandError(
            f'{stage.room} has no processor yet. Register one: @me.stage("{stage.room}")'
        )
    for step in stage.steps:
        if isinstance(step, str) and states.get(ModelAccess).ask is None:
            raise CommandError(
                f"{stage.room} needs a model for its prompt. Set one: %world model NAME"
            )
        if (
            isinstance(step, Script)
            and on_disk(files, stage.room)
            and step.fingerprint(files) not in trusted
        ):
            state = "has changed since it was trusted" if trusted else "is not trusted"
            raise CommandError(
                f"The script of {stage.room}, {step.command}, {state}. Read it, then: %world trust"
            )


def every_stage(turn: Turn) -> list[Stage]:
    turn.atlas.index.refresh_all()
    rooms = filter(None, map(turn.atlas.room, turn.atlas.index.rooms()))
    return [stage for room in rooms if (stage := stage_of(turn, room))]


def trust(turn: Turn) -> list[Script]:
    """Allow every script in the world, just as it is now."""
    steps = (step for stage in every_stage(turn) for step in stage.steps)
    scripts = [each for each in steps if isinstance(each, Script)]
    turn.state(Processors).trusted = frozenset(each.fingerprint(turn.files) for each in scripts)
    return scripts


def work(
    stage: Stage, groups: Sequence[list[Item]], states: States, files: Files
) -> Iterator[Result]:
    """The outputs of each group in turn, or why it failed. An executor gets all at once."""
    if stage.executor:
        yield from _shared_out(stage, stage.executor, groups)
        return
    for group in groups:
        check_ready(stage, states, files)
        yield _outcome(partial(_process, stage, group, states, files))


def _outcome(job: Callable[[], list[Item]]) -> Result:
    """A user's function may raise anything, or call `sys.exit`. It fails only that item."""
    try:
        return job()
    except (Exception, SystemExit) as error:
        return error


def _process(stage: Stage, group: list[Item], states: States, files: Files) -> list[Item]:
    if stage.function:
        return _outputs(group, _call(stage.function, _argument(stage, group)))
    inputs = [on_disk(files, f"{stage.room}/inbox/{each.name}") for each in group]
    contents = [each.content for each in group]
    with tempfile.TemporaryDirectory() as scratch:
        for step in stage.steps:
            content = (
                step.run(files, inputs)
                if isinstance(step, Script)
                else _ask(states, step, contents)
            )
            between = Path(scratch, "between.txt")
            between.write_bytes(content)
            inputs, contents = [str(between)], [content]
    stem = payloads.split_name(group[0].name)[0]
    return [Item(stem + (stage.suffix or _suffix_for(content)), content)] if content.strip() else []


def _shared_out(stage: Stage, executor: Executor, groups: Sequence[list[Item]]) -> list[Result]:
    futures: list[Future[Any]] = []
    try:
        futures.extend(_submit(stage, executor, group) for group in groups)
        return [
            _outcome(partial(_collect, stage, group, future))
            for group, future in zip(groups, futures, strict=True)
        ]
    except BaseException:  # After an interrupt, nobody wants the work that has not begun.
        for future in futures:
            future.cancel()
        raise


def _submit(stage: Stage, executor: Executor, group: list[Item]) -> Future[Any]:
    """Unless it yields, only the user's own function is sent: a worker needs no more than it."""
    assert stage.function
    try:
        argument = _argument(stage, group)
    except CommandError as error:
        unreadable: Future[Any] = Future()
        unreadable.set_exception(error)
        return unreadable
    # Unless it is told that a function is not pure, Dask makes one call for equal arguments.
    dask = sys.modules.get("distributed")
    is_dask = dask and isinstance(executor, dask.Client | dask.cfexecutor.ClientExecutor)
    submit: Callable[..., Future[Any]] = executor.submit
    submit = partial(submit, pure=False) if is_dask else submit
    try:
        if inspect.isgeneratorfunction(stage.function):
            return submit(_call, stage.function, argument)
        return submit(stage.function, argument)
    except Exception as error:  # It is shut down or broken, which is no fault of the item's.
        raise CommandError(
            f"The executor of {stage.room} takes no work: {error}. Give the stage another."
        ) from None


def _collect(stage: Stage, group: list[Item], future: Future[Any]) -> list[Item]:
    returned = future.result()
    is_a_list_already = inspect.isgeneratorfunction(stage.function)
    return _outputs(group, returned if is_a_list_already else _each_of(returned))


def _argument(stage: Stage, group: list[Item]) -> Any:
    decoded = [payloads.decode(each.name, each.content) for each in group]
    return decoded if stage.batch_size else decoded[0]


def _call(function: Callable[[Any], object], argument: Any) -> list[object]:
    return _each_of(function(argument))


def _each_of(returned: object) -> list[object]:
    return list(returned) if inspect.isgenerator(returned) else [returned]


def _outputs(group: list[Item], returned: list[object]) -> list[Item]:
    stem, like = payloads.split_name(group[0].name)
    encoded = (payloads.encode(value, like) for value in returned if value is not None)
    return [Item(stem + suffix, content) for suffix, content in encoded]


def _ask(states: States, prompt: str, contents: list[bytes]) -> bytes:
    ask = states.get(ModelAccess).ask
    assert ask
    text = "\n\n".join(map(encodings.decode, contents))
    if "\0" in text:
        raise CommandError("A prompt takes text, and this item is not text.")
    return ask(
        prompt.replace("${input}", text) if "${input}" in prompt else f"{prompt}\n\n{text}"
    ).encode()


def _suffix_for(printed: bytes) -> str:
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(printed), dict | list):
            return ".json"
    return ".bin" if b"\0" in printed else ".txt"
