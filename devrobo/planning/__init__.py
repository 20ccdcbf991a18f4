"""PDDL, Fast Downward, macros, and the monitor that carries plans out."""

from devrobo.planning.monitor import Monitor, World
from devrobo.planning.pddl.domains import read_domain
from devrobo.planning.pddl.model import Domain, Fact, Facts, Problem, Step
from devrobo.planning.pddl.problems import read_fact, read_goal, read_problem
from devrobo.planning.pddl.syntax import pddl_name, read_text, to_text
from devrobo.planning.planner import Plan, Planner, Solver

__all__ = [
    "Domain",
    "Fact",
    "Facts",
    "Monitor",
    "Plan",
    "Planner",
    "Problem",
    "Solver",
    "Step",
    "World",
    "pddl_name",
    "read_domain",
    "read_fact",
    "read_goal",
    "read_problem",
    "read_text",
    "to_text",
]
