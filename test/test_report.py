"""The summary and the page, on small memories of a ring of states."""

import json
import re
import subprocess
import sys
from base64 import b64encode
from dataclasses import asdict, replace

import numpy as np
import pytest

from devrobo.errors import BadInputError
from devrobo.memory import replay
from devrobo.memory.reader import MemoryReader
from devrobo.memory.records import Catalogue, Kind, Outcome, Purpose
from devrobo.memory.replay import RememberedModel
from devrobo.memory.trials import TRIALS_FILE, Trial, Trials
from devrobo.memory.writer import MemoryWriter
from devrobo.play import Knowledge
from devrobo.report import curve as curves
from devrobo.report.curve import replay_curve
from devrobo.report.files import ANIMATION_FILE
from devrobo.report.graph import DEEPEST_TREE, model_graph
from devrobo.report.graph_drawing import draw_graph
from devrobo.report.page import write_report
from devrobo.report.scores import Score, read_scores
from devrobo.report.summary import expected_success, summarise
from devrobo.report.touch import read_touches, telling_channels
from devrobo.robot.trace import Trace

STATES = ["good", "$\\bad{$", "_<script>本"]
TELLING_CHANNEL = 8
BRIEF = Trace(np.array([0, 0.01]), np.zeros((2, 12)))


def open_memory(folder):
    sensing, skills = {"rub": "1", "tap": "1"}, {"lift": "1", "shelve": "1"}
    return MemoryWriter(
        folder,
        Catalogue(
            "ring", "bench", "mock", ["left", "right"], STATES, sensing, {"turn": "1"}, skills
        ),
    )


def record(memory, episode, purpose, kind, name, prepared=None, **outcome):
    action = memory.note(episode, purpose, kind, name, prepared)
    memory.commit(action, Outcome(**outcome), BRIEF)


def sample(memory, rounds):
    """Rubbing tells the states apart, and tapping feels only noise."""
    random = np.random.default_rng(0)
    for state in list(range(len(STATES))) * rounds:
        for name, signal in (("rub", 5 * state), ("tap", 0)):
            wrenches = random.normal(0, 0.1, (random.integers(30, 40), 12))
            wrenches[:, TELLING_CHANNEL] += signal
            trace = Trace(np.arange(len(wrenches)) / 100, wrenches)
            record(memory, 1, Purpose.SAMPLE, Kind.SENSE, name, STATES[state], haptic=trace)


def play(memory, rounds):
    """A turn leads one state on, and lifting works in the first. A round is 12 actions."""
    for start in list(range(len(STATES))) * rounds:
        playing, end = (memory, memory.next_episode(), Purpose.PLAY), (start + 1) % len(STATES)
        record(*playing, Kind.SENSE, "rub", reading={s: s == STATES[start] for s in STATES})
        record(*playing, Kind.RUN, "turn")
        record(*playing, Kind.SENSE, "rub", reading={s: s == STATES[end] for s in STATES})
        record(*playing, Kind.ATTEMPT, "lift", success=end == 0)


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page).split())


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """24 samples, 36 actions of play, the referee's trials, and then 12 more of play."""
    folder = tmp_path_factory.mktemp("memory")
    with open_memory(folder) as memory:
        sample(memory, 4)
        memory.choose_sensing({"rub": 0.96})
        play(memory, 3)
        for _ in STATES:
            record(memory, memory.next_episode(), Purpose.PERFORM, Kind.ATTEMPT, "lift")
        play(memory, 1)
    before = [Trial(state, state == "good", state != STATES[1], 1) for state in STATES]
    Trials("lift", before, [Trial(state, True, True, 3) for state in STATES], 21, 0, 60).save(
        folder
    )
    (folder / ANIMATION_FILE).write_bytes(b"pictures")
    with MemoryReader(folder) as memory:
        yield memory


@pytest.fixture(scope="module")
def page(learned):
    return write_report(learned.folder).read_text(encoding="utf-8")


def test_the_summary_tells_what_was_learned(learned):
    summary = summarise(learned)
    fields = json.loads(json.dumps(asdict(summary)))
    assert (fields["robot_actions"], fields["haptic_samples"]) == (72, 24)
    assert fields["skills"]["lift"]["expected_success"] > 0.85
    assert f"In {STATES[1]}: turn, then turn, then attempt" in summary.text()
    assert "shelve is not trained" in summary.text()


def test_the_summary_loads_no_heavy_library():
    script = "import sys, devrobo.report.summary; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"matplotlib", "sklearn", "mujoco"} & set(loaded)


def test_the_headline_gives_the_scores_and_their_cost(page):
    for fact in ("33% → 100%", "learning 72", "partner 21", "in 5 of 6 trials", "mock backend"):
        assert fact in words(page)


