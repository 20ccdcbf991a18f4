"""How far DDS reaches, and how it is kept off shared memory.

Fast DDS's shared-memory ports outlive a process that is killed, as do the locks that it held in
them, and the next process to start inherits both. The range LOCALHOST adds that transport whatever
a profile says. So a profile of ours keeps discovery on this machine in its place.
"""

import os
from pathlib import Path

from rclpy.utilities import get_rmw_implementation_identifier

from devrobo.resources import share_directory

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
OWNS_DDS = "DEVROBO_OWNS_DDS"
PROFILE = share_directory() / "config/dds/localhost.xml"

_PROFILE_KEYS = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"  # Kilted, Jazzy.
_PROFILE_FILES = "DEFAULT_FASTDDS_PROFILES.xml", "DEFAULT_FASTRTPS_PROFILES.xml"
_OTHER_KEYS = "ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "FASTDDS_BUILTIN_TRANSPORTS"


def dds_environment(network: bool, owns_process: bool = True) -> dict[str, str]:
    """The range is set explicitly, because sourcing ROS opens discovery to the whole subnet.

    Args:
        owns_process: False beside someone else's nodes, since a profile holds for them too.
    """
    environment = {RANGE: "SUBNET"} if network else {RANGE: "LOCALHOST", "GZ_IP": "127.0.0.1"}
    if not owns_process or _is_configured():
        return environment
    if network:
        return environment | {"FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"}
    # Each version reads its own key, and the newer one warns of the other. By now one is loaded.
    key = _PROFILE_KEYS[b"/libfastrtps.so" in Path("/proc/self/maps").read_bytes()]
    # Fast DDS would go on without a profile that it cannot find, and reach the whole subnet.
    return environment | {key: str(PROFILE.resolve(strict=True)), RANGE: "SYSTEM_DEFAULT"}


def node_environment() -> dict[str, str]:
    """For a node that was started by hand. A range other than the two usual ones is respected."""
    usual = {"": False, "LOCALHOST": False, "SUBNET": True}
    network = usual.get(os.environ.get(RANGE, ""))
    return {} if network is None else dds_environment(network)


def _is_configured() -> bool:
    """Whether the user has chosen another DDS, or has set this one up."""
    return (
        "fastrtps" not in get_rmw_implementation_identifier()
        or any(map(os.environ.get, (*_PROFILE_KEYS, *_OTHER_KEYS)))
        or any(Path(name).exists() for name in _PROFILE_FILES)
    )
