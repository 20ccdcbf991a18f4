import os

import pytest
from hypothesis import settings

from devrobo.cell import Cell

# Set before any test starts ROS or Gazebo. A domain of its own keeps a run to itself.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["DEVROBO_OWNS_DDS"] = "1"
os.environ["GZ_IP"] = "127.0.0.1"
os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)
os.environ.pop("DEVROBO_NAMESPACE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_data_folder(tmp_path_factory):
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def rig():
    return Cell().rig


@pytest.fixture(scope="session")
def scenario():
    return Cell().scenario
