"""`devrobo forget`: retract a bad run or a wrong reward."""

from pathlib import Path
from typing import Annotated

import typer

from devrobo.errors import BadInputError
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_done
from devrobo_cli.status import find_memory


def forget(
    action: Annotated[
        list[int] | None, typer.Option(min=1, help="One action, as `devrobo log` numbers it.")
    ] = None,
    episode: Annotated[
        list[int] | None, typer.Option(min=1, help="All actions of one episode.")
    ] = None,
    last_run: Annotated[bool, typer.Option("--last-run", help="The last episode.")] = False,
    last_reward: Annotated[bool, typer.Option("--last-reward", help="The last verdict.")] = False,
    memory: options.StoredMemory = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Retract experience. It stays on record, and nothing is learned from it."""
    from devrobo.memory.reader import MemoryReader

    actions, episodes = list(action or ()), list(episode or ())
    if not (actions or episodes or last_run or last_reward):
        raise BadInputError(
            "Say what to forget: --last-run, --last-reward, --episode N or --action N. "
            "`devrobo log` lists the numbers."
        )
    folder, running = find_memory(memory, namespace, network)
    with MemoryReader(folder) as reader:
        episodes += [last.episode for last in reader.latest(last_run)]
        rewarded = reader.latest(last_reward, judged=True)
    actions += [last.id for last in rewarded]
    if not (actions or episodes):
        raise BadInputError(f"The memory in {folder} has nothing of that kind yet.")
    if running:
        from devrobo_msgs.srv import Forget
        from devrobo_nodes import names
        from devrobo_nodes.client import Client

        with Client(namespace, network=network) as client:
            message = client.call(Forget, names.FORGET, actions=actions, episodes=episodes).message
    else:
        message = _forget_here(folder, actions, episodes)
    which = "".join(
        f"The last verdict was action {a.id}, {a.name} ({a.purpose}). " for a in rewarded
    )
    print_done(as_json, which + message)


def _forget_here(folder: Path, actions: list[int], episodes: list[int]) -> str:
    from devrobo.memory.reader import MemoryReader
    from devrobo.memory.writer import MemoryWriter, forgotten

    with MemoryReader(folder) as reader, MemoryWriter(folder, reader.described()) as writer:
        return forgotten(writer.forget(actions, episodes))
