"""`devrobo demo`: the whole experiment, from one command."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo.errors import DevroboError
from devrobo.memory.location import new_demo_folder
from devrobo_cli import options, worker_options
from devrobo_cli.output import JsonFlag, print_result

if TYPE_CHECKING:
    from devrobo.cell import Cell
    from devrobo.sim.film import Film


def demo(
    scenario: options.Scenario = "book",
    backend: options.Backend = "mujoco",
    rig: options.Rig = "",
    seed: options.Seed = 0,
    memory: Annotated[
        Path | None, typer.Option(help="Keeps what is learned. By default, a new folder.")
    ] = None,
    trials: Annotated[
        int, typer.Option(min=1, max=10_000, help="Fresh starts to score before and after play.")
    ] = 12,
    in_process: Annotated[bool, typer.Option("--in-process", help="Run without ROS.")] = False,
    view: options.View = False,
    workers: worker_options.Workers = None,
    scheduler: worker_options.Scheduler = None,
    as_json: JsonFlag = False,
) -> None:
    """Try a skill, learn it by playing, try it again, and write a report."""
    from devrobo.cell import Cell
    from devrobo.memory.trials import success_rate
    from devrobo_cli.demo.crew import open_crew
    from devrobo_cli.demo.experiment import demonstrated, run_experiment
    from devrobo_cli.demo.life import run_life
    from devrobo_cli.demo.stacking import run_stacking
    from devrobo_cli.demo.stages import open_stage

    cell = Cell(backend, rig, scenario, memory, seed, gui=view)
    if cell.scenario.name == "life":  # Its goals are drawn for that table alone.
        name, run = "Planning", run_life
    elif cell.scenario.interactions and not cell.scenario.skills:
        name, run = "Stacking", run_stacking
    else:  # A bad file is refused before a folder is made.
        name, run = demonstrated(cell.scenario), run_experiment
    cell = cell if memory else replace(cell, memory=new_demo_folder())
    folder = cell.folder
    print(f"The memory is in {folder}", file=sys.stderr)
    alone = workers is None and scheduler is None
    with open_stage(cell, in_process) if alone else open_crew(cell, workers, scheduler) as stage:
        result = run(stage, cell, trials)
    result.trials.save(folder)
    page = _illustrate(cell, result.film)

    scored = result.trials
    before, after = success_rate(scored.before), success_rate(scored.after)
    print_result(
        as_json,
        {
            "before": before,
            "after": after,
            "trials": trials,
            "robot_actions": scored.actions_after,
            "placements": scored.placements,
            "agreement": scored.agreement,
            "play_speed": round(result.play_speed, 1),
            "memory": str(folder),
            "report": str(page),
        },
        f"{name} succeeded in {before:.0%} of {trials} fresh starts before play, and in "
        f"{after:.0%} after {scored.actions_after} robot actions of it.\nReport: {page}",
    )


def _illustrate(cell: "Cell", film: "Film") -> Path:
    """Write the report. Without a GL library it has no animation, and the user is told why."""
    from devrobo.report.files import ANIMATION_FILE
    from devrobo.report.page import write_report
    from devrobo.sim.animation import draw_animation

    print("Drawing the report", file=sys.stderr)
    try:
        draw_animation(film, cell.rig_name, cell.scenario_name, cell.folder / ANIMATION_FILE)
    except DevroboError as error:
        print(error, file=sys.stderr)
    return write_report(cell.folder)
