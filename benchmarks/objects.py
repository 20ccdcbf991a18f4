"""How well and how fast objects are found: in simulated scenes, and in a real point cloud.

python benchmarks/objects.py DATA [--scenes 40] [--seeds 1 2 3] [--rig R]

An object is found if its centre is within 5 mm. Those that an arm at home hides, wholly or in part,
are counted apart. DATA holds pointclouds/table_scene_mug_stereo_textured.pcd.
Open3D is compared if it is installed.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from time import process_time

import numpy as np
from seeds import add_seed_options, chosen_seeds
from tabletops import Thing, items, kind_of, scatter

from devrobo.arrays import Array
from devrobo.perception.objects import ObjectFinder, to_cloud
from devrobo.perception.pcd import read_pcd
from devrobo.perception.table import Cloud
from devrobo.perception.tabletop import segment
from devrobo.robot.kinematics import Kinematics
from devrobo.robot.rig import Rig
from devrobo.sim.depth_noise import spoil
from devrobo.sim.simulation import open_physics

TOLERANCE = 0.005
HAS_PEER = find_spec("open3d") is not None


@dataclass
class Tally:
    errors: list[float] = field(default_factory=list)
    under_arms: list[float] = field(default_factory=list)
    kinds: list[bool] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    extra: int = 0

    def count(self, things: list[Thing], in_view: list[bool], centres: list[Array]) -> list[int]:
        """Returns the sighting nearest each thing."""
        sighted = np.array([*centres, [np.inf] * 3])
        apart = np.linalg.norm(np.array([t.centre for t in things])[:, None] - sighted, axis=2)
        for error, clear in zip(apart.min(axis=1), in_view, strict=True):
            (self.errors if clear else self.under_arms).append(error)
        if all(in_view):
            self.extra += max(0, len(centres) - len(things))
        return apart.argmin(axis=1).tolist()

    def timed(self, work: Callable, *arguments: object):
        start = process_time()
        result = work(*arguments)
        self.seconds.append(process_time() - start)
        return result

    def row(self) -> str:
        median, slowest = 1000 * np.percentile(self.seconds, [50, 99])
        return (
            f"{found(self.errors)} | {found(self.under_arms)} | "
            f"{1000 * np.median(self.errors):.1f} | {self.extra} | "
            f"{f'{np.mean(self.kinds):.1%}' if self.kinds else ''} | {median:.0f} | {slowest:.0f} |"
        )


def found(errors: list[float]) -> str:
    return f"{sum(error <= TOLERANCE for error in errors)}/{len(errors)}"


def open3d_centres(cloud: Cloud, eye: Array, crop: Callable[[Array], Array]) -> list[Array]:
    """The usual recipe: voxels, a RANSAC plane, DBSCAN, and a box down to the table."""
    import open3d

    points = cloud.T[np.isfinite(cloud).all(axis=0)].astype(float)
    thinned = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    thinned = thinned.voxel_down_sample(0.003)
    plane = np.array(thinned.segment_plane(0.006, 3, 200)[0])
    plane *= np.sign(plane[:3] @ eye + plane[3])
    points = np.asarray(thinned.points)
    above = (points @ plane[:3] + plane[3] > 0.008) & crop(points)
    standing = thinned.select_by_index(np.flatnonzero(above))
    labels = np.array(standing.cluster_dbscan(0.012, 8))
    clusters = [np.asarray(standing.points)[labels == n] for n in range(labels.max(initial=-1) + 1)]
    return [(each.min(axis=0) * [1, 1, 0] + each.max(axis=0)) / 2 for each in clusters]


def workspace(points: Array) -> Array:
    """Open3D knows no robot, so it is told where the objects are."""
    return (np.abs(points[:, 1]) < 0.29) & (points[:, 0] > 0.16) & (points[:, 2] < 0.12)


def simulated(rig: Rig, width: int, seeds: list[int], scenes: int) -> None:
    camera = rig.require_camera().model_copy(update={"width": width, "height": width * 3 // 4})
    rig = rig.model_copy(update={"camera": camera})
    physics, finder = open_physics("mujoco", rig), ObjectFinder(rig)
    eye, axes = Kinematics(rig).frame(rig.home, camera.frame)
    behind_arms = physics.depth() < eye[2] - 0.01

    def is_in_view(thing: Thing) -> bool:
        columns, rows, depths = camera.intrinsics @ axes.T @ (thing.samples() - eye).T
        pixels = (np.array([rows, columns]) / depths).round().astype(int)
        return not behind_arms[tuple(pixels)].any()

    flagged = []
    tallies: dict[str, Tally] = defaultdict(Tally)
    ours = tallies["devrobo"]
    for seed in seeds:
        random, before = np.random.default_rng(seed), len(ours.errors)
        for number in range(scenes):
            things = scatter(1 + number % 8, random)
            physics.put(items(things))
            depth = spoil(physics.depth(), rig.noise, random)
            seen = ours.timed(lambda d: finder.see(to_cloud(d, camera.intrinsics), rig.home), depth)
            in_view = [is_in_view(thing) for thing in things]
            nearest = ours.count(things, in_view, [each.position for each in seen.objects])
            for index, thing, clear in zip(nearest, things, in_view, strict=True):
                for each in seen.objects[index : index + 1]:
                    if clear:
                        ours.kinds.append(kind_of(each) == thing.kind)
                    elif TOLERANCE < np.linalg.norm(each.position - thing.centre) < thing.radius:
                        flagged.append(each.features["hidden"] > 0)
            if HAS_PEER:
                with np.errstate(invalid="ignore"):
                    cloud = axes @ to_cloud(depth, camera.intrinsics) + eye[:, None]
                peer = tallies["Open3D"]
                peer.count(things, in_view, peer.timed(open3d_centres, cloud, eye, workspace))
        print(f"| {width} | seed {seed} | {found(ours.errors[before:])} |")
    for name, tally in tallies.items():
        print(f"| {width} | {name} | {tally.row()}", flush=True)
    print(f"| {width} | misplaced, and marked hidden | {sum(flagged)}/{len(flagged)} |")


def real(path: Path) -> None:
    cloud, eye = read_pcd(path)
    tally = Tally()
    seen = tally.timed(segment, cloud, eye).objects
    sizes = [(1000 * each.size).round().tolist() for each in seen]
    print(f"\nThe mug: {len(seen)} object(s) of {sizes} mm, in {1000 * tally.seconds[-1]:.0f} ms.")
    if HAS_PEER:
        centres = tally.timed(open3d_centres, cloud, eye, lambda points: points[:, 2] < 1.1)
        print(f"Open3D, cut at 1.1 m: {len(centres)}, in {1000 * tally.seconds[-1]:.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rig", default="lwr4")
    parser.add_argument("--scenes", type=int, default=40, help="for each seed")
    add_seed_options(parser)
    options = parser.parse_args()
    seeds = chosen_seeds(options)

    print("| Width | Method | In view | Under an arm | Median mm | Extra | Kind | ms | 99% ms |")
    print("|---" * 9 + "|")
    for width in (320, 640):
        simulated(Rig.load(options.rig), width, seeds, options.scenes)
    real(options.data / "pointclouds" / "table_scene_mug_stereo_textured.pcd")


if __name__ == "__main__":
    main()
