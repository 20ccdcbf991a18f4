"""The `planner` node: a PDDL domain and problem to a plan."""

import threading
import time
import traceback
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from devrobo.errors import DevroboError, ErrorCode
from devrobo.planning import Planner, read_domain, read_problem, to_text
from devrobo_msgs.action import Plan
from devrobo_nodes import names
from devrobo_nodes.node import SPIN_SECONDS, DevroboNode
from devrobo_nodes.process import Shutdown

MAX_SEARCHES = 4
RESULT_LIFETIME = 30
FAREWELL_SECONDS = 2.0


class PlannerNode(DevroboNode):
    """Each goal has a thread, and changes state on the node's alone. Idle, it starts no child."""

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, shutdown)
        self._planner = Planner(self.memory_folder() if self.setting("memory") else None)
        self._searches = 0
        self._server: Any = ActionServer(
            self,
            Plan,
            names.PLAN,
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=RESULT_LIFETIME,
        )

    def run(self) -> None:
        """Serve until told to end. Then give any goal its result."""
        with self._planner:
            super().run()
            deadline = time.monotonic() + FAREWELL_SECONDS
            while self._searches and time.monotonic() < deadline:
                self.spinner.spin_once(SPIN_SECONDS)

    async def _execute(self, handle: Any) -> Plan.Result:
        done: Any = Future()
        self._searches += 1
        is_busy = self._searches > MAX_SEARCHES

        def work() -> None:
            self.spinner.create_task(done.set_result, self._answer(handle, is_busy))

        threading.Thread(target=work, daemon=True).start()
        result = await done
        self._searches -= 1
        if result.success:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return result

    def _answer(self, handle: Any, is_busy: bool) -> Plan.Result:
        def check() -> None:
            if handle.is_cancel_requested:
                raise DevroboError(ErrorCode.CANCELLED, "The search was cancelled.")
            if self.shutdown.requested:
                raise DevroboError(ErrorCode.STOPPED, "The planner is shutting down.")

        goal = handle.request
        try:
            if is_busy:
                message = f"{MAX_SEARCHES} searches are under way. Wait for one, or cancel it."
                raise DevroboError(ErrorCode.BUSY, message)
            domain = read_domain(goal.domain, goal.domain_file or "domain")
            problem = read_problem(goal.problem, domain, goal.problem_file or "problem")
            plan = self._planner.plan(problem, goal.optimal, goal.timeout, check)
        except DevroboError as error:
            return Plan.Result(error_code=int(error.code), message=str(error))
        except Exception as error:
            self.get_logger().error(traceback.format_exc())
            message = f"{error!r}. The planner's log has the traceback."
            return Plan.Result(error_code=int(ErrorCode.INTERNAL), message=message)
        return Plan.Result(
            success=True,
            message=f"Found a plan that costs {plan.cost}.",
            plan=[to_text(step) for step in plan.steps],
            cost=float(plan.cost),
            from_macro=plan.from_macro,
        )
