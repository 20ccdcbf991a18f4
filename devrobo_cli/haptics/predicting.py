"""`devrobo haptics predict`: read the state of new trials with a stored classifier."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from devrobo_cli.haptics.options import LabelTopic, Plot, Recordings, Topics
from devrobo_cli.output import JsonFlag, print_result


@dataclass(frozen=True)
class _Prediction:
    """`state` is None for an unknown trial, and `label` unless it is one of the model's."""

    trial: str
    label: str | None
    state: str | None
    unknown: bool
    probabilities: dict[str, float]

    def __str__(self) -> str:
        said = f"{self.state} {self.probabilities[self.state]:.0%}" if self.state else "unknown"
        wrong = f", but labelled {self.label}" if self.label not in (None, self.state) else ""
        return f"{self.trial}: {said}{wrong}"


def predict(
    paths: Recordings,
    model: Annotated[Path, typer.Option(help="A file that `devrobo haptics fit` wrote.")],
    topics: Topics = None,
    label_topic: LabelTopic = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Give each trial's state, or unknown if it is unlike any. Labels are optional."""
    from devrobo.perception.haptic_sources import read_recording
    from devrobo.perception.haptic_storage import StoredClassifier

    stored = StoredClassifier.load(model)
    recording = read_recording(paths, topics or (), label_topic, stored.channels, labelled=False)
    classes = stored.classifier.classes_.tolist()
    predictions = [
        _Prediction(
            trial=trial.name,
            label=trial.label if trial.label in classes else None,
            state=None if unknown else classes[row.argmax()],
            unknown=unknown,
            probabilities={} if unknown else dict(zip(classes, row.round(4).tolist(), strict=True)),
        )
        for trial, row, unknown in zip(
            recording.trials,
            stored.classifier.predict_proba(recording.timed),
            stored.classifier.is_unknown(recording.timed).tolist(),
            strict=True,
        )
    ]
    unknowns = sum(each.unknown for each in predictions)
    hits = [each.state == each.label for each in predictions if each.label]
    summary = f"{len(predictions)} trial(s), {unknowns} unknown."
    if hits:
        summary += f" Right on {sum(hits)} of the {len(hits)} labelled with a known class."
    if plot:
        from devrobo.report.haptics import plot_trials

        pairs = zip(recording.trials, predictions, strict=True)
        trials = [replace(trial, label=each.label or "") for trial, each in pairs]
        plot_trials(plot, summary, recording.channels, trials, [p.state for p in predictions])
    fields = {
        "trials": len(predictions),
        "unknown": unknowns,
        "accuracy": round(sum(hits) / len(hits), 4) if hits else None,
        "predictions": [asdict(each) for each in predictions],
    }
    print_result(as_json, fields, "\n".join([*map(str, predictions), summary]))
