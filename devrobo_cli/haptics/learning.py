"""`devrobo haptics score` and `fit`: learn from labelled trials, and say how well."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo.errors import BadInputError
from devrobo_cli.haptics.options import LabelTopic, Plot, Recordings, Topics, check_output
from devrobo_cli.output import JsonFlag, print_result

if TYPE_CHECKING:
    from devrobo.perception.haptic_recording import Recording


def score(
    paths: Recordings,
    topics: Topics = None,
    label_topic: LabelTopic = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Cross-validate the haptic classifier on labelled trials."""
    print_result(as_json, *_assess(_read(paths, topics, label_topic), plot, as_json))


def fit(
    paths: Recordings,
    model: Annotated[Path, typer.Option(help="The .safetensors file to write.")],
    topics: Topics = None,
    label_topic: LabelTopic = None,
    plot: Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Score labelled trials, then fit a classifier to all of them and store it."""
    check_output(model, ".safetensors")
    from devrobo.perception.haptic_classifier import HapticClassifier
    from devrobo.perception.haptic_storage import StoredClassifier

    recording = _read(paths, topics, label_topic)
    fields, text = _assess(recording, plot, as_json)
    classifier = HapticClassifier().fit(recording.timed, recording.labels)
    StoredClassifier(classifier, recording.channels).save(model)
    fields |= {"classes": classifier.classes_.tolist(), "model": str(model)}
    print_result(as_json, fields, f"{text}\nThe model is in {model}.")


def _read(paths: list[Path], topics: list[str] | None, label_topic: str | None) -> "Recording":
    from devrobo.perception.haptic_sources import read_recording

    recording = read_recording(paths, topics or (), label_topic)
    if len(set(recording.labels)) == 1:
        raise BadInputError(
            f"There is only one class, {recording.labels[0]!r}, in {len(recording.trials)} "
            "trial(s). Record at least two. Trials take their class from a table's label column, "
            "from a bag's --label-topic, or from the folder that holds their bag."
        )
    return recording


def _assess(
    recording: "Recording", plot: Path | None, as_json: bool
) -> tuple[dict[str, object], str]:
    from devrobo.perception.haptic_confound import ADVICE, is_confounded
    from devrobo.perception.haptic_validation import cross_validate

    held_out = cross_validate(recording.timed, recording.labels)
    confounded = is_confounded(recording.timed, recording.labels)
    trials = len(recording.trials)
    lines = [
        f"Held-out accuracy {held_out.accuracy:.1%} on {trials} trials "
        f"of {len(held_out.classes)} classes."
    ]
    if plot:
        from devrobo.report.haptics import plot_trials

        counted = [recording.trials[index] for index in held_out.counted]
        title = lines[0] + (" Confounded: this may measure drift." if confounded else "")
        predictions = held_out.predictions[held_out.counted].tolist()
        plot_trials(plot, title, recording.channels, counted, predictions)
    if held_out.duplicates:
        lines.append(f"Duplicates: {held_out.duplicates}. Copies of a trial were counted once.")
    if confounded:
        lines.append(ADVICE)
        if as_json:
            typer.echo(ADVICE, err=True)
    fields: dict[str, object] = {
        "accuracy": round(held_out.accuracy, 4),
        "trials": trials,
        "duplicates": held_out.duplicates,
        "confounded": confounded,
    }
    return fields, "\n".join(lines)
