"""Groups of layouts, which vary the starts and of which the robot is never told."""

from unittest.mock import Mock

import numpy as np
import pytest
import yaml

from devrobo.errors import BadInputError
from devrobo.sim.partner import SimulatedPartner
from devrobo.skills.scenario import Scenario

FILE = """
name: mine
objects:
  tray: {box: [0.2, 0.2, 0.01], position: [0.5, 0.2, 0]}
  cube: {box: [0.04, 0.04, 0.04], position: [0.5, -0.1, 0]}
layouts:
  tray:
    near:
    far: {objects: {tray: {position: [0.7, 0.2, 0]}}}
  cube:
    beside:
    away: {objects: {cube: {present: false}}}
    served: {fresh: false, objects: {cube: {relative_to: tray, position: [0, 0, 0.01]}}}
"""


def load(folder, old="", new=""):
    assert old in FILE
    keys = yaml.safe_load(FILE.replace(old, new, 1))
    (folder / "mine.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    return Scenario.load(folder / "mine.yaml")


@pytest.fixture
def partner(tmp_path, rig):
    return SimulatedPartner(load(tmp_path), rig, Mock(), np.random.default_rng(0))


def placed(partner, start):
    assert partner.place(start)
    return tuple(tuple(item.state.position) for item in partner.items.values())


def test_a_placement_draws_a_fresh_layout_from_each_group(partner):
    trays, cubes = [(0.5, 0.2, 0), (0.7, 0.2, 0)], [[], [(0.5, -0.1, 0)]]
    expected = {(tray, *cube) for tray in trays for cube in cubes}
    assert {placed(partner, None) for _ in range(30)} == expected


def test_named_layouts_are_kept_and_the_rest_are_drawn(partner):
    assert placed(partner, "served far") == ((0.7, 0.2, 0), (0.7, 0.2, 0.01))
    assert {placed(partner, "served")[1] for _ in range(12)} == {(0.5, 0.2, 0.01), (0.7, 0.2, 0.01)}


def test_trials_start_from_the_states_or_else_from_each_combination(tmp_path):
    assert load(tmp_path).fresh_starts == ["near beside", "near away", "far beside", "far away"]
    assert load(tmp_path, "layouts:", "states: {a: , b: }\nlayouts:").fresh_starts == ["a", "b"]


@pytest.mark.parametrize(
    ("start", "expected"),
    [("near under", "Unknown layout 'under'. Known: .*served"), ("near far", "only one of near")],
)
def test_a_bad_request_is_refused(partner, start, expected):
    with pytest.raises(BadInputError, match=expected):
        partner.place(start)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("beside:", "near:", r"layouts\.tray\.near: .*no other has"),
        ("beside:", "by it:", r"layouts\.cube\.by it: .*one word"),
        ("  cube:\n", "  odd: {rare: {fresh: false}}\n  cube:\n", r"layouts\.odd: all have"),
        ("position: [0.7, 0.2, 0]", "present: false", r"served\.objects\.cube\.relative_to"),
    ],
)
def test_a_mistake_names_its_key(tmp_path, old, new, expected):
    with pytest.raises(BadInputError, match=expected):
        load(tmp_path, old, new)
