"""The scenario file: states, sensing actions, behaviours and skills around one object."""

import sys
from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, StringConstraints

from devrobo.config import DescriptionFile, Section, find_config, load_config
from devrobo.errors import UnknownNameError
from devrobo.memory.records import Catalogue
from devrobo.skills.behaviour import Behaviour

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w -]*$", max_length=60)]


class Preparation(Section):
    """How the simulated partner lays the object down to prepare a state."""

    yaw: float


class LooseObject(Section):
    """The object as the simulated partner makes and places it. The robot never reads this.

    Attributes:
        vary: The range of each xacro argument of the description.
        clear_radius: The partner waits while a fingertip is this near and below `clear_height`.
    """

    description: DescriptionFile
    position: tuple[float, float, float]
    position_scatter: NonNegativeFloat = 0
    yaw_scatter: NonNegativeFloat = 0
    clear_radius: PositiveFloat
    clear_height: PositiveFloat
    vary: dict[str, tuple[float, float]] = Field(default_factory=dict)


class Ruling(Section):
    """Success as the referee sees it: the object's origin this high, and no joint further open."""

    min_height: float
    max_joint: NonNegativeFloat


class Skill(Section):
    """A basic behaviour, and the predicate by which the robot tells its own success."""

    basic: Behaviour
    success: Behaviour
    referee: Ruling


class Scenario(Section):
    """What there is to play with."""

    name: Name
    budget: PositiveInt
    states: dict[Name, Preparation] = Field(min_length=2)
    object: LooseObject
    park: Behaviour
    sensing: dict[Name, Behaviour] = Field(min_length=1)
    behaviours: dict[Name, Behaviour]
    skills: dict[Name, Skill] = Field(min_length=1)

    @classmethod
    def load(cls, name: str | Path) -> "Scenario":
        """Read a shipped scenario by name, or a scenario file by path.

        Its behaviours may come from modules beside it, unless an installed one has that name.
        """
        if (folder := str(find_config("scenario", name).parent)) not in sys.path:
            sys.path.append(folder)
        return load_config("scenario", name, cls)

    def skill(self, name: str) -> Skill:
        """The skill with this name."""
        if name not in self.skills:
            raise UnknownNameError("skill", name, self.skills)
        return self.skills[name]

    def catalogue(self, rig: str, arms: list[str], backend: str) -> Catalogue:
        """What a memory of this scenario must know about it."""
        return Catalogue(
            scenario=self.name,
            rig=rig,
            backend=backend,
            arms=arms,
            states=list(self.states),
            sensing={name: action.version for name, action in self.sensing.items()},
            behaviours={name: behaviour.version for name, behaviour in self.behaviours.items()},
            skills={name: s.basic.version + s.success.version for name, s in self.skills.items()},
        )
