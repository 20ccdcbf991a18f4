"""`devrobo plan`: solve a PDDL problem."""

from pathlib import Path
from typing import Annotated

import typer

from devrobo_cli.output import JsonFlag, print_result


def plan(
    domain: Annotated[Path, typer.Argument(help="A PDDL domain file.")],
    problem: Annotated[Path, typer.Argument(help="A PDDL problem file.")],
    optimal: Annotated[
        bool, typer.Option("--optimal", help="The cheapest plan, and not the first that is found.")
    ] = False,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds; 0 for no limit.")] = 300,
    as_json: JsonFlag = False,
) -> None:
    """Find a plan with Fast Downward. It needs no running nodes."""
    from devrobo.planning import Planner, read_domain, read_problem, read_text, to_text

    rules = read_domain(read_text(domain), str(domain))
    task = read_problem(read_text(problem), rules, str(problem))
    with Planner() as planner:
        found = planner.plan(task, optimal, timeout or float("inf"))
    steps = [to_text(step) for step in found.steps]
    text = "\n".join([*steps, f"; cost = {found.cost}"])
    print_result(as_json, {"success": True, "plan": steps, "cost": found.cost}, text)
