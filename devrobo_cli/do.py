"""`devrobo do`: perform a skill."""

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_ending
from devrobo_cli.progress import progress


def do(
    skill: options.Skill,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Perform a skill in the best known way. Ctrl-C stops the arms."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client, progress("Performing") as show:
        ending = client.do(skill, show)
    print_ending(as_json, ending)
