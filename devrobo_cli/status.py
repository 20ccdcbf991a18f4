"""`devrobo status`: what the robot is doing, and what it can do."""

from dataclasses import asdict
from pathlib import Path

from devrobo.errors import BadInputError
from devrobo.memory.location import used_folders
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result


def find_memory(given: Path | None, namespace: str, network: bool) -> tuple[Path, str | None]:
    """The memory to read, and the executor's goal: empty if idle, None if it was not asked.

    It is the given one, else the running executor's, else the only one that `up` has made.
    """
    if given:
        return given.expanduser(), None
    from devrobo_nodes.discovery import is_claimed, normalise_namespace

    if network or is_claimed(normalise_namespace(namespace)):
        from devrobo_nodes.client import Client

        with Client(namespace, network=network) as client:
            running = client.status()
        return running.memory, running.goal
    if len(folders := used_folders()) != 1:
        raise BadInputError(
            f"No nodes are running in {namespace}. Start them with `devrobo up SCENARIO`, or name "
            f"a folder with --memory{''.join(f', such as {folder}' for folder in folders[:1])}."
        )
    return folders[0], None


def status(
    memory: options.StoredMemory = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Say what the robot is doing, and what it has learned."""
    from devrobo.memory.reader import MemoryReader
    from devrobo.report.summary import summarise

    folder, goal = find_memory(memory, namespace, network)
    with MemoryReader(folder) as reader:
        summary = summarise(reader)
    doing = f"The arms are busy with `{goal}`. " if goal else "The arms are idle. "
    print_result(
        as_json,
        {"goal": goal, "memory": str(folder), **asdict(summary)},
        f"{'' if goal is None else doing}The memory is in {folder}.\n{summary.text()}",
    )
