"""Running tasks on a Dask cluster.

Each Dask thread hands its task to a process of the same pool that a local run uses. So the numbers, the
timeouts and the handling of crashes are the same, and a user's model cannot bring a Dask worker down.
"""

import logging
import time
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, cast

import elmbench
from elmbench.errors import ConfigError, RunError
from elmbench.results.records import TaskRecord
from elmbench.runner.any_task import AnyTask, crash_record, pack_task
from elmbench.runner.pickling import unpack
from elmbench.runner.pool import WorkerPool
from elmbench.runner.provenance import environment

try:
    from distributed import Client, KilledWorker, SchedulerPlugin, WorkerPlugin, get_worker
except ImportError:
    raise ConfigError("--scheduler needs the extra 'dask': in a checkout, pip install '.[dask]'") from None

logger = logging.getLogger(__name__)
CONNECT_SECONDS = 10
_SURVEY_SECONDS = 2.0


class _PoolPlugin(WorkerPlugin):
    """The scheduler keeps a plugin, so the data is sent once and reaches workers that join later too."""

    def __init__(self, payloads: Mapping[str, Any], timeout: float | None) -> None:
        self.payloads, self.timeout = payloads, timeout

    def setup(self, worker: Any) -> None:
        self.pool = WorkerPool(self.payloads, self.timeout)

    def teardown(self, worker: Any) -> None:
        self.pool.close()


def _cleanup_plugin(client_id: str, plugin: str) -> SchedulerPlugin:
    """Make a plugin that removes a run's data and processes when its client goes, even by SIGKILL."""

    class Cleanup(SchedulerPlugin):  # local, so that it travels by value to a scheduler without elmbench
        def remove_client(self, scheduler: Any, client: str) -> None:
            if client == client_id:
                scheduler.remove_plugin(plugin)
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, plugin)

    return Cleanup()


def _run_in_pool(plugin: str, version: str, packed_task: bytes) -> TaskRecord:
    worker = get_worker()
    if elmbench.__version__ != version:
        raise RunError(_mismatch(worker.address, elmbench.__version__, version))
    holder = cast(_PoolPlugin, worker.plugins[plugin])
    return holder.pool.run(unpack(packed_task, holder.payloads))


def _mismatch(address: str, theirs: str | None, ours: str) -> str:
    found = f"has elmbench {theirs}" if theirs else "cannot import elmbench"
    return f"the Dask worker at {address} {found}, and this is elmbench {ours}. Install the same on both."


def _versions(client: Client, workers: list[str]) -> dict[str, Any]:
    def installed() -> str | None:  # local, so that it travels by value to a worker without elmbench
        try:
            return __import__("elmbench").__version__
        except (ImportError, AttributeError):
            return None

    return client.run(installed, workers=workers, on_error="ignore")


class DaskExecutor:
    """Runs tasks on the workers of a Dask cluster. `connect` makes one."""

    def __init__(
        self, client: Client, address: str, payloads: Mapping[str, Any], timeout: float | None
    ) -> None:
        self._client, self._address = client, address
        self._plugin = f"elmbench-{uuid.uuid4().hex}"
        self._environments: dict[str, dict[str, Any]] = {}
        self._in_flight: set[Any] = set()  # Dask cancels a future that nothing refers to
        self._threads, self._surveyed = -1, 0.0
        while not self._survey(ConfigError):
            time.sleep(0.5)
        client.register_plugin(_cleanup_plugin(client.id, self._plugin), name=self._plugin)
        client.register_plugin(_PoolPlugin(payloads, timeout), name=self._plugin)

    def _lost(self) -> RunError:
        return RunError(
            f"lost the Dask scheduler at {self._address}. "
            "What finished is saved; run the same command to go on."
        )

    def _admit(self, workers: list[str], refusal: type[Exception]) -> None:
        for address, version in _versions(self._client, workers).items():
            if version != elmbench.__version__:
                raise refusal(_mismatch(address, version, elmbench.__version__))
        self._environments |= self._client.run(environment, workers=workers, on_error="ignore")

    def _survey(self, refusal: type[Exception]) -> int:
        """Check the workers that have joined since the last look, and count the threads."""
        try:
            threads = self._client.nthreads()
            if joined := [address for address in threads if address not in self._environments]:
                self._admit(joined, refusal)
        except (OSError, RuntimeError, AttributeError) as error:  # how a closing client fails
            raise self._lost() from error
        if not threads and self._threads:
            logger.warning("the Dask scheduler at %s has no workers; waiting for one", self._address)
        self._threads, self._surveyed = sum(threads.values()), time.monotonic()
        return self._threads

    def capacity(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() - self._surveyed > _SURVEY_SECONDS:
            self._survey(RunError)
        return 3 * max(self._threads, 1)  # enough to hide the scheduler's latency

    def environments(self) -> list[dict[str, Any]]:
        return list(self._environments.values())

    def submit(self, task: AnyTask, progress: Callable[[float], None]) -> "Future[TaskRecord]":
        result: Future[TaskRecord] = Future()

        def settle(remote: Any) -> None:
            self._in_flight.discard(remote)
            try:
                result.set_result(remote.result())
            except KilledWorker:
                result.set_result(crash_record(task, "Dask workers died again and again in this task"))
            except RunError as error:
                result.set_exception(error)
            except BaseException as error:  # Dask's cancellation is no Exception in every version
                lost = self._client.status != "running" or remote.cancelled()
                result.set_exception(self._lost() if lost else RunError(f"the cluster failed: {error!r}"))

        arguments = (self._plugin, elmbench.__version__, pack_task(task))
        remote = self._client.submit(_run_in_pool, *arguments, key=f"elmbench-{uuid.uuid4().hex}")
        self._in_flight.add(remote)
        remote.add_done_callback(settle)
        return result

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.close(timeout=1)


def connect(address: str, payloads: Mapping[str, Any], timeout: float | None) -> DaskExecutor:
    """Reach the scheduler at `address` and send it the `payloads`. `timeout` is for each task, in seconds."""
    # The client logs a traceback for each fault that we report in a line.
    for name in ("distributed.client", "distributed.utils", "distributed.batched", "distributed.core"):
        if logging.getLogger(name).level != logging.DEBUG:
            logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise ConfigError(
            f"no Dask scheduler answered at {address} within {CONNECT_SECONDS} s. "
            "Check the address, or start one with `dask scheduler`."
        ) from None
    except (ValueError, ImportError) as error:
        raise ConfigError(f"--scheduler {address}: {error}. Write it as tcp://HOST:PORT.") from None
    try:
        return DaskExecutor(client, address, payloads, timeout)
    except BaseException:
        client.close(timeout=1)
        raise
