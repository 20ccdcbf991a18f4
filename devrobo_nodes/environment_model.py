"""The `environment_model` node: what behaviours do to states, and what the robot can do."""

from functools import cached_property

from devrobo.errors import UnknownNameError
from devrobo.memory.reader import MemoryReader
from devrobo.memory.replay import RememberedModel
from devrobo.report.summary import summarise
from devrobo_msgs.msg import SkillInfo
from devrobo_msgs.srv import FindPath, GetKnowledge, ListSkills
from devrobo_nodes import names
from devrobo_nodes.conversions import floats
from devrobo_nodes.node import DevroboNode
from devrobo_nodes.process import Shutdown


class EnvironmentModelNode(DevroboNode):
    """Serves a model that catches up with the memory before each answer."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        self._folder = self.memory_folder()
        self.serve(GetKnowledge, names.GET_KNOWLEDGE, self._tell)
        self.serve(FindPath, names.FIND_PATH, self._find_path)
        self.serve(ListSkills, names.LIST_SKILLS, self._list_skills)

    @cached_property
    def _memory(self) -> MemoryReader:
        """Opened on first use, by when the executor has made it."""
        return MemoryReader(self._folder)

    @cached_property
    def _model(self) -> RememberedModel:
        return RememberedModel(self._memory)

    def _tell(self, request: GetKnowledge.Request) -> GetKnowledge.Response:
        skills = self._memory.about(request.subject).catalogue().skills
        if request.skill and request.skill not in skills:
            raise UnknownNameError("skill", request.skill, skills)
        known = (model := self._model.about(request.subject)).knowledge(request.skill)
        return GetKnowledge.Response(
            checkpoint=model.checkpoint,
            states=list(known.states),
            behaviours=list(known.behaviours),
            transitions=floats(known.transitions),
            transition_doubt=floats(known.transition_doubt),
            confidence=floats(known.confidence),
            success=floats(known.success),
            success_doubt=floats(known.success_doubt),
            starts=floats(known.starts),
        )

    def _find_path(self, request: FindPath.Request) -> FindPath.Response:
        paths = [
            self._model.about(request.subject).knowledge(skill).path(request.start, request.goal)
            for skill in self._memory.about(request.subject).catalogue().skills or [""]
        ]
        path = max(paths, key=lambda path: path.confidence)
        return FindPath.Response(behaviours=list(path.behaviours), confidence=path.confidence)

    def _list_skills(self, _: ListSkills.Request) -> ListSkills.Response:
        summary = summarise(self._memory, self._model)
        skills = [
            SkillInfo(
                name=name,
                trained=skill.trained,
                finished=skill.finished,
                expected_success=skill.expected_success or 0.0,
                performances=skill.performances,
                successes=skill.successes,
            )
            for name, skill in summary.skills.items()
        ]
        behaviours = [
            *self._memory.catalogue().behaviours,
            *summary.compositions,
            *summary.found_skills,
        ]
        return ListSkills.Response(skills=skills, behaviours=behaviours)
