"""Writes the report: one HTML file that needs no network and runs no script."""

from base64 import b64encode
from itertools import cycle
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from devrobo.errors import BadInputError
from devrobo.life.development import read_development
from devrobo.memory.reader import MemoryReader
from devrobo.memory.replay import RememberedModel
from devrobo.report.categories import outcomes, sketch
from devrobo.report.curve import draw_curve, replay_curve
from devrobo.report.development import STAGE_COLOURS, draw_development
from devrobo.report.drawing import PALETTE
from devrobo.report.files import ANIMATION_FILE, REPORT_FILE
from devrobo.report.graph import model_graph
from devrobo.report.graph_drawing import draw_graph
from devrobo.report.scores import read_scores
from devrobo.report.summary import summarise
from devrobo.report.touch import draw_touch, read_touches, state_colours
from devrobo.symbols import RememberedSymbols
from devrobo.symbols.sentences import OUTCOMES, describe_effect


def write_report(folder: Path, output: Path | None = None) -> Path:
    """Report on the memory in a folder, which may be in use. Returns the page's path."""
    with MemoryReader(folder) as memory:
        page = _templates().get_template("report.html.j2").render(_contents(memory))
    output = output or folder / REPORT_FILE
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise BadInputError(
            f"The report cannot be written to {output}: {error.strerror}. Choose another file."
        ) from None
    return output


def _contents(memory: MemoryReader) -> dict[str, Any]:
    catalogue, model = memory.catalogue(), RememberedModel(memory)
    parts = {subject: memory.about(subject) for subject in catalogue.parts}
    curves = [
        replay_curve(part, model.about(subject), played)
        for subject, part in parts.items()
        if (played := list(filter(part.has_played, part.catalogue().skills)))
    ]
    summary, scores = summarise(memory, model), read_scores(memory)
    animation = memory.folder / ANIMATION_FILE
    return {
        "catalogue": catalogue,
        "summary": summary,
        "scores": scores,
        "marks": [score for score in (scores.before, scores.after) if score] if scores else [],
        "animation": b64encode(animation.read_bytes()).decode() if animation.is_file() else None,
        "theory": RememberedSymbols(memory).theory() if catalogue.interactions else None,
        "curves": curves,
        "skill_colours": dict(zip((s for c in curves for s in c.expected), cycle(PALETTE))),
        "parts": parts,
        "development": read_development(memory),
        "knowledge": {
            name: model.about(skill.subjects[0]).knowledge(name)
            for name, skill in summary.skills.items()
            if skill.trained and len(skill.subjects) == 1
        },
    }


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("devrobo.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent="{:.0%}".format, number="{:,}".format)
    templates.globals.update(
        draw_curve=draw_curve, draw_touch=draw_touch, draw_graph=draw_graph, model_graph=model_graph
    )
    templates.globals.update(draw_development=draw_development, STAGE_COLOURS=STAGE_COLOURS)
    templates.globals.update(read_touches=read_touches, state_colours=state_colours)
    templates.globals.update(
        sketch=sketch, outcomes=outcomes, describe_effect=describe_effect, OUTCOMES=OUTCOMES
    )
    return templates
