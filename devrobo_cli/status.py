"""`devrobo status`: what the robot is doing, and what it can do."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from devrobo.errors import BadInputError
from devrobo.memory.location import used_folders
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result

if TYPE_CHECKING:
    from devrobo_nodes.client import Status


def find_memory(given: Path | None, namespace: str, network: bool) -> tuple[Path, "Status | None"]:
    """The memory to read, and the executor's status if it was asked.

    It is the given one, else the running executor's, else the only one that `up` has made.
    """
    if given:
        return given.expanduser(), None
    from devrobo_nodes.discovery import is_claimed, normalise_namespace

    if network or is_claimed(normalise_namespace(namespace)):
        from devrobo_nodes.client import Client

        with Client(namespace, network=network) as client:
            running = client.status()
        return running.memory, running
    if len(folders := used_folders()) != 1:
        raise BadInputError(
            f"No nodes are running in {namespace}. Start them with `devrobo up SCENARIO`, or name "
            "a folder with --memory." + "".join(f"\n  {folder}" for folder in folders)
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

    folder, running = find_memory(memory, namespace, network)
    with MemoryReader(folder) as reader:
        summary = summarise(reader)
    state = {
        key: getattr(running, key, None)
        for key in ("goal", "speed", "latched", "compliant", "prompt")
    }
    print_result(
        as_json,
        {**state, "memory": str(folder), **asdict(summary)},
        f"{_doing(running) if running else ''}The memory is in {folder}.\n{summary.text()}",
    )


def _doing(running: "Status") -> str:
    sentences = {
        f"The arms are busy with `{running.goal}`." if running.goal else "The arms are idle.": True,
        f"The robot asks: {running.prompt}": running.prompt,
        "They are disarmed: see `devrobo arm`.": not running.speed,
        f"They are armed at {running.speed:.0%} speed.": running.speed
        and running.backend == "real",
        "They may touch nothing yet: see `devrobo doctor --push`.": not running.compliant,
        f"A stop is latched until `devrobo clear`: {running.latched}": running.latched,
    }
    return " ".join(sentence for sentence, holds in sentences.items() if holds) + "\n"
