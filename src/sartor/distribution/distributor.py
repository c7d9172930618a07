"""Decides which jobs are distributed, and over which workers."""

from collections.abc import Callable, Iterable, Iterator

from sartor.distribution.job import LEAST_WINDOW, DistributedJob
from sartor.distribution.replica import Replica
from sartor.errors import SartorError
from sartor.pipeline.configuration import Configuration
from sartor.pipeline.result_cache import ResultCache
from sartor.pipeline.route import Route
from sartor.pipeline.values import Segment, Translation
from sartor.runtime.jobs import Job
from sartor.runtime.pool import scheduler_for, worker_count
from sartor.runtime.scheduler import Scheduler

LONG_JOB = 300  # sentences for the engine, whose gain on two cores pays for starting the workers
PAIRS_A_SENTENCE = 400  # of the memory, which take as long to copy as one sentence gains


class Distributor:
    """Keeps a translator's replica from job to job, while the memory and the model stand still."""

    def __init__(self, configuration: Configuration) -> None:
        self._given = configuration
        self._replica: Replica | None = None
        if configuration.cluster is not None:
            from sartor.runtime.cluster import refuse_vague

            refuse_vague(configuration.cluster)
            if configuration.device == "cuda":
                raise SartorError("a cluster's workers use no GPU")
            if not configuration.recipe.is_default_but_for_grammar:
                raise SartorError("a cluster takes only the default recipe")

    def is_worthwhile(self, route: Route, segments: int, sentences: float) -> bool:
        """For at least so many `segments`, with about so many new `sentences` in all."""
        if self._given.cluster:
            return True
        if self._replica and self._replica.stands_for(route):
            return segments >= 2 * LEAST_WINDOW
        return (
            sentences >= LONG_JOB + len(route.memory) / PAIRS_A_SENTENCE
            and self._given.waits_for_grammar  # a server's memory changes too often
            and self._given.recipe.is_default_but_for_grammar
            and route.engine.footprint is not None
            and worker_count(self._given.workers) > 1
        )

    def translate_all(
        self, segments: Iterable[Segment], route: Callable[[], Route], cache: ResultCache, job: Job
    ) -> Iterator[Translation]:
        """`route` gives the one that is current."""
        scheduler = self._scheduler

        def current() -> Replica:
            if not ((replica := self._replica) and replica.stands_for(route())):
                replica = self._replica = Replica(route())
                scheduler.warm_up(replica.call(()))
            return replica

        return DistributedJob(scheduler, current, cache, job).translate_all(segments)

    @property
    def _scheduler(self) -> Scheduler:
        if address := self._given.cluster:
            from sartor.runtime.cluster import scheduler_at

            return scheduler_at(address, self._given.workers)
        return scheduler_for(self._given.workers, is_long_job=True)