def test_the_page_is_self_contained(page):
    assert not re.search(r"<script|<link|https?:|@import", page)
    assert f"data:image/webp;base64,{b64encode(b'pictures').decode()}" in page


def test_names_stay_text_in_figures(page):
    graph = re.findall(r"(?s)<svg.*?</svg>", page)[-1]
    assert ">$\\bad{$<" in graph and ">_&lt;script&gt;本<" in graph


def test_the_curve_runs_from_the_samples_to_the_summary(learned):
    curve = replay_curve(learned, RememberedModel(learned), ["lift"])
    assert (curve.sampling, curve.robot_actions) == (24, list(range(25, 73)))
    first, *_, last = curve.expected["lift"]
    assert first < 0.6 and last == summarise(learned).skills["lift"].expected_success


def test_later_play_does_not_move_the_referees_score(learned):
    assert read_scores(learned).after == Score(passed=3, trials=3, robot_actions=60)


def test_the_chosen_sensing_action_and_its_telling_channel_come_first(learned):
    rub, tap = read_touches(learned)
    assert (rub.name, rub.chosen, tap.chosen) == ("rub", True, False)
    assert rub.accuracy > tap.accuracy
    assert telling_channels(rub.traces)[0] == TELLING_CHANNEL


def test_a_large_model_is_cut_to_the_ways_to_success():
    count = 40
    same = np.eye(count)
    steps = np.stack([np.roll(same, 1, axis=1), np.roll(same, -1, axis=1)], axis=1)
    states = tuple(map(str, range(count)))
    graph = model_graph(
        Knowledge(states, ("on", "back"), steps, 0 * steps, same[0], 0 * same[0], np.ones(count))
    )
    assert len(graph.success) == 1 + 2 * DEEPEST_TREE and graph.success["0"] == 1
    assert sorted(arrow.start for arrow in graph.arrows) == sorted(set(graph.success) - {"0"})
    assert ">39<" in draw_graph(graph)


def test_an_empty_memory_says_what_to_do(tmp_path):
    open_memory(tmp_path).close()
    text = words(write_report(tmp_path).read_text(encoding="utf-8"))
    for fact in ("no animation", "No haptic sample", "devrobo play lift"):
        assert fact in text


def test_a_half_sampled_memory_is_reported_while_its_writer_runs(tmp_path):
    with open_memory(tmp_path / "memory") as memory:
        sample(memory, 1)
        memory.note(2, Purpose.SAMPLE, Kind.SENSE, "rub", "good")
        before = memory.actions()
        output = write_report(memory.folder, tmp_path / "pages" / "now.html")
        assert memory.actions() == before
    assert "Not scored yet · 3 samples" in words(output.read_text(encoding="utf-8"))


def test_what_cannot_be_read_or_written_is_named(tmp_path):
    with pytest.raises(BadInputError, match="no memory"):
        write_report(tmp_path)
    open_memory(tmp_path).close()
    with pytest.raises(BadInputError, match="cannot be written"):
        write_report(tmp_path, tmp_path)
    (tmp_path / TRIALS_FILE).write_text("{")
    with pytest.raises(BadInputError, match=TRIALS_FILE):
        write_report(tmp_path)


def test_a_long_curve_is_the_same_from_checkpoints_as_from_the_log(tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "CHECKPOINT_GAP", 8)
    monkeypatch.setattr(curves, "CHECKPOINT_GAP", 8)
    monkeypatch.setattr(curves, "REPLAYED", 16)
    with open_memory(tmp_path) as memory:
        memory.choose_sensing({"rub": 0.96})
        play(memory, 6)
        model = RememberedModel(memory)
        replayed = [
            expected_success(model.so_far("lift"), memory.catalogue()) for _ in model.follow()
        ]
        curve = replay_curve(memory, RememberedModel(memory), ["lift"])
    assert curve.robot_actions == [*range(1, 17), 32, 48, 64, 72]
    assert curve.expected["lift"] == [replayed[spent - 1] for spent in curve.robot_actions]


def test_each_subject_is_reported_by_itself(tmp_path):
    subjects = {"ring": ["rub", "turn", "lift", "shelve"], "bell": ["tap", "shelve"]}
    with open_memory(tmp_path) as memory:
        memory.describe(replace(memory.catalogue(), subjects=subjects))
        sample(memory, 4)
        memory.about("ring").choose_sensing({"rub": 0.96})
        play(memory, 3)
        summary = summarise(memory)
    assert summary.sensing == {"rub": 0.96} and summary.skills["lift"].expected_success > 0.85
    assert "shelve is not trained" in summary.text()
    text = words(write_report(tmp_path).read_text(encoding="utf-8"))
    for fact in ("feels of ring", "feels of bell", "tells the state by rub ,"):
        assert fact in text
    assert "devrobo play shelve" not in text
