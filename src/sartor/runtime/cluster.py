"""Connects to the Ray cluster that the user has named, or starts one that is private."""

import atexit
import logging
import os
import re
import secrets
import socket
import tempfile
import threading
from contextlib import ExitStack
from typing import NamedTuple
from unittest.mock import patch

from sartor.errors import SartorError
from sartor.resources import usable_cores
from sartor.runtime.executors import LocalExecutor
from sartor.runtime.scheduler import Scheduler

LOCAL = "local"
PATIENCE = 10  # seconds for an address to answer
_ADDRESS = re.compile(r"(?:ray://)?(?:\[([\da-fA-F:]+)\]|([\w.-]+)):(\d{1,5})")
# Ray reads these when it is imported. Without the second, it would start a cluster by itself.
_ALWAYS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_AUTO_CONNECT": "0"}


class Cluster(NamedTuple):
    address: str
    scheduler: Scheduler


_connected: list[Cluster] = []  # Ray allows a process one
_connecting, _closing = threading.Lock(), ExitStack()


def refuse_vague(address: str) -> None:
    """Ray's `auto`, or none, would take whichever cluster it finds."""
    if address != LOCAL and not ((found := _ADDRESS.fullmatch(address)) and int(found[3]) < 65536):
        raise SartorError(f"a cluster is local, HOST:PORT or ray://HOST:PORT, not {address!r}")


def scheduler_at(address: str, workers: int | None) -> Scheduler:
    """It stays connected until the process ends. The first call sets the most `workers`."""
    with _connecting:
        if not _connected:
            with ExitStack() as stack:
                _connected.append(_connect(address, workers, stack))
                _closing.push(stack.pop_all())
            _closing.callback(_connected.clear)
            atexit.register(disconnect)  # so it comes before Ray's own
        if (cluster := _connected[0]).address != address:
            raise SartorError(f"this process is connected to the cluster {cluster.address}")
        return cluster.scheduler


def disconnect() -> None:
    """Ray then ends the workers, and frees what they were sent."""
    _closing.close()


def keep_private(stack: ExitStack) -> None:
    """Until the `stack` ends, a node that this process starts has only loopback, and a token."""
    own = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
    stack.enter_context(
        patch.dict(os.environ, _ALWAYS | own, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    )
    stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
    # Even with reports and the dashboard off, that server would probe cloud metadata addresses.
    stack.enter_context(patch("ray._private.node.Node.start_api_server"))


def _connect(address: str, workers: int | None, stack: ExitStack) -> Cluster:
    stack.enter_context(patch.dict(os.environ, _ALWAYS))
    try:
        if address == LOCAL:
            keep_private(stack)
        import ray
    except ImportError:
        raise SartorError("--cluster needs Ray: pip install 'sartor[ray]'") from None
    from sartor.runtime.ray_executor import RayExecutor, Sender, count_workers

    if ray.is_initialized():  # nothing says that it is the cluster that was named
        raise SartorError("this process is connected to Ray already; call ray.shutdown() first")
    options: dict[str, object] = {"logging_level": logging.CRITICAL, "log_to_driver": False}
    try:
        if found := _ADDRESS.fullmatch(address):  # Ray itself would go on trying for minutes
            socket.create_connection((found[1] or found[2], int(found[3])), PATIENCE).close()
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            options |= {"num_cpus": workers or usable_cores(), "_temp_dir": folder}
        stack.callback(ray.shutdown)
        ray.init(address, **options)  # type: ignore[arg-type]
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise SartorError(f"{address}: no connection to the cluster ({cause})") from error
    if not (count := min(count_workers(), workers or 1 << 30)):
        raise SartorError(f"{address}: no node has a core and 1.5 GB of memory for a worker")
    send = Sender()
    scheduler = Scheduler([RayExecutor(send) for _ in range(count)], LocalExecutor(1.0))
    stack.callback(scheduler.close)
    return Cluster(address, scheduler)
