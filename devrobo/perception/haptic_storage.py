"""Keeps a fitted classifier in a safetensors file, from which no code can run.

The file holds the samples that the model follows from. Fitting is quick and repeatable, so this
is smaller than the fitted arrays, and stays valid when the features change.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from devrobo.errors import BadInputError
from devrobo.perception.haptic_classifier import HapticClassifier
from devrobo.perception.haptic_features import MAX_LENGTH, Singles
from devrobo.perception.haptic_recording import most_trials
from devrobo.perception.haptic_traces import MAX_READING, Floats, Indices

FORMAT = "devrobo haptic classifier 1"


@dataclass(frozen=True)
class StoredClassifier:
    """A fitted classifier, with the names of its channels."""

    classifier: HapticClassifier
    channels: Sequence[str]

    def save(self, path: Path) -> None:
        """Write the file whole, or leave an earlier one as it was."""
        fitted = self.classifier
        names = {"classes": fitted.classes_.tolist(), "channels": list(self.channels)}
        metadata = {"format": FORMAT, "names": json.dumps(names)}
        tensors: dict[str, NDArray[Any]] = {
            "samples": np.ascontiguousarray(fitted.samples_),
            "log_durations": fitted.log_durations_,
            "codes": fitted.codes_,
        }
        partial = path.with_name(f"{path.name}.partial")
        try:
            partial.write_bytes(save(tensors, metadata))
            partial.replace(path)
        except OSError as error:
            raise BadInputError(f"{path} cannot be written: {error.strerror}.") from error

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                if metadata.get("format") != FORMAT:
                    raise ValueError(f"its format is not {FORMAT!r}")
                samples, logs, codes = map(file.get_tensor, ("samples", "log_durations", "codes"))
            names = json.loads(metadata["names"])
            classes, channels = (list(map(str, names[key])) for key in ("classes", "channels"))
            _check(samples, logs, codes, len(classes), len(channels))
        except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
            raise BadInputError(
                f"{path} is not a usable haptic model: {error}. `devrobo haptics fit` makes one."
            ) from error
        return cls(HapticClassifier().restore(np.array(classes), samples, logs, codes), channels)


def _check(samples: Singles, logs: Floats, codes: Indices, classes: int, channels: int) -> None:
    count, width, length = samples.shape
    if not (
        [array.dtype.name for array in (samples, logs, codes)] == ["float32", "float64", "int64"]
        and logs.shape == codes.shape == (count,)
        and 0 < width == channels
        and count <= most_trials(channels)
        and 0 < length <= MAX_LENGTH
        and np.abs(samples).max() <= MAX_READING
        and classes > 1
        and np.array_equal(np.unique(codes), np.arange(classes))
    ):
        raise ValueError("its samples do not fit its classes and channels")
