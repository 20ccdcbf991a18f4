"""`devrobo symbols`: the learned categories and rules, their PDDL domain, and their names."""

from pathlib import Path
from typing import Annotated

import typer

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo_cli import options
from devrobo_cli.output import JsonFlag, print_result
from devrobo_cli.status import find_memory


def symbols(
    domain: Annotated[Path | None, typer.Option(help="Write the PDDL domain to this file.")] = None,
    rename: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="OLD NEW", help="Name a category or an effect."),
    ] = None,
    memory: options.StoredMemory = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Say what the robot has learned of objects and skills, as symbols."""
    from devrobo.life.following import RememberedAbilities
    from devrobo.life.pddl import write_whole_domain
    from devrobo.life.sentences import describe_abilities
    from devrobo.memory.reader import MemoryReader
    from devrobo.memory.replay import RememberedModel
    from devrobo.memory.writer import MemoryWriter
    from devrobo.symbols import RememberedSymbols, following
    from devrobo.symbols.sentences import describe, describe_rule

    folder, running = find_memory(memory, namespace, network)
    with MemoryReader(folder) as reader:
        learned = RememberedSymbols(reader)
        abilities = RememberedAbilities(reader, RememberedModel(reader))()
        if not (learned.theory().categories or abilities.operators):
            message = f"The memory in {folder} has no symbols yet. Run `devrobo play everything`."
            raise DevroboError(ErrorCode.UNTRAINED, message)
        done = []
        if rename and running:
            done.append(_rename_on_nodes(*rename, namespace, network))
        elif rename:
            with MemoryWriter(folder, reader.described()) as writer:
                done.append(following.rename(writer, learned.theory(), *rename))
        theory = learned.theory()
    try:
        if domain:
            domain.write_text(write_whole_domain(theory, abilities), encoding="utf-8")
            done.append(f"The domain is in {domain}.")
    except OSError as error:
        raise BadInputError(
            f"The domain cannot be written to {domain}: {error.strerror}."
        ) from None
    fields = {
        "effects": {e.name: e.mean for known in theory.behaviours.values() for e in known.effects},
        "categories": {category.name: category.effects for category in theory.categories},
        "rules": [describe_rule(theory, rule) for rule in theory.rules],
        "operators": [operator.model_dump() for operator in abilities.operators],
    }
    told = [describe(theory)] if theory.categories else []
    told += describe_abilities(abilities)
    print_result(as_json, fields, "\n".join(told + done))


def _rename_on_nodes(symbol: str, name: str, namespace: str, network: bool) -> str:
    from devrobo_msgs.srv import RenameSymbol
    from devrobo_nodes import names
    from devrobo_nodes.client import Client

    with Client(namespace, network=network) as client:
        reply = client.call(RenameSymbol, names.RENAME_SYMBOL, symbol=symbol, name=name)
    return str(reply.message)
