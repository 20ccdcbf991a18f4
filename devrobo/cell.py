"""What a user chooses to run: a backend, a rig, a scenario and a memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from devrobo.config import find_config, read_config
from devrobo.display import require_display
from devrobo.errors import BadInputError, UnknownNameError
from devrobo.memory.location import default_folder
from devrobo.memory.records import Catalogue
from devrobo.memory.writer import MemoryWriter
from devrobo.robot.clearance import Clearance
from devrobo.robot.gazebo_world import read_world
from devrobo.robot.rig import DEFAULT_RIG, Rig
from devrobo.skills.scenario import Scenario

SIMULATORS = ("mujoco", "gazebo")
BACKENDS = (*SIMULATORS, "mock", "real")


@dataclass(frozen=True)
class Cell:
    """The same choices start one process, `devrobo up` and the launch file.

    Attributes:
        rig_name: A shipped rig's name, or a path. So is `scenario_name`. Empty takes the
            scenario's own rig.
        memory: None for the user's own folder for this scenario, rig and backend.
        speed: The most simulated seconds a second; 0 for no limit, or real time with a window.
        world: An SDF world for Gazebo, or None for the shipped one.
        description: A URDF in place of the rig file's, such as a running cell's own.
    """

    backend: str = "mujoco"
    rig_name: str = ""
    scenario_name: str = "book"
    memory: Path | None = None
    seed: int = 0
    speed: float = 0.0
    gui: bool = False
    world: Path | None = None
    description: Path | None = None

    def __post_init__(self) -> None:
        if self.backend not in BACKENDS:
            raise UnknownNameError("backend", self.backend, BACKENDS)
        if self.world and self.backend != "gazebo":
            raise BadInputError(f"A world needs the gazebo backend, and not {self.backend}.")
        if self.world:
            read_world(self.world.expanduser())
        if not self.rig_name:
            object.__setattr__(self, "rig_name", _own_rig(self.scenario_name))
        if self.gui:
            require_display()

    @cached_property
    def rig(self) -> Rig:
        """The rig file, read and checked."""
        rig = Rig.load(self.rig_name, self.description)
        if boxes := {*rig.fixtures, *rig.keep_out}:
            for pair in Clearance(rig).contacts(rig.home):
                if boxes.intersection(pair):
                    raise BadInputError(
                        f"Mend the rig file {find_config('rig', self.rig_name)}: with the arms at "
                        f"home, {pair[0]} and {pair[1]} overlap. Move the home or the box."
                    )
        return rig

    @cached_property
    def scenario(self) -> Scenario:
        """The scenario file, read and checked."""
        scenario = Scenario.load(self.scenario_name, *self.rig.names)
        scenario.check_against(self.rig, find_config("scenario", self.scenario_name))
        return scenario

    @cached_property
    def folder(self) -> Path:
        """Where the memory is."""
        folder = self.memory or default_folder(self.scenario.name, self.rig.name, self.backend)
        return folder.expanduser().absolute()

    @property
    def has_sim_time(self) -> bool:
        """Whether robot time comes from a simulator's clock."""
        return self.backend in SIMULATORS

    @property
    def top_speed(self) -> float:
        """The limit on simulated time, or 0 for none. What a person watches should not race by."""
        return float(self.speed or self.gui)

    @property
    def catalogue(self) -> Catalogue:
        """What a memory must know about it."""
        return self.scenario.catalogue(self.rig.name, list(self.rig.arms), self.backend)

    def again(self, seed: int, memory: Path) -> "Cell":
        """The same cell for another run."""
        other = replace(self, seed=seed, memory=memory)
        vars(other).update(rig=self.rig, scenario=self.scenario)  # Reading them again is slow.
        return other

    def open_memory(self) -> MemoryWriter:
        """Take the memory's lock, and make the memory if it is new."""
        return MemoryWriter(self.folder, self.catalogue)


def _own_rig(scenario: str) -> str:
    """Read before the rest of the scenario, which depends on the rig."""
    name = str(read_config("scenario", scenario).get("rig") or DEFAULT_RIG)
    beside = find_config("scenario", scenario).parent / name
    return str(beside) if beside.is_file() else name
