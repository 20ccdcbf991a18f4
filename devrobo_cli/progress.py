"""Progress on standard error: a bar on a terminal, and plain lines anywhere else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Callable[[str, int], None]]:
    """Yields a function that takes what is happening now, and the count so far."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda what, count: console.out(f"{title} {count}: {what}", highlight=False)
        return
    columns = TextColumn("{task.description:<12}", markup=False), BarColumn(), MofNCompleteColumn()
    doing = TextColumn("{task.fields[what]}", markup=False)
    with Progress(
        *columns, TimeElapsedColumn(), doing, console=console, refresh_per_second=4
    ) as bar:
        task = bar.add_task(title, total=total, what="")
        yield lambda what, count: bar.update(task, completed=count, what=what)
        bar.update(task, total=bar.tasks[0].completed, what="")  # Play may end before its budget.
