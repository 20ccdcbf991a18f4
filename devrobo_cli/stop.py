"""`devrobo stop`: stop the arms."""

from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_done


def stop(
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Stop the arms and end any goal. The hands keep their grip."""
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        message = client.stop()
    print_done(as_json, message)
