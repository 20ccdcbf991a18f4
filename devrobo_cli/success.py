"""`devrobo success`: learn a success predicate, and try it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from devrobo.errors import BadInputError
from devrobo_cli import options
from devrobo_cli.haptics.options import LabelTopic, Topics, check_output
from devrobo_cli.output import JsonFlag, print_result
from devrobo_cli.status import find_memory

if TYPE_CHECKING:
    from devrobo.perception.success_model import Verdict
    from devrobo.perception.success_runs import Run

app = typer.Typer(help="Learn to tell success from successful runs alone.", no_args_is_help=True)

Recordings = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[RECORDING]...", help="Tables or bags, as for `devrobo haptics`."),
]
Model = Annotated[Path, typer.Option(help="The model's .safetensors file.")]
Skill = Annotated[
    str | None, typer.Option(help="Take a memory's attempts at this skill, and no recordings.")
]
Label = Annotated[str | None, typer.Option(help="The label of a recording's successful trials.")]
Last = Annotated[int, typer.Option(min=1, help="The most attempts to take from a memory.")]


@app.command()
def fit(
    model: Model,
    paths: Recordings = None,
    skill: Skill = None,
    label: Label = None,
    topics: Topics = None,
    label_topic: LabelTopic = None,
    last: Last = 100,
    seed: options.Seed = 0,
    memory: options.StoredMemory = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Learn from successful runs. About 20 are enough."""
    from devrobo.memory.reader import MemoryReader
    from devrobo.perception import success_runs
    from devrobo.perception.haptic_sources import read_recording
    from devrobo.perception.success_model import SuccessModel

    check_output(model, ".safetensors")
    _check_source(paths, skill, memory, label or topics or label_topic)
    if skill:
        with MemoryReader(find_memory(memory, namespace, network)[0]) as reader:
            runs = success_runs.attempts(reader, skill, last, only_successes=True)
            channels = success_runs.channels_of(reader)
    else:
        recording = read_recording(paths or (), topics or (), label_topic, labelled=bool(label))
        runs, channels = success_runs.successes(recording, label), recording.channels
    fitted = SuccessModel(seed, channels).fit([run.trace for run in runs])
    fitted.save(model)
    odd = [run.name for run in runs if not fitted.judge(run.trace).success]
    text = f"Learned from {len(runs)} successful runs, and wrote {model}."
    if odd:
        text += f"\nThese are unlike the rest, so check that they succeeded: {', '.join(odd)}."
    print_result(as_json, {"runs": len(runs), "model": str(model), "unlike_the_rest": odd}, text)


@app.command()
def judge(
    model: Model,
    paths: Recordings = None,
    skill: Skill = None,
    label: Label = None,
    topics: Topics = None,
    label_topic: LabelTopic = None,
    last: Last = 100,
    memory: options.StoredMemory = None,
    namespace: options.Namespace = options.DEFAULT_NAMESPACE,
    network: options.Network = False,
    as_json: JsonFlag = False,
) -> None:
    """Say whether each run succeeded, and if not, when it went wrong."""
    from devrobo.memory.reader import MemoryReader
    from devrobo.perception import success_runs
    from devrobo.perception.haptic_sources import read_recording
    from devrobo.perception.success_model import SuccessModel

    _check_source(paths, skill, memory, label or topics or label_topic)
    fitted = SuccessModel.load(model)
    if skill:
        with MemoryReader(find_memory(memory, namespace, network)[0]) as reader:
            runs = success_runs.attempts(reader, skill, last, only_successes=False)
        if not runs:
            raise BadInputError(f"The memory has no attempt at {skill} as it now is. Run it first.")
    else:
        recording = read_recording(
            paths or (), topics or (), label_topic, fitted.channels, labelled=bool(label)
        )
        runs = success_runs.recorded(recording, label)
    judged = [(run, fitted.judge(run.trace)) for run in runs]
    entries = [{"run": run.name, **asdict(verdict)} for run, verdict in judged]
    lines = [_line(*each) for each in judged]
    agreed = [run.success == verdict.success for run, verdict in judged if run.success is not None]
    if agreed:
        lines.append(f"It agrees with the record on {sum(agreed)} of {len(agreed)} runs.")
    fields = {"runs": entries, "agreement": sum(agreed) / len(agreed) if agreed else None}
    print_result(as_json, fields, "\n".join(lines))


def _check_source(paths: object, skill: object, memory: object, recording_option: object) -> None:
    if bool(paths) == bool(skill):
        raise BadInputError("Give either recordings, or --skill for the attempts in a memory.")
    if (skill and recording_option) or (paths and memory):
        raise BadInputError("--memory goes with --skill; labels and topics go with recordings.")


def _line(run: "Run", verdict: "Verdict") -> str:
    ruling = "success" if verdict.success else f"went wrong after {verdict.failed_at:.1f} s"
    return f"{run.name}: {ruling} (score {verdict.score:.2f})"
