"""A worker on this machine, as `local.py` starts it."""

import sys

from devrobo.workers.local import serve

serve(*sys.argv[1:])
