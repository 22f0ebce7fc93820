"""A run for each combination of seeds and values."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any

from tqdm.auto import tqdm

from ._command import ScenePath, Setting, attempt

Row = dict[str, Any]


@dataclass(frozen=True)
class Job:
    ticks: int
    seed: int
    settings: Mapping[str, Setting]
    dt: float

    def row(self, scene: ScenePath) -> Row:
        result, errors = attempt(scene, self.ticks, self.seed, self.settings, self.dt)
        report = dict(_leaves("report", result["report"]))
        return {"seed": self.seed, **self.settings, "hash": result["hash"], **report, "error": errors or None}


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(f"{name}.{key}", inner)
    elif value is not None:
        yield name, value


def _on_this_machine(scene: ScenePath, jobs: list[Job]) -> Iterator[tuple[int, Row]]:
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        futures = {pool.submit(job.row, scene): index for index, job in enumerate(jobs)}
        yield from ((futures[future], future.result()) for future in as_completed(futures))
    finally:
        pool.shutdown(cancel_futures=True)


def sweep(
    scene: ScenePath,
    ticks: int,
    seeds: Iterable[int] = (0,),
    set: Mapping[str, Iterable[Setting] | Setting] | None = None,
    *,
    dt: float = 1 / 60,
    cluster: str | None = None,
    progress: bool | Callable[[int, int], object] = True,
) -> list[Row]:
    """Gives one flat row a run, for `pandas.DataFrame`. The seed changes fastest, and the first of `set` most slowly.

    `cluster` is the address of a Ray cluster, or `"auto"`. `progress` may be a function of the runs done and of all.
    A run with a script error has that under `"error"`.
    """
    choices = {
        name: list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
        for name, values in (set or {}).items()
    }
    combinations = itertools.product(itertools.product(*choices.values()), seeds)
    jobs = [Job(ticks, seed, dict(zip(choices, values, strict=True)), dt) for values, seed in combinations]
    if cluster is None:
        finished = _on_this_machine(scene, jobs)
    else:
        from ._cluster import on_cluster

        finished = on_cluster(cluster, scene, jobs)
    rows: dict[int, Row] = {}
    for index, row in tqdm(finished, total=len(jobs), unit="run", disable=progress is not True):
        rows[index] = row
        if callable(progress):
            progress(len(rows), len(jobs))
    return [rows[index] for index in range(len(jobs))]
