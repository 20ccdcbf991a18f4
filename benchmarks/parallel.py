"""`--workers N` and `--scheduler ADDRESS`, for the benchmarks that loop over seeds or robots."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle

from devrobo.errors import DevroboError
from devrobo.workers import open_workers

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--workers", type=int, metavar="N", help="use N processes of this machine")
    choice.add_argument("--scheduler", metavar="ADDRESS", help="use a Dask cluster's workers")


@contextmanager
def mapping(options: argparse.Namespace) -> Iterator[Map]:
    """Yields `map`, or one that gives the same results from the workers that the options name."""
    if options.workers is None and options.scheduler is None:
        yield map
        return
    # The benchmarks are not installed, so their code travels with each job.
    for module in list(sys.modules.values()):
        if Path(getattr(module, "__file__", None) or "").parent == Path(__file__).parent:
            cloudpickle.register_pickle_by_value(module)
    try:
        with open_workers(options.workers, options.scheduler) as workers:
            yield lambda function, items: workers.run(partial(function, item) for item in items)
    except DevroboError as error:
        sys.exit(str(error))
