"""A node's life as a process: signals, start-up errors and the exit status."""

import gc
import os
import signal
import sys
from pkgutil import resolve_name
from typing import NoReturn

from devrobo.errors import BadInputError, DevroboError, ErrorCode, UnknownNameError
from devrobo_nodes.restarts import REFUSED
from devrobo_nodes.teardown import exit_soon

NODES = {
    "simulator": "devrobo_nodes.simulator.node:Simulator",
    "partner": "devrobo_nodes.simulator.partner:PartnerNode",
    "watchdog": "devrobo_nodes.watchdog:Watchdog",
    "state_estimator": "devrobo_nodes.state_estimator:StateEstimatorNode",
    "environment_model": "devrobo_nodes.environment_model:EnvironmentModelNode",
    "planner": "devrobo_nodes.planner:PlannerNode",
    "skill_executor": "devrobo_nodes.skill_executor:SkillExecutor",
    "symbol_learner": "devrobo_nodes.symbol_learner:SymbolLearnerNode",
    "motion_planner": "devrobo_nodes.motion_planner:MotionPlanner",
}
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Shutdown:
    """Notes the first ending signal and ignores the rest, which would cut a clean exit short."""

    def __init__(self) -> None:
        self.requested = False
        for number in ENDING_SIGNALS:
            signal.signal(number, self._request)

    def _request(self, *_: object) -> None:
        self.requested = True
        for number in ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)


def run_node(name: str) -> NoReturn:
    """Run a node until it is told to end."""
    shutdown = Shutdown()  # Before the slow imports, which a signal would otherwise break into.
    # The arrays are small, and idle BLAS threads spin on the cores that the guards need.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from devrobo_nodes.transport import node_environment

    os.environ.update(node_environment())
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    status, node = 1, None
    try:
        if name not in NODES:
            raise UnknownNameError("node", name, NODES)
        node = resolve_name(NODES[name])(name, shutdown)
        gc.freeze()  # A full collection of all that was imported would stall a guard.
        node.run()
        status = 0
    except DevroboError as error:
        may_pass = node or error.code in (ErrorCode.SENSOR_FAULT, ErrorCode.CONTROLLER_FAULT)
        refusal = error.exit_status if isinstance(error, BadInputError) else REFUSED
        status = 0 if shutdown.requested else 1 if may_pass else refusal
        if status:
            print(f"{name}: {error.code.name}: {error}", file=sys.stderr)
    finally:
        exit_soon(status)
        if node:
            node.destroy_node()
        rclpy.shutdown()
    sys.exit(status)
