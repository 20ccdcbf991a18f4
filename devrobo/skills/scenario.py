"""The scenario file: states, sensing actions, behaviours and skills around one object."""

import sys
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from devrobo.config import Name, Section, find_config, load_config, merged
from devrobo.errors import UnknownNameError
from devrobo.memory.records import Catalogue
from devrobo.skills.behaviour import Behaviour
from devrobo.skills.staging import Ruling, Staging


class Skill(Section):
    """A basic behaviour, and the predicate by which the robot tells its own success."""

    basic: Behaviour
    success: Behaviour
    referee: Ruling


class Scenario(Staging):
    """What there is to play with."""

    name: Name
    budget: PositiveInt
    park: Behaviour
    sensing: dict[Name, Behaviour] = Field(min_length=1)
    behaviours: dict[Name, Behaviour]
    skills: dict[Name, Skill] = Field(min_length=1)
    rigs: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @classmethod
    def load(cls, name: str | Path, rig: str = "") -> "Scenario":
        """Read a shipped scenario by name, or a scenario file by path, as it is for a rig.

        Its behaviours may come from modules beside it, unless an installed one has that name.
        """
        if (folder := str(find_config("scenario", name).parent)) not in sys.path:
            sys.path.append(folder)

        def for_rig(keys: dict[str, Any]) -> dict[str, Any]:
            changes = rigs.get(rig) if isinstance(rigs := keys.get("rigs"), dict) else None
            return merged(keys, changes) if isinstance(changes, dict) else keys

        return load_config("scenario", name, cls, for_rig)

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
