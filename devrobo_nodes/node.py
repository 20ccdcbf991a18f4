"""What all of devrobo's nodes share: parameters, diagnostics, services and their main loop."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock
from rclpy.clock_type import ClockType
from rclpy.exceptions import InvalidParameterTypeException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from devrobo.errors import BadInputError, DevroboError
from devrobo_nodes import names
from devrobo_nodes.parameters import PARAMETERS
from devrobo_nodes.process import Shutdown

if TYPE_CHECKING:
    from devrobo.robot.rig import Rig

DIAGNOSTICS_PERIOD = 0.5
SPIN_SECONDS = 0.1


class DevroboNode(Node):
    """A node on its own single-threaded executor.

    Attributes:
        health: The level and the sentence that it reports on `/diagnostics`.
    """

    def __init__(self, name: str, shutdown: Shutdown) -> None:
        super().__init__(name, namespace=names.DEFAULT_NAMESPACE)
        self.shutdown = shutdown
        self.health: tuple[bytes, str] = DiagnosticStatus.OK, "Ready"
        self.spinner = SingleThreadedExecutor()
        self.spinner.add_node(self)
        self._diagnostics = self.create_publisher(DiagnosticArray, names.DIAGNOSTICS, 10)
        self.every(DIAGNOSTICS_PERIOD, self._report_health)

    def run(self) -> None:
        """Serve until told to end."""
        while not self.shutdown.requested:
            self.spinner.spin_once(SPIN_SECONDS)

    def setting(self, name: str) -> Any:
        """Declare one of `PARAMETERS`, and read it."""
        if self.has_parameter(name):
            return self.get_parameter(name).value
        default, description = PARAMETERS[name]
        descriptor = ParameterDescriptor(description=description, read_only=True)
        try:
            return self.declare_parameter(name, default, descriptor).value
        except InvalidParameterTypeException:
            raise BadInputError(f"The parameter {name} takes a value like {default!r}.") from None

    def memory_folder(self) -> Path:
        """The `memory` parameter, which has no default because all nodes must agree on it."""
        if not (folder := self.setting("memory")):
            raise BadInputError("Give this node a folder: --ros-args -p memory:=FOLDER.")
        return Path(folder).expanduser().absolute()

    def rig(self) -> "Rig":
        """The rig that the `rig` and `description` parameters name."""
        from devrobo.robot.rig import Rig  # Slow, and some nodes have no use for it.

        description = self.setting("description")
        return Rig.load(self.setting("rig"), Path(description) if description else None)

    def stamp(self) -> Any:
        """The time for a message's header."""
        return self.get_clock().now().to_msg()

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """Call back on a steady clock, which goes on when robot time stands still."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def serve(self, service: Any, name: str, answer: Callable[[Any], Any]) -> None:
        """Offer a service whose reply has `error_code` and `message` for any `DevroboError`."""

        def reply(request: Any, _: Any) -> Any:
            try:
                return answer(request)
            except DevroboError as error:
                return service.Response(error_code=int(error.code), message=str(error))

        self.create_service(service, name, reply)

    def _report_health(self) -> None:
        level, message = self.health
        status = DiagnosticStatus(
            level=level,
            name=self.get_fully_qualified_name(),
            message=message,
            hardware_id="devrobo",
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.stamp()
        self._diagnostics.publish(report)
