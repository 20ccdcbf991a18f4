"""The scenario file: states, sensing actions, behaviours and skills around some objects."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, Self

from pydantic import Field, PositiveInt, StrictBool, model_validator

from devrobo.config import Name, Section, find_config, load_config, merged
from devrobo.errors import BadInputError, ErrorCode, UnknownNameError
from devrobo.memory.records import Catalogue
from devrobo.robot.rig import Rig
from devrobo.skills.behaviour import Behaviour
from devrobo.skills.outside import ActionCall
from devrobo.skills.own_domain import OwnDomain
from devrobo.skills.parking import rise_and_go_home
from devrobo.skills.staging import Ruling, Staging
from devrobo.skills.success import Success, sensors
from devrobo.skills.unattended import Unattended, refuse_cycles
from devrobo.stacking.settings import Interactions


class Skill(Section):
    """A basic behaviour, and the predicate by which the robot tells its own success.

    Attributes:
        uses: The skills that serve it as preparatory behaviours.
        referee: Success as the simulators' referee sees it, for demos and benchmarks.
    """

    basic: Behaviour
    success: Success
    uses: list[Name] = Field(default_factory=list)
    referee: Ruling | None = None


class Scenario(Staging):
    """What there is to play with.

    Attributes:
        rig: The one to use unless the user names another.
        budget: The most robot actions of one play goal, unless it says otherwise.
        max_failures: Likewise, the failed attempts in a row that end it.
        unlabelled: Keeps `states` from the robot. They become one more group of `layouts`.
        subjects: For each part of the scene that has states of its own, the actions about it.
        rigs: By a rig's name, the keys that differ for it.
    """

    name: Name
    rig: str = ""
    budget: PositiveInt = 200
    max_failures: PositiveInt = 25
    park: Behaviour = Behaviour(function=rise_and_go_home)
    sensing: dict[Name, Behaviour] = Field(default_factory=dict)
    behaviours: dict[Name, Behaviour] = Field(default_factory=dict)
    skills: dict[Name, Skill] = Field(default_factory=dict)
    unlabelled: StrictBool = False
    subjects: dict[Name, list[Name]] = Field(default_factory=dict)
    unattended: Unattended | None = None
    planning: OwnDomain | None = None
    interactions: Interactions | None = None
    rigs: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @classmethod
    def load(cls, name: str | Path, *rig: str) -> "Scenario":
        """Read a shipped scenario or a scenario file, as it is for a rig with these `names`.

        Its behaviours may come from modules beside it, unless an installed one has that name.
        """
        if (folder := str(find_config("scenario", name).parent)) not in sys.path:
            sys.path.append(folder)
        return load_config("scenario", name, cls, rig=rig)

    @property
    def names(self) -> list[str]:
        """Of all that the robot can be asked to do."""
        return [name for name, _ in self._named_behaviours()]

    @property
    def action_calls(self) -> list[ActionCall]:
        """The other nodes' actions that it uses."""
        behaviours = [self.park, *(behaviour for _, behaviour in self._named_behaviours())]
        return [behaviour.action for behaviour in behaviours if behaviour.action]

    @property
    def predicates(self) -> dict[str, Success]:
        """Every success predicate and test of a fact, by its key in the file."""
        tests = self.planning.tests if self.planning else {}
        found = {f"skills.{name}.success": skill.success for name, skill in self.skills.items()}
        return found | {f"planning.tests.{fact}": test for fact, test in tests.items()}

    def skill(self, name: str) -> Skill:
        """The skill with this name."""
        if name not in self.skills:
            raise UnknownNameError("skill", name, self.skills)
        return self.skills[name]

    def behaviour(self, name: str) -> Behaviour:
        """The behaviour or the sensing action with this name, or that skill's basic behaviour."""
        if name not in (known := dict(self._named_behaviours())):
            raise UnknownNameError("behaviour", name, known)
        return known[name]

    def motion_file(self, name: str) -> Path:
        """Where the motion of this name is kept."""
        taught = {each: b.motion for each, b in self._named_behaviours() if b.motion}
        if name not in taught:
            raise BadInputError(
                f"The scenario {self.name} has no motion called {name!r}. Its motions: "
                f"{', '.join(taught) or 'none'}. To teach a behaviour, declare it with "
                "`{motion: FILE.json}`, and start the nodes again.",
                ErrorCode.UNKNOWN_NAME,
            )
        return taught[name]

    def makes_contact(self, name: str) -> bool:
        """Whether doing this may touch anything."""
        return name in self.skills or self.behaviour(name).contact

    def hierarchy(self, skill: str) -> list[str]:
        """A skill, after all that it uses, each after all that it uses in turn."""
        below = [name for used in self.skill(skill).uses for name in self.hierarchy(used)]
        return list(dict.fromkeys([*below, skill]))

    def check_against(self, rig: Rig, file: Path) -> None:
        """Refuse a threshold on a sensor that this rig lacks."""
        try:
            for key, predicate in self.predicates.items():
                _require(f"{key}.sensor", "sensor", [predicate.sensor], sensors(rig))
        except ValueError as error:
            raise BadInputError(f"Mend the scenario file {file}:\n  {error}") from None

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
            interactions=self.interactions.versions if self.interactions else {},
            never_fresh=[state for state in self.states if state not in self.fresh_states],
            uses={name: skill.uses for name, skill in self.skills.items() if skill.uses},
            subjects=self.subjects,
        )

    def _named_behaviours(self) -> list[tuple[str, Behaviour]]:
        basics = {name: skill.basic for name, skill in self.skills.items()}
        chores = self.unattended.behaviours if self.unattended else {}
        groups = basics, self.behaviours, self.sensing, chores
        return [pair for group in groups for pair in group.items()]

    @model_validator(mode="before")
    @classmethod
    def _hide_states(cls, keys: Any) -> Any:
        if not (isinstance(keys, dict) and keys.get("unlabelled") is True and keys.get("states")):
            return keys
        hidden: dict[str, Any] = merged(keys, {"layouts": {"states": keys["states"]}}) | {
            "states": {}
        }
        if isinstance(plan := keys.get("unattended"), dict):
            hidden["unattended"] = plan | {"prepare": {}}
        return hidden

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if self.skills and (not self.sensing or len(self.states) == 1):
            raise ValueError(
                "skills need a sensing action, and two or more states or else none at all"
            )
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(f"{name!r} names {count} skills, behaviours or sensing actions")
        for name, skill in self.skills.items():
            _require(f"skills.{name}.uses", "skill", skill.uses, self.skills)
            if skill.referee:
                self.check_ruling(f"skills.{name}.referee", skill.referee)
        refuse_cycles("skills: uses", {name: skill.uses for name, skill in self.skills.items()})
        runnable = [name for name in self.names if name not in self.sensing]
        if own := self.planning:
            for name, deed in own.operators.items():
                _require(f"planning.operators.{name}", "skill or behaviour", deed.run, runnable)
            for fact, states in own.states.items():
                _require(f"planning.states.{fact}", "state", states, self.states)
        for key in ("apart", "together") if self.interactions else ():
            _require(
                f"interactions.{key}", "state", [getattr(self.interactions, key)], self.preparations
            )
        if plan := self.unattended:
            _require("unattended.reset", "behaviour", plan.reset, runnable)
            _require("unattended.prepare", "state", plan.prepare, self.states)
            for state, recipe in plan.prepare.items():
                key = f"unattended.prepare.{state}"
                _require(f"{key}.run", "behaviour", recipe.run, runnable)
                _require(f"{key}.after", "prepared state", [recipe.after], plan.prepare)
                _require(f"{key}.until", "skill", [recipe.until], self.skills)
        return self

    @model_validator(mode="after")
    def _check_subjects(self) -> Self:
        if not self.subjects:
            return self
        if self.states:
            raise ValueError("subjects find their own states, so turn `states` into `layouts`")
        actions = [*self.sensing, *self.behaviours, *self.skills]
        for subject, names in self.subjects.items():
            _require(f"subjects.{subject}", "action", names, actions)
            if not self.sensing.keys() & names:
                raise ValueError(f"subjects.{subject}: it needs a sensing action")
        about = {a: {s for s, names in self.subjects.items() if a in names} for a in actions}
        for name, subjects in about.items():
            if not subjects or (len(subjects) > 1 and name not in self.skills):
                raise ValueError(
                    f"subjects: {len(subjects)} of them list {name!r}. Each action belongs to "
                    "one, and only a skill may belong to more"
                )
        for name, skill in self.skills.items():
            if any(about[used] != about[name] or len(about[name]) > 1 for used in skill.uses):
                raise ValueError(f"skills.{name}.uses: only skills of one subject use each other")
        return self


def _require(key: str, kind: str, names: Iterable[str | None], known: Collection[str]) -> None:
    for name in names:
        if name is not None and name not in known:
            raise ValueError(f"{key}: {UnknownNameError(kind, name, known)}")
