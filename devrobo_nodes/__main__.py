"""`python -m devrobo_nodes NODE [--ros-args ...]` runs one node."""

import sys

from devrobo_nodes.process import run_node

run_node(sys.argv[1] if len(sys.argv) > 1 else "")
