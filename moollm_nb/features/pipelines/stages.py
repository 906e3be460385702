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

from moollm_nb.commands import background
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.pipelines import dialect, payloads
from moollm_nb.features.pipelines.scripts import Script, on_disk
from moollm_nb.rules.model_access import ModelAccess
from moollm_nb.rules.state import States
from moollm_nb.storage import encodings
from moollm_nb.storage.files import Files
from moollm_nb.world.rooms import Room


@dataclass(frozen=True, slots=True)
class Payload:
    """An item's name and bytes, read into memory to be worked on without the world's lock."""

    name: str
    content: bytes


Outcome = list[Payload] | Exception | SystemExit


@dataclass(frozen=True)
class Stage:
    """A room's part in a pipeline: what it does to each item, or to each batch."""

    room: str
    batch_size: int  # 0 takes items singly. Otherwise a function is given a list.
    steps: tuple[Script | str, ...] = ()  # Scripts and prompts, in order.
    function: Callable[[Any], object] | None = None
    executor: Executor | None = None
    suffix: str = ""

    @property
    def is_beyond_a_browser(self) -> bool:
        """Say whether we are in a browser, and this stage needs a program to be started."""
        return background.IN_A_BROWSER and any(isinstance(each, Script) for each in self.steps)

    @property
    def label(self) -> str:
        if self.function:
            return getattr(self.function, "__name__", "function")
        return ", ".join(
            each.command if isinstance(each, Script) else "model" for each in self.steps
        )


@dataclass
class Processors:
    """The functions that the user has registered in this session, and the scripts they trust."""

    functions: dict[str, tuple[Callable[[Any], object], Executor | None, int]] = field(
        default_factory=dict
    )
    trusted: frozenset[str] = frozenset()  # The fingerprints of scripts.

    def __deepcopy__(self, _: object) -> "Processors":
        return Processors(self.functions.copy(), self.trusted)


def stage_of(turn: Turn, room: Room) -> Stage | None:
    """Return a room's stage, if it has one. A registered function comes before its file's."""
    size = dialect.batch_size(room)
    if registered := turn.state(Processors).functions.get(room.path):
        function, executor, own_size = registered
        return Stage(room.path, own_size or size, function=function, executor=executor)
    if (steps := dialect.steps(room)) or dialect.names_a_processor(room):
        return Stage(room.path, size, steps, suffix=dialect.output_suffix(room))
    return None


def check_ready(stage: Stage, states: States, files: Files) -> None:
    """Refuse a stage that lacks its function, its model, or trust in its scripts."""
    trusted = states.get(Processors).trusted
    if stage.is_beyond_a_browser:
        raise CommandError(no_scripts_here(stage.room))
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


def no_scripts_here(room: str) -> str:
    return (
        f"A browser cannot run scripts, so items wait in {room}. "
        f'A function can do the work instead: @me.stage("{room}")'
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
    stage: Stage, groups: Sequence[list[Payload]], states: States, files: Files
) -> Iterator[Outcome]:
    """Yield the outputs of each group, or why it failed. An executor gets all at once."""
    if stage.executor:
        yield from _shared_out(stage, stage.executor, groups)
        return
    for group in groups:
        check_ready(stage, states, files)
        yield _outcome(partial(_process, stage, group, states, files))


def _outcome(job: Callable[[], list[Payload]]) -> Outcome:
    """Return a job's outputs, or what it raised. Even `sys.exit` fails only that item."""
    try:
        return job()
    except (Exception, SystemExit) as error:
        return error


def _process(stage: Stage, group: list[Payload], states: States, files: Files) -> list[Payload]:
    if stage.function:
        return _outputs(group, _call(stage.function, _argument(stage, group)))
    contents = [each.content for each in group]
    for number, step in enumerate(stage.steps):
        if isinstance(step, str):
            content = _ask(states, step, contents)
        elif number == 0:
            inputs = [on_disk(files, f"{stage.room}/inbox/{each.name}") for each in group]
            content = step.run(files, inputs)
        else:
            with tempfile.TemporaryDirectory() as scratch:
                (between := Path(scratch, "between.txt")).write_bytes(contents[0])
                content = step.run(files, [str(between)])
        contents = [content]
    stem = payloads.split_name(group[0].name)[0]
    return (
        [Payload(stem + (stage.suffix or _suffix_for(content)), content)] if content.strip() else []
    )


def _shared_out(stage: Stage, executor: Executor, groups: Sequence[list[Payload]]) -> list[Outcome]:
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


def _submit(stage: Stage, executor: Executor, group: list[Payload]) -> Future[Any]:
    """Give a group to the executor. Unless it yields, the user's function is sent unwrapped."""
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


def _collect(stage: Stage, group: list[Payload], future: Future[Any]) -> list[Payload]:
    returned = future.result()
    is_a_list_already = inspect.isgeneratorfunction(stage.function)
    return _outputs(group, returned if is_a_list_already else _each_of(returned))


def _argument(stage: Stage, group: list[Payload]) -> Any:
    decoded = [payloads.decode(each.name, each.content) for each in group]
    return decoded if stage.batch_size else decoded[0]


def _call(function: Callable[[Any], object], argument: Any) -> list[object]:
    return _each_of(function(argument))


def _each_of(returned: object) -> list[object]:
    return list(returned) if inspect.isgenerator(returned) else [returned]


def _outputs(group: list[Payload], returned: list[object]) -> list[Payload]:
    stem, like = payloads.split_name(group[0].name)
    encoded = (payloads.encode(value, like) for value in returned if value is not None)
    return [Payload(stem + suffix, content) for suffix, content in encoded]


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
