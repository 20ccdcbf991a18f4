"""Runs jobs on processes of this machine or on a Dask cluster, and gives results in order."""

from devrobo.workers.pool import Workers, open_workers

__all__ = ["Workers", "open_workers"]
