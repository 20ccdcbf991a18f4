"""Made-up inputs of any size, for timing."""

from itertools import pairwise
from pathlib import Path

import numpy as np

BLOCKS = """(define (domain blocks) (:predicates (on ?a ?b) (loose ?a) (clear ?a))
  (:action stack :parameters (?a ?b) :precondition (and (loose ?a) (clear ?a) (clear ?b))
    :effect (and (on ?a ?b) (not (loose ?a)) (not (clear ?b))))
  (:action lower :parameters (?a ?b) :precondition (and (on ?a ?b) (clear ?a))
    :effect (and (loose ?a) (clear ?b) (not (on ?a ?b)))))"""


class Ring:
    """The n-th behaviour leads n states on, and the first state is the good one."""

    def __init__(self, states: list[str]) -> None:
        self._states, self._place = states, 1

    def sense(self, action: str) -> str:
        return self._states[self._place]

    def run(self, behaviour: str) -> None:
        self._place = (self._place + int(behaviour[1:])) % len(self._states)

    def attempt(self) -> bool:
        place, self._place = self._place, 1
        return place == 0


def traces(count: int) -> tuple[list[np.ndarray], list[str]]:
    """Two seconds of two wrists at 100 Hz, in four states that press differently."""
    random, ramp = np.random.default_rng(0), np.linspace(0, 1, 200)[:, None]
    made = [random.normal(size=(200, 12)) + 3 * (trial % 4) * ramp for trial in range(count)]
    return made, [f"state_{trial % 4}" for trial in range(count)]


def table(folder: Path, count: int) -> Path:
    """The same as a CSV file."""
    lines = ["trial,label,t," + ",".join(f"c{channel}" for channel in range(12))]
    for trial, (trace, label) in enumerate(zip(*traces(count), strict=True)):
        for step, row in enumerate(trace.round(4).tolist()):
            lines.append(",".join(map(str, [trial, label, step / 100, *row])))
    (path := folder / "trials.csv").write_text("\n".join(lines))
    return path


def cloud(folder: Path, width: int) -> Path:
    """A box on a table, a metre from the camera."""
    x, y = np.meshgrid(np.linspace(-0.4, 0.4, width), np.linspace(-0.3, 0.3, width * 3 // 4))
    z = np.where(np.maximum(abs(x), abs(y)) < 0.06, 0.95, 1)
    header = f"FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nPOINTS {z.size}\nDATA binary\n"
    points = np.dstack([x * z, y * z, z]).astype("<f4")
    (path := folder / "cloud.pcd").write_bytes(header.encode() + points.tobytes())
    return path


def planning_task(folder: Path, count: int) -> tuple[Path, Path]:
    """The files of a domain, and of turning a tower upside down in it."""
    blocks = [f"b{number}" for number in range(count)]
    tower, turned = (
        " ".join(f"(on {a} {b})" for a, b in pairwise(order)) for order in (blocks, blocks[::-1])
    )
    (domain := folder / "domain.pddl").write_text(BLOCKS)
    (problem := folder / "problem.pddl").write_text(
        f"(define (problem turn) (:domain blocks) (:objects {' '.join(blocks)}) "
        f"(:init (clear b0) (loose {blocks[-1]}) {tower}) (:goal (and {turned})))"
    )
    return domain, problem
