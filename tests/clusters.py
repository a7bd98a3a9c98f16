"""A Dask cluster that listens on loopback alone."""

import logging
from contextlib import contextmanager

from distributed import LocalCluster


@contextmanager
def local_cluster(workers=2, **options):
    with LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=logging.CRITICAL,
        **options,
    ) as cluster:
        yield cluster
