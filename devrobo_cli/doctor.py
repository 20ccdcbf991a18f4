"""`devrobo doctor`: check a cell's drivers, and say how to mend them."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo.errors import BadInputError, DevroboError
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result
from devrobo_cli.terminal import attended

if TYPE_CHECKING:
    from devrobo.robot.checkup import Finding
    from devrobo_nodes.client import Status


def doctor(
    rig: Annotated[
        str | None, typer.Option(help="Check this rig's drivers, and not the running executor's.")
    ] = None,
    backend: Annotated[str, typer.Option(help="With --rig: whose topics to check.")] = "real",
    push: Annotated[
        bool, typer.Option("--push", help="Also push each hand, to show that the arms yield.")
    ] = False,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Check controllers, joints, wrenches and the clock. It moves nothing."""
    from devrobo.cell import Cell
    from devrobo.robot.checkup import examine
    from devrobo_nodes.listening import observe

    running = None if rig and not push else _ask_executor(namespace, network)
    cell = (
        Cell(running.backend, str(running.rig)) if running and not rig else Cell(backend, rig or "")
    )
    findings = examine(cell.rig, observe(cell.rig, cell.backend, namespace, network))
    sound = all(finding.level != "error" for finding in findings)
    if running:
        findings += _outdated(running)
        findings.append(_compliance(running, push and sound, namespace, network))
        sound = sound and findings[-1].level != "error"
    lines = [f"{each.level:<8}{each.subject}: {each.message}" for each in findings]
    print_result(
        as_json, {"success": sound, "findings": [*map(asdict, findings)]}, "\n".join(lines)
    )
    raise typer.Exit(int(not sound))


def _ask_executor(namespace: str, network: bool) -> "Status":
    from devrobo_nodes.client import Client

    try:
        with Client(namespace, network=network, patient=False) as client:
            return client.status()
    except DevroboError:
        raise BadInputError(
            f"No executor is ready in {namespace}. To check the drivers alone, give --rig, "
            "without --push."
        ) from None


def _outdated(running: "Status") -> list["Finding"]:
    from devrobo.memory.locks import LOCK_FILE
    from devrobo.robot.checkup import Finding

    lock = running.memory / LOCK_FILE  # The executor wrote it as it started.
    if (
        not (lock.is_file() and running.rig.is_file())
        or running.rig.stat().st_mtime <= lock.stat().st_mtime
    ):
        return []
    message = f"{running.rig} has changed, and the nodes still use what it was. Restart them."
    return [Finding("warning", "rig file", message)]


def _compliance(running: "Status", push: bool, namespace: str, network: bool) -> "Finding":
    from devrobo.robot.checkup import Finding

    if push:
        with attended(namespace, network, answerable=False) as client:
            ending = client.check_compliance()
        return Finding("ok" if ending.success else "error", "compliance", ending.message)
    if running.compliant:
        return Finding("ok", "compliance", "The arms may touch things.")
    message = "It is not shown yet, so contact is refused. Run `devrobo doctor --push`."
    return Finding("warning", "compliance", message)
