import pytest
from hypothesis import given
from hypothesis import strategies as st

from devrobo_nodes.simulator.pacing import LEAD_PERIODS, PATIENCE_SECONDS, Pacer

PERIOD = 0.01


def run(pacer, ticks, start, end):
    """Step whenever the pacer allows it between two steady times."""
    while (due := max(start, pacer.next_step(ticks * PERIOD))) < end:
        pacer.step(ticks * PERIOD, due)
        ticks += 1
    return ticks


@given(st.lists(st.floats(1e-4, 0.9 * PATIENCE_SECONDS), max_size=50))
def test_however_late_the_executor_is_the_simulator_leads_by_two_periods(delays):
    pacer, ticks, now = Pacer(PERIOD, speed=0), 0, 0.0
    for seen, delay in enumerate(delays):
        pacer.hear(True, seen * PERIOD, now)
        ticks, now = run(pacer, ticks, now, now + delay), now + delay
        assert ticks == seen + LEAD_PERIODS


def test_without_a_motion_time_runs_as_on_a_real_rig():
    assert run(Pacer(PERIOD, speed=0), 0, 0, 10) == pytest.approx(1000, abs=2)


def test_with_the_executor_gone_time_runs_on():
    pacer = Pacer(PERIOD, speed=0)
    pacer.hear(True, 0, 0)
    assert run(pacer, 0, 0, PATIENCE_SECONDS + 2) == pytest.approx(200, abs=4)


def test_a_speed_limit_holds_during_a_motion():
    pacer = Pacer(PERIOD, speed=3)
    pacer.hear(True, 1000, 0)
    assert run(pacer, 0, 0, 1) == pytest.approx(300, abs=5)


def test_an_executor_that_has_missed_its_readings_gets_another():
    pacer, ticks = Pacer(PERIOD, speed=0), 0
    for now in range(30):
        pacer.hear(True, 0, now / 20)
        ticks = run(pacer, ticks, now / 20, (now + 1) / 20)
    assert ticks > LEAD_PERIODS
