"""A real Ray cluster on loopback, whose head has no worker."""

import os
import tempfile
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from sartor.runtime.cluster import disconnect, keep_private
from sartor.runtime.executors import WORKER_BYTES

STORE_BYTES = 500_000_000
WATCHFUL = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 300}


@contextmanager
def ray_nodes(count, **head):
    """Gives the cluster, and the folder of all that its nodes write."""
    with ExitStack() as stack:
        keep_private(stack)
        from ray.cluster_utils import Cluster

        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(patch.dict(os.environ, RAY_TMPDIR=folder))
        cluster = Cluster(shutdown_at_exit=False)
        stack.callback(cluster.shutdown)
        stack.callback(disconnect)
        cluster.add_node(
            num_cpus=0, object_store_memory=STORE_BYTES, _system_config=WATCHFUL, **head
        )
        for _ in range(count):
            cluster.add_node(num_cpus=1, memory=WORKER_BYTES, object_store_memory=STORE_BYTES)
        yield cluster, folder
