"""The pictures of the players' benchmark."""

from collections.abc import Callable, Mapping
from pathlib import Path

from curves import MASTERY, Curve
from matplotlib.figure import Figure

Drawing = Callable[[Path], None]


def _save(figure: Figure, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file, dpi=90, pil_kwargs={"quality": 85})


def draw_by_actions(worlds: Mapping[str, Mapping[str, Curve]], file: Path) -> None:
    """A panel for each world, with each learner's curve until it reaches mastery."""
    columns = min(len(worlds), 4)
    rows = -(-len(worlds) // columns)
    figure = Figure(figsize=(12, 1 + 2.9 * rows), layout="constrained")
    for index, (title, curves) in enumerate(worlds.items()):
        panel = figure.add_subplot(rows, columns, index + 1)
        for name, curve in curves.items():
            panel.semilogx(curve.actions, curve.success, label=name)
        panel.axhline(MASTERY, color="grey", linestyle=":")
        panel.set(title=title, xlabel="robot actions of play", ylim=(0, 1))
    figure.supylabel("success of the frozen policy", fontsize="medium")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    _save(figure, file)


def draw_by_rollouts(worlds: Mapping[str, Mapping[str, Mapping[int, float]]], file: Path) -> None:
    """A panel for each world, with each learner's success after each rollout."""
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    panels = figure.subplots(1, len(worlds), sharey=True)
    for panel, (title, curves) in zip(panels, worlds.items(), strict=True):
        for name, success in curves.items():
            panel.plot(list(success), list(success.values()), label=name)
        panel.set(title=title, xlabel="rollouts", ylim=(0, 1))
        panel.legend(loc="lower right")
    panels[0].set_ylabel("success from a fresh start")
    _save(figure, file)
