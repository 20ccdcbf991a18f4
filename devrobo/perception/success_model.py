"""A success predicate that is learned from successful runs alone."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import safetensors.numpy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from devrobo.arrays import Array
from devrobo.errors import BadInputError
from devrobo.perception.success_frames import Framing
from devrobo.perception.success_stages import Stages, align
from devrobo.robot.trace import Trace

if TYPE_CHECKING:
    from devrobo.perception.success_network import StageNetwork

FORMAT = "devrobo success model 1"
FEWEST_RUNS, MOST_RUNS = 5, 500
UNLIKELY = 0.01  # Of the likeliest stage's probability.
WINDOW_SECONDS = 0.7  # A deviation counts once it fills half of this.
LAST_SHARE = 0.1  # Of the stages. A run that ends before these has ended early.
MARGIN = 1.5
LEAST_LIMIT = 4.0
RECOVERY_FRAMES = 10  # So many calm frames at the end make up for an earlier deviation,
GROSS = 3.0  # unless that was this many times the limit.

_DAMAGE = OSError, KeyError, TypeError, ValueError, RuntimeError, safetensors.SafetensorError


@dataclass(frozen=True)
class Verdict:
    """What the model makes of a run, or of a run so far.

    Attributes:
        failed_at: Seconds into the run at which it went wrong, or None.
        score: How unlike the successful runs it is. Above 1 it has failed.
    """

    success: bool
    failed_at: float | None
    score: float


class SuccessModel:
    """A recurrent network says which stage a run is in; that stage's Gaussian, if all is well.

    A run under way is going wrong once it has deviated for a while, or is overdue. A finished
    run has failed if it ended early, late or unlike the successful ones, or deviated grossly.
    One that was bumped and recovered has succeeded.

    Attributes:
        channels: The names of the wrenches' columns, if known, by which recordings are matched.
    """

    def __init__(self, seed: int = 0, channels: Sequence[str] = ()) -> None:
        from devrobo.perception.success_network import StageNetwork

        self.channels = list(channels)
        self._seed, self._network_class = seed, StageNetwork
        self._network: StageNetwork | None = None

    def fit(self, traces: Sequence[Trace]) -> Self:
        """Learn from successful runs of one behaviour. About 20 are enough."""
        if not FEWEST_RUNS <= len(traces) <= MOST_RUNS:
            raise BadInputError(
                f"Learning takes {FEWEST_RUNS} to {MOST_RUNS} successful runs, and there are "
                f"{len(traces)}. About 20 are enough."
            )
        framing = Framing.of(traces)
        runs = [framing.frames(trace) for trace in traces]
        self._framing, pooled = framing, np.vstack(runs)
        self._centres, self._scales = pooled.mean(axis=0), framing.scales(pooled)
        runs = [(run - self._centres) / self._scales for run in runs]
        paths, aligned = align(runs)
        self._stages = Stages.of(aligned)
        self._network = self._network_class.fit(runs, paths, aligned.shape[1], self._seed)
        # Each run is measured against Gaussians that were fitted without it.
        peaks = []
        for index, run in enumerate(runs):
            deviations, ending, _ = self._measure(run, Stages.of(np.delete(aligned, index, 0)))
            peaks.append([self._lasting(deviations).max(), ending])
        self._limits = np.maximum(MARGIN * np.quantile(peaks, 0.9, axis=0), LEAST_LIMIT)
        return self

    def judge(self, trace: Trace, finished: bool = True) -> Verdict:
        """Judge a run. One that is not finished succeeds for as long as nothing has gone wrong."""
        self._fitted()
        if not len(trace.times):
            return Verdict(False, 0.0, 1 / LAST_SHARE) if finished else Verdict(True, None, 0.0)
        frames = (self._framing.frames(trace) - self._centres) / self._scales
        deviations, ending, shortfall = self._measure(frames, self._stages)
        deviations /= self._limits[0]
        excess, seconds = self._lasting(deviations), float(trace.times[-1] - trace.times[0])
        if finished:
            excess[:-RECOVERY_FRAMES] /= GROSS
        scores = [excess.max()]
        if seconds > self._framing.longest:
            scores.append(seconds / self._framing.longest)
        if finished:
            scores += [ending / self._limits[1], shortfall / LAST_SHARE]
        if (score := float(max(scores))) <= 1:
            return Verdict(True, None, score)
        noticed = int(np.append(excess[:-1] > 1, True).argmax())
        return Verdict(False, self._onset(deviations > 1, noticed) * self._framing.step, score)

    def save(self, path: Path | str) -> None:
        """Write one safetensors file. A reader sees the old file or the new one, never a part."""
        arrays = {f"network.{name}": array for name, array in self._fitted().weights().items()}
        arrays |= asdict(self._stages)
        arrays |= {"centres": self._centres, "scales": self._scales, "limits": self._limits}
        facts = {"format": FORMAT, "framing": json.dumps(asdict(self._framing))}
        facts["channels"] = json.dumps(self.channels)
        arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        draft = Path(f"{path}.part")
        try:
            draft.write_bytes(safetensors.numpy.save(arrays, facts))
            draft.replace(path)
        except OSError as error:
            raise BadInputError(f"{path} cannot be written: {error.strerror}.") from None

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read what `save` wrote."""
        model = cls()
        try:
            with safetensors.safe_open(path, "numpy") as file:
                facts = file.metadata() or {}
                if facts.get("format") != FORMAT:
                    raise ValueError(f"its format is {facts.get('format')!r}")
                arrays = {name: file.get_tensor(name) for name in list(file.keys())}
            model.channels = json.loads(facts["channels"])
            model._framing = Framing(**json.loads(facts["framing"]))
            model._stages = Stages(arrays.pop("means"), arrays.pop("spreads"))
            model._centres, model._scales = arrays.pop("centres"), arrays.pop("scales")
            model._limits = arrays.pop("limits")
            model._network = model._network_class(*model._stages.means.shape[::-1])
            model._network.restore({n.removeprefix("network."): a for n, a in arrays.items()})
        except _DAMAGE as error:
            raise BadInputError(
                f"{path} is not a success model: {error}. Make one with `devrobo success fit`."
            ) from None
        return model

    def _fitted(self) -> "StageNetwork":
        if self._network is None:
            raise BadInputError("The success model has learned nothing. Call `fit` or `load`.")
        return self._network

    @property
    def _window(self) -> int:
        frames = round(WINDOW_SECONDS / self._framing.step)
        return max(2, min(frames, round(LAST_SHARE * len(self._stages.means))))

    def _measure(self, frames: Array, stages: Stages) -> tuple[Array, float, float]:
        """Each frame's deviation, that of the last from an ending, and the share left to go."""
        probabilities, count = self._fitted().follow(frames), len(stages.means)
        possible = probabilities >= UNLIKELY * probabilities.max(axis=1, keepdims=True)
        # A run cannot go back to a stage that it has surely left.
        reached = np.maximum.accumulate(possible.argmax(axis=1))
        possible &= np.arange(count) >= reached[:, None] - self._window
        possible[np.arange(len(frames)), reached] = True
        deviations = stages.deviations(frames)
        return (
            deviations.min(axis=1, where=possible, initial=np.inf),
            float(deviations[-1, -2:].min()),
            int(possible[-1, ::-1].argmax()) / count,
        )

    def _lasting(self, deviations: Array) -> Array:
        """For each frame, the median deviation in the window that ends with it."""
        windows = sliding_window_view(np.pad(deviations, (self._window - 1, 0)), self._window)
        return np.asarray(np.median(windows, axis=1))

    def _onset(self, deviating: NDArray[np.bool_], noticed: int) -> int:
        """Where the trouble began that was noticed at a frame: after the last calm window."""
        onset = noticed
        for frame in np.flatnonzero(deviating[:noticed])[::-1].tolist():
            if onset - frame > self._window:
                break
            onset = frame
        return onset
