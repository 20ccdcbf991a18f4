"""Another parser reads the learned domain, and another validator accepts the plans for it."""

import numpy as np
import pytest
from toy_world import draw, explore, make
from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.io import PDDLReader

from devrobo import symbols
from devrobo.planning import Planner, read_domain, read_problem, to_text


def validated_cost(domain, problem, steps):
    """None if the plan is refused."""
    task = PDDLReader().parse_problem_string(domain, problem)
    for thing in task.all_objects:  # This validator wants a price even for what cannot happen.
        for price in "on-cost", "inside-cost":
            task.set_initial_value(task.fluent(price)(thing, thing), 0)
    plan = PDDLReader().parse_plan_string(task, "\n".join(map(to_text, steps)))
    verdict = SequentialPlanValidator().validate(task, plan)
    if verdict.status is not ValidationResultStatus.VALID:
        return None
    [cost] = verdict.metric_evaluations.values()
    return cost


@pytest.mark.long
def test_plans_from_search_and_from_macros_are_valid_at_the_cost_that_they_claim():
    theory, random = symbols.learn(explore(0, budget=90)), np.random.default_rng(0)
    domain = symbols.write_domain(theory)
    with Planner() as planner:
        for goal in symbols.GOALS:
            shapes = [*draw(random, 2).values(), make("cup", 0.07), make("box", 0.03)]
            for names in "abcd", "zyxw":
                objects = dict(zip(names, shapes, strict=True))
                text = symbols.write_problem(theory, objects, [[(n, "on")] for n in names], goal)
                plan = planner.plan(read_problem(text, read_domain(domain)), optimal=True)
                assert plan.from_macro == (names == "zyxw")
                assert validated_cost(domain, text, plan.steps) == plan.cost
        assert validated_cost(domain, text, plan.steps[:-1]) is None
