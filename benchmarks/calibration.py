"""How well `calibrate` measures simulated cells that are 20 mm and 2° off their rig files.

python benchmarks/calibration.py [--rig iiwa14] [--runs 5 | --seeds 1 2 3] [--book 20 [--before]]

Each base and the camera are that far off, in random directions, and each hand 20 mm. Each wrist
feels a load of 0.2 to 0.8 kg. The book is left lying on the table. With --book, the book demo then
runs in each calibrated cell, or with --before in the uncalibrated one.
"""

import argparse
import tempfile
import time
from functools import partial
from math import degrees, radians
from pathlib import Path

import numpy as np
import yaml
from book import row
from parallel import add_worker_options, mapping
from seeds import add_seed_options, chosen_seeds

from devrobo.calibration import calibrate
from devrobo.calibration.camera import RESIDUALS
from devrobo.calibration.rig_file import RigFile
from devrobo.calibration.shapes import Shapes
from devrobo.cell import Cell
from devrobo.config import find_config, merged
from devrobo.memory.trials import Trials
from devrobo.perception.objects import to_cloud
from devrobo.robot.arms import Arms
from devrobo.robot.calibration import ArmCalibration, Calibration, Load, Offset, to_vector
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.robot.rotations import rotation_matrix, rotation_vector, to_rpy
from devrobo.sim.eyes import simulated_camera
from devrobo.sim.startup import simulate
from devrobo_cli.demo.experiment import run_experiment
from devrobo_cli.demo.stages import open_stage

SHIFT, TURN = 0.02, radians(2)
WORKPLACES = [(x, y, z) for x in (0.36, 0.5) for y in (-0.05, 0.05) for z in (0.02, 0.1)]


def draw_truth(rig: Rig, seed: int, loaded: bool) -> Calibration:
    random = np.random.default_rng(seed)

    def vector(length: float) -> np.ndarray:
        direction = random.standard_normal(3)
        return length * direction / np.linalg.norm(direction)

    def offset() -> Offset:
        turn = to_rpy(rotation_matrix(vector(TURN)))
        return Offset(xyz=to_vector(vector(SHIFT)), rpy=to_vector(turn))

    def arm() -> ArmCalibration:
        mass = random.uniform(0.2, 0.8)
        load = Load(mass=mass, moment=to_vector(mass * (vector(0.02) + np.array([0, 0, 0.06]))))
        return ArmCalibration(
            base=offset(), fingertips=to_vector(vector(SHIFT)), load=load if loaded else None
        )

    return Calibration(arms={name: arm() for name in rig.arms}, camera=offset())


def write_rig(name: str, seed: int, path: Path, loaded: bool) -> None:
    keys = yaml.safe_load(find_config("rig", name).read_text())
    truth = draw_truth(Rig.load(name), seed, loaded).model_dump(mode="json")
    path.write_text(yaml.safe_dump(merged(keys, {"simulated": {"truth": truth}}), sort_keys=False))


def errors(rig: Rig) -> tuple[float, float, float, float]:
    """The worst error of a fingertip over the workplace, the camera's two, and the mass's.

    Nothing can tell where along the table the whole cell stands, so the true cell is first slid and
    turned until its first arm's base agrees. Heights and tilts are compared as they are.
    """
    believed, true = Kinematics(rig), Kinematics(rig.as_built)
    base = next(iter(Shapes(rig).bases.values()))
    (place, axes), (true_place, true_axes) = (k.frame(rig.home, base) for k in (believed, true))
    turn = rotation_matrix(rotation_vector(axes @ true_axes.T) * [0, 0, 1])

    def aligned(point: np.ndarray) -> np.ndarray:
        return turn @ (point - true_place) + [*place[:2], true_place[2]]

    tips, masses = [], []
    for name, arm in rig.arms.items():
        tip = next(iter(arm.hand.tips))
        for goal in np.array(WORKPLACES):
            joints = believed.solve(
                rig.home, name, tip, goal, believed.pose(rig.home, name, tip)[1]
            )
            tips.append(np.linalg.norm(aligned(true.pose(joints, name, tip)[0]) - goal))
        loads = (each.calibration.arm(name).load for each in (rig, rig.as_built))
        masses.append(abs(np.subtract(*(load.mass if load else 0 for load in loads))))
    frame = rig.require_camera().frame
    (eye, axes), (true_eye, true_axes) = (k.frame(rig.home, frame) for k in (believed, true))
    return (
        1000 * max(tips),
        1000 * np.linalg.norm(aligned(true_eye) - eye),
        degrees(np.linalg.norm(rotation_vector(turn @ true_axes @ axes.T))),
        1000 * max(masses),
    )


def measure(path: Path, seed: int) -> str:
    """Calibrate a rig file in place. Gives its row of the table."""
    cell, began = Cell(rig_name=str(path), seed=seed), time.process_time()
    rig, forces = cell.rig, [0.0]
    with simulate(cell) as simulation:
        step, take = simulation.physics.step, simulated_camera(simulation, seed)

        def watched_step(*setpoints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            positions, wrenches = step(*setpoints)
            forces.append(np.square(wrenches[:, :3]).sum(axis=1).max())
            return positions, wrenches

        simulation.physics.step = watched_step
        intrinsics = rig.require_camera().intrinsics
        arms = Arms(simulation.robot)
        found = calibrate(arms, lambda _: None, lambda _: to_cloud(take(), intrinsics))
    RigFile(path).write(found)
    tips, eye, turn, mass = errors(rig.calibrated(found))
    touches = [
        value
        for key, value in found.residuals.items()
        if key.endswith(("table", "hands")) and key not in RESIDUALS
    ]
    return (
        f"| {seed} | {errors(rig)[0]:.0f} | {tips:.2f} | {eye:.2f} | {turn:.3f} | {mass:.0f} "
        f"| {1000 * max(touches):.2f} | {max(forces) ** 0.5:.0f} | {len(forces) * rig.period:.0f} "
        f"| {time.process_time() - began:.0f} |"
    )


def run(options: argparse.Namespace, seed: int) -> tuple[str, Trials | None]:
    """A seed's row of the table, and its book demo, as far as the options ask for them."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rig.yaml")
        write_rig(options.rig, seed, path, not options.no_load)
        measured = "" if options.before else measure(path, seed)
        if not options.book:
            return measured, None
        cell = Cell(rig_name=str(path), memory=Path(folder, "memory"), seed=seed)
        with open_stage(cell, in_process=True) as stage:
            return measured, run_experiment(stage, cell, options.book).trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rig", default="iiwa14")
    add_seed_options(parser)
    parser.add_argument("--book", type=int, metavar="STARTS", help="then run the book demo")
    parser.add_argument("--before", action="store_true", help="do not calibrate")
    parser.add_argument(
        "--no-load", action="store_true", help="as with the tool load set on the arm"
    )
    add_worker_options(parser)
    options = parser.parse_args()

    print(
        "| Seed | Fingertips before, mm | After, mm | Camera, mm | Camera, ° | Load, g "
        "| Worst residual, mm | Peak force, N | Robot time, s | Processor, s |"
    )
    print("|---" * 10 + "|")
    demos, seeds = [], chosen_seeds(options)
    with mapping(options) as each:
        for seed, (measured, demo) in zip(seeds, each(partial(run, options), seeds), strict=True):
            if measured:
                print(measured, flush=True)
            if demo:
                demos.append(demo)
                print("The book demo, as in book.py:", row(seed, [demo]), flush=True)
    if demos:
        print("The book demo, as in book.py:", row("Pooled", demos))


if __name__ == "__main__":
    main()
