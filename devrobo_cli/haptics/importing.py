"""`devrobo haptics import`: use recordings in place of collecting samples."""

from dataclasses import asdict
from typing import Annotated

import typer

from devrobo_cli import options
from devrobo_cli.haptics.options import LabelTopic, Recordings, Topics
from devrobo_cli.output import JsonFlag, print_result


def import_trials(
    paths: Recordings,
    action: Annotated[str, typer.Option(help="The sensing action that was recorded.")],
    scenario: Annotated[str, typer.Option(help="A shipped scenario, or a scenario file.")] = "book",
    backend: Annotated[str, typer.Option(help="The backend that the memory is for.")] = "mujoco",
    rig: options.Rig = "",
    memory: options.Memory = None,
    topics: Topics = None,
    label_topic: LabelTopic = None,
    tare: Annotated[
        bool, typer.Option("--tare", help="Zero raw readings at the start of each trial.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Put labelled trials into a memory, as samples of a sensing action."""
    from devrobo.cell import Cell
    from devrobo.perception.haptic_confound import ADVICE
    from devrobo.perception.haptic_import import import_recording, rig_channels
    from devrobo.perception.haptic_sources import read_recording

    cell = Cell(backend, rig, scenario, memory)
    topics = topics or [arm.wrench for arm in cell.rig.arms.values()]
    recording = read_recording(paths, topics, label_topic, rig_channels(cell.rig))
    imported = import_recording(cell, action, recording, tare)
    counts = ", ".join(f"{state} {count}" for state, count in imported.samples.items())
    lines = [
        f"Added {imported.added} sample(s) of {action} to {cell.folder}, and skipped "
        f"{imported.skipped} already there.",
        f"In use: {counts}.",
    ]
    if imported.confounded:
        lines.append(f"{ADVICE} Until then, play sets these trials aside and takes fresh samples.")
        if as_json:
            typer.echo(lines[-1], err=True)
    print_result(as_json, asdict(imported) | {"memory": str(cell.folder)}, "\n".join(lines))
