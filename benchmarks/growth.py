"""What a long memory costs: on disk, at start-up, for a decision, and for each command.

python benchmarks/growth.py [--memory FOLDER] [--sizes 10000 100000] [--no-nodes]

A real memory is grown by repeating its rows of play with their traces, so 100,000 actions of the
book need 3 GB in the temporary folder. Without --memory, the robot first plays with the book.
"""

import argparse
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from timing import DEVROBO, NAMESPACE, call, graph, median, nodes, run, show, train

from devrobo.memory.format import LOG_FILE
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Kind, Outcome, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.memory.writer import MemoryWriter
from devrobo.play import Player
from devrobo.symbols import RememberedSymbols

REPEAT = """
INSERT INTO actions SELECT id + :shift, episode + :shift, purpose, kind, name, version, prepared,
    began, seconds, reading, success, error FROM real.actions WHERE purpose = 'play';
INSERT INTO traces SELECT action + :shift, role, start, samples FROM real.traces
    WHERE action IN (SELECT id FROM real.actions WHERE purpose = 'play')
"""


def grow(real: Path, folder: Path, size: int) -> int:
    """Repeat the real memory's play until there are this many actions. Gives their number."""
    with closing(sqlite3.connect(folder / LOG_FILE)) as log:
        log.execute("PRAGMA synchronous = OFF")
        log.execute("ATTACH ? AS real", [str(real / LOG_FILE)])
        while True:
            [(count, last)] = log.execute("SELECT count(*), max(id) FROM actions")
            if count >= size:
                return count
            with log:
                for statement in REPEAT.split(";"):
                    log.execute(statement, {"shift": last})


def decisions(folder: Path) -> None:
    """Put one more action on record, and ask what the robot would ask after it."""
    with MemoryReader(folder) as reader:
        catalogue = reader.catalogue()
    show("open for writing", call(lambda: MemoryWriter(folder, catalogue).close()))
    with MemoryWriter(folder, catalogue) as memory:
        if skill := next(iter(catalogue.skills), None):
            names = catalogue.states, catalogue.preparations(skill), memory.sensing()
            player = Player(*names, skill=skill, model=RememberedModel(memory))
            kind, name = Kind.SENSE, next(iter(memory.sensing()))

            def ask() -> object:
                player.begin(learning=True)
                return memory.is_trained(skill) and player.choose()
        else:
            kind, name = Kind.INTERACT, list(catalogue.interactions)[-1]
            ask = RememberedSymbols(memory).theory
        [like] = memory.numbered(memory.last_readings(kind, name, 1))
        outcome, trace = Outcome(reading=like.reading), memory.trace(like.id, "whole")

        def decide() -> None:
            action = memory.note(memory.next_episode(), Purpose.PLAY, kind, name)
            memory.commit(action, outcome, trace)
            ask()

        show("first decision", call(ask))
        show("record an action, and decide", median(lambda: call(decide), 9 if skill else 1))


def commands(folder: Path) -> None:
    def timed(name: str, *words: object) -> None:
        show(name, run(*DEVROBO, *words, "--memory", folder))

    timed("status, catching up with the growth", "status")
    for command in ("status", "report", "log"):
        timed(command, command)
    with tempfile.TemporaryDirectory() as scratch:
        timed("export csv --no-traces", "export", "csv", f"{scratch}/all", "--no-traces")


def on_nodes(folder: Path) -> None:
    """Each node's processor time and resident memory, once it has answered from the memory."""
    from devrobo_msgs.srv import GetSymbols, SurveySensing
    from devrobo_nodes import names
    from devrobo_nodes.client import Client

    with MemoryReader(folder) as memory:
        catalogue = memory.catalogue()
    with graph(folder) as up, Client(NAMESPACE) as client:
        show("first list_skills", call(client.skills))
        if catalogue.sensing:
            show("first survey", call(lambda: client.call(SurveySensing, names.SURVEY_SENSING)))
        if catalogue.interactions:
            show("first get_symbols", call(lambda: client.call(GetSymbols, names.GET_SYMBOLS)))
        for node, (seconds, megabytes) in nodes(up).items():
            show(f"  {node}", f"{seconds:8.2f} s processor {megabytes:5.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", type=Path, help="of the book or the tower; it is only read")
    parser.add_argument("--sizes", type=int, nargs="+", default=[0, 10_000, 100_000])
    parser.add_argument("--no-nodes", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        real, folder = options.memory or Path(scratch, "real"), Path(scratch)
        if not options.memory:
            train(real)
        with closing(
            sqlite3.connect(f"{(real / LOG_FILE).absolute().as_uri()}?mode=ro", uri=True)
        ) as log:
            log.execute("VACUUM INTO ?", [str(folder / LOG_FILE)])
        for size in sorted(options.sizes):
            count = grow(real, folder, size)
            each = (folder / LOG_FILE).stat().st_size / count
            print(f"\n{count:,} actions, of {each:,.0f} bytes each")
            commands(folder)
            decisions(folder)
            if not options.no_nodes:
                on_nodes(folder)
            kept = [file.stat().st_size for file in folder.glob("checkpoints/*/*")]
            show("checkpoints", f"{len(kept)} files, {sum(kept):,} bytes")


if __name__ == "__main__":
    main()
