"""The haptic classifier and its cross-validation, on generated slides along a book's edge."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from safetensors.numpy import save_file
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from devrobo.errors import BadInputError
from devrobo.perception import HapticClassifier, cross_validate
from devrobo.perception.haptic_storage import FORMAT, StoredClassifier
from devrobo.perception.haptic_traces import Floats, Labels, check_traces, deal_folds
from devrobo.robot.trace import Trace

STATES = ("rough", "smooth", "early bump", "late bump")
NOISE = np.array([0.3, 0.3, 0.3, 0.02, 0.02, 0.02])

examples = settings(derandomize=True, deadline=None, database=None, max_examples=30)


def slide(state: str | None, rng: np.random.Generator) -> Floats:
    """A wrench with three channels of pure noise. With no state, there is no object."""
    progress = np.linspace(0, 1, rng.integers(280, 320))
    wrench = rng.normal(size=(len(progress), 6)) * NOISE
    if state is None:
        return wrench
    normal = 4 * rng.uniform(0.9, 1.1) * np.clip(20 * (progress - 0.1), 0, 1)
    drag = normal * (0.8 if state == "rough" else 0.3) * rng.uniform(0.9, 1.1)
    if state.endswith("bump"):
        centre = (0.3 if state == "early bump" else 0.6) * rng.uniform(0.85, 1.15)
        drag += 2 * np.exp(-0.5 * ((progress - centre) / 0.012) ** 2)
    wrench[:, [0, 1, 4]] += np.column_stack([drag, normal, 0.08 * drag])
    return wrench


def slides(each: int, seed: int, contact: bool = True) -> tuple[list[Floats], Labels]:
    rng = np.random.default_rng(seed)
    labels = np.array(STATES * each)
    return [slide(state if contact else None, rng) for state in labels], labels


@pytest.fixture(scope="module")
def learned() -> HapticClassifier:
    return HapticClassifier().fit(*slides(3, seed=0))


@pytest.mark.parametrize(("each", "least"), [(2, 0.9), (3, 0.95), (5, 0.98)])
def test_learns_from_a_few_samples_and_knows_how_sure_it_is(each: int, least: float) -> None:
    traces, labels = slides(15, seed=100)
    models = [HapticClassifier().fit(*slides(each, seed)) for seed in range(6)]
    probabilities = np.array([model.predict_proba(traces) for model in models])
    accuracy = np.mean(models[0].classes_[probabilities.argmax(axis=2)] == labels)
    assert accuracy >= least
    assert probabilities.max(axis=2).mean() == pytest.approx(accuracy, abs=0.08)


def test_is_unsure_when_there_is_only_noise() -> None:
    traces, _ = slides(5, seed=100, contact=False)
    models = [HapticClassifier().fit(*slides(3, seed, contact=False)) for seed in range(8)]
    assert np.mean([model.predict_proba(traces).max(axis=1) for model in models]) < 0.35


def test_a_missing_object_is_unknown_and_ordinary_slides_are_not() -> None:
    ordinary, _ = slides(25, seed=100)
    missing, _ = slides(2, seed=101, contact=False)
    models = [HapticClassifier().fit(*slides(3, seed)) for seed in range(20)]
    assert np.mean([model.is_unknown(ordinary) for model in models]) < 0.02
    assert np.mean([model.is_unknown(missing) for model in models]) > 0.98


def test_recognises_traces_of_another_rate() -> None:
    traces, labels = slides(10, seed=100)
    halved = [trace[::2] for trace in traces]
    models = [HapticClassifier().fit(*slides(3, seed)) for seed in range(4)]
    assert min(model.score(halved, labels) for model in models) >= 0.9
    assert np.mean([model.is_unknown(halved) for model in models]) < 0.025


def test_uneven_time_stamps_are_followed() -> None:
    traces, labels = slides(10, seed=100)
    # Sparse at first, which moves a late bump to where an early one would be.
    kept = [np.r_[0:150:3, 150 : len(trace)] for trace in traces]
    timed = [Trace(k / 100, trace[k]) for k, trace in zip(kept, traces, strict=True)]
    models = [HapticClassifier().fit(*slides(3, seed)) for seed in range(4)]
    assert np.mean([model.score(timed, labels) for model in models]) >= 0.9
    assert np.mean([model.score([t.wrenches for t in timed], labels) for model in models]) < 0.8


def tap(ending: list[float], rng: np.random.Generator) -> Trace:
    """A guarded move, which stops early if it meets something and is otherwise all noise."""
    wrenches = rng.normal(size=(42 + len(ending) if ending else 99, 12)) * np.tile(NOISE, 2)
    wrenches[len(wrenches) - len(ending) :, [2, 3]] += np.outer(ending, [1, 0.1])
    return Trace(np.arange(len(wrenches)) / 100, wrenches)


def test_a_tap_that_ends_early_has_hit_even_if_more_lightly_than_any_sample() -> None:
    rng = np.random.default_rng(0)
    samples = [tap(ending, rng) for ending in [[5, 18], []] * 4]
    model = HapticClassifier().fit(samples, ["hit", "miss"] * 4)
    unseen = [tap(ending, rng) for ending in [[6], []] * 10]
    hit = model.predict_proba(unseen)[:, 0]
    assert hit[::2].min() > 0.9
    assert hit[1::2].max() < 0.1
    assert not model.is_unknown(unseen).any()


def test_durations_that_vary_by_chance_change_nothing(learned: HapticClassifier) -> None:
    (traces, labels), (unseen, _) = slides(3, seed=0), slides(2, seed=100)
    rng = np.random.default_rng(0)
    timed = [Trace(np.linspace(0, rng.uniform(1, 3), len(t)), t) for t in traces + unseen]
    model = HapticClassifier().fit(timed[:12], labels)
    np.testing.assert_array_equal(model.predict_proba(timed[12:]), learned.predict_proba(unseen))


def test_a_texture_is_recognised_at_a_quarter_of_the_rate() -> None:
    rng, roughness = np.random.default_rng(0), np.tile([1, 3], 10)
    traces = [rng.normal(0, each, (400, 1)) for each in roughness]
    model = HapticClassifier().fit(traces[:8], roughness[:8])
    coarse = [trace[::4] for trace in traces[8:]]
    assert model.score(coarse, roughness[8:]) == 1
    assert not model.is_unknown(coarse).any()


@examples
@given(st.integers(1, 60), st.floats(1e-3, 1e3), st.integers(0, 99))
def test_stamps_with_a_little_jitter_change_nothing(count: int, step: float, seed: int) -> None:
    rng = np.random.default_rng(seed)
    times = 1.7e9 + step * (np.arange(count) + rng.uniform(-0.1, 0.1, count))
    readings = rng.normal(size=(count, 2))
    np.testing.assert_array_equal(check_traces([Trace(times, readings)])[0], readings)


def test_a_dead_sensor_is_unknown_even_at_an_ordinary_level() -> None:
    rng, labels = np.random.default_rng(0), np.arange(12) % 2
    wild = [rng.normal(5 * rng.normal(), 1 + label, (50, 3)) for label in labels]
    assert HapticClassifier().fit(wild, labels).is_unknown([np.zeros((50, 3))]).all()


def test_a_stored_classifier_says_the_same(learned: HapticClassifier, tmp_path) -> None:
    path, (unseen, _) = tmp_path / "model.safetensors", slides(2, seed=100)
    StoredClassifier(learned, list("abcdef")).save(path)
    stored = StoredClassifier.load(path)
    assert (stored.channels, list(stored.classifier.classes_)) == (list("abcdef"), sorted(STATES))
    np.testing.assert_array_equal(
        stored.classifier.predict_proba(unseen), learned.predict_proba(unseen)
    )
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(BadInputError, match="not a usable haptic model"):
        StoredClassifier.load(path)
    names = '{"classes": ["a", "b"], "channels": ["fx"]}'
    tensors = {"samples": learned.samples_, "codes": learned.codes_}
    tensors["log_durations"] = learned.log_durations_
    for metadata, cause in (({}, "its format"), ({"format": FORMAT, "names": names}, "do not fit")):
        save_file(tensors, path, metadata)
        with pytest.raises(BadInputError, match=cause):
            StoredClassifier.load(path)


def test_the_package_leaves_scikit_learn_alone_until_asked() -> None:
    code = "import sys, devrobo.perception; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60, check=False).returncode == 0


def test_units_and_copies_change_nothing(learned: HapticClassifier) -> None:
    traces, labels = slides(3, seed=0)
    unseen, _ = slides(2, seed=100)
    units = 2.0 ** np.array([10, 0, -10, 3, -7, 0])
    other = HapticClassifier().fit([trace * units for trace in traces * 2], np.tile(labels, 2))
    np.testing.assert_allclose(
        other.predict_proba([trace * units for trace in unseen]),
        learned.predict_proba(unseen),
        atol=1e-4,
    )


def test_works_in_scikit_learn_pipelines() -> None:
    traces, labels = slides(4, seed=0)
    stacked = np.array([trace[:280] for trace in traces])
    pipeline = clone(make_pipeline(FunctionTransformer(np.negative), HapticClassifier()))
    assert is_classifier(pipeline)
    assert cross_val_score(pipeline, stacked, labels, cv=4).mean() > 0.9
    assert (
        cross_val_score(HapticClassifier(), traces, labels, cv=4, scoring="roc_auc_ovr").min() > 0.9
    )


@examples
@given(st.data(), st.integers(1, 3), st.lists(st.integers(0, 3), max_size=5))
@pytest.mark.filterwarnings("error")
def test_any_finite_traces_give_repeatable_probabilities(
    data: st.DataObject, channels: int, more_labels: list[int]
) -> None:
    labels = [0, 1, *more_labels]
    shapes = st.tuples(st.integers(1, 40), st.just(channels))
    any_trace = arrays(np.float64, shapes, elements=st.floats(-1e15, 1e15))
    traces = [data.draw(any_trace) for _ in labels]
    unseen = [data.draw(any_trace), traces[0]]
    model = HapticClassifier().fit(traces, labels)
    probabilities = model.predict_proba(unseen)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(
        clone(model).fit(traces, labels).predict_proba(unseen), probabilities
    )
    assert model.is_unknown(unseen).shape == (2,)


@pytest.mark.parametrize(
    ("traces", "labels", "cause"),
    [
        ([], [], "No traces"),
        ([[1.0], [2.0]], ["a", "a"], "only one class, 'a'"),
        ([[1.0], [2.0]], ["a"], "one label a trace"),
        ([[1.0], Trace(np.array([1, 0]), np.ones(2))], ["a", "b"], "Trace 1 needs a finite time"),
        ([[1.0], []], ["a", "b"], "Trace 1 has shape"),
        ([[1.0], [2.0, np.nan]], ["a", "b"], "Trace 1 holds nan at sample 1"),
        ([[[1.0]], [[1.0, 2.0]]], ["a", "b"], "Trace 1 has 2 channel"),
    ],
)
def test_unusable_samples_are_named(traces: list[Floats], labels: list[str], cause: str) -> None:
    with pytest.raises(BadInputError, match=cause):
        HapticClassifier().fit(traces, labels)


def test_prediction_needs_a_fit_and_a_list_of_traces(learned: HapticClassifier) -> None:
    with pytest.raises(NotFittedError):
        HapticClassifier().predict([np.zeros((9, 6))])
    with pytest.raises(BadInputError, match="even for a single trace"):
        learned.predict(np.zeros((9, 6)))


def test_two_samples_a_state_tell_a_useful_sensing_action_from_a_useless_one() -> None:
    useful = [cross_validate(*slides(2, seed)).accuracy for seed in range(6)]
    useless = [cross_validate(*slides(2, seed, contact=False)).accuracy for seed in range(6)]
    assert np.mean(useful) > 0.8
    assert np.mean(useless) < 0.35


def test_copies_do_not_raise_the_held_out_accuracy() -> None:
    traces, labels = slides(4, seed=0, contact=False)
    plain = cross_validate(traces, labels)
    copied = cross_validate(traces * 3, np.tile(labels, 3))
    assert (copied.accuracy, copied.duplicates) == (plain.accuracy, 32)
    np.testing.assert_array_equal(copied.predictions, np.tile(plain.predictions, 3))


def test_a_class_needs_two_distinct_trials_to_be_scored() -> None:
    with pytest.raises(BadInputError, match="'b' has 1 distinct"):
        cross_validate([[1.0], [2.0], [3.0], [3.0]], ["a", "a", "b", "b"])


@examples
@given(st.lists(st.integers(0, 4), min_size=1, max_size=40), st.integers(2, 8))
def test_folds_spread_every_class_evenly(labels: list[int], folds: int) -> None:
    codes = np.array(labels)
    fold_of = deal_folds(codes, folds)
    for code in set(labels):
        assert np.ptp(np.bincount(fold_of[codes == code], minlength=folds)) <= 1
