"""Makes a sweep's runs on a Ray cluster, and sends the project along."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import ray

from ._command import GumptionError, RunKilledError, ScenePath
from ._sweep import Job, Row

# What a scene can read: scripts, levels and geometry. A game's other assets stay behind.
_ENDINGS = [
    "lua",
    "luau",
    "toml",
    "map",
    "tmx",
    "tsx",
    "tx",
    "tmj",
    "tsj",
    "tj",
    "json",
    "tiled-project",
    "ldtk",
    "ldtkl",
    "obj",
    "gltf",
    "glb",
    "bin",
]
_SKIPPED_FOLDERS = ("node_modules", "target")
_MOST_BYTES = 512 << 20
_RETRIES = 10

# Without files, the scene is built in.
Project = tuple[dict[str, bytes], str]


def _project_of(scene: ScenePath) -> Project:
    path = Path(scene).absolute()
    if not path.exists():
        return {}, os.fspath(scene)
    folder = path if path.is_dir() else path.parent
    root = next((above for above in (folder, *folder.parents) if (above / "gumption.toml").is_file()), folder)
    files: list[Path] = []
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SKIPPED_FOLDERS]
        files += [Path(parent, name) for name in names if name.rpartition(".")[2].lower() in _ENDINGS]
    if sum(file.stat().st_size for file in files) > _MOST_BYTES:
        raise GumptionError(
            f"`{root}` has over {_MOST_BYTES >> 20} MiB of scripts and levels to send; put a gumption.toml nearer to the scene"
        )
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}, path.relative_to(root).as_posix()


def _row(project: Project, job: Job) -> Row:
    files, scene = project
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(contents)
        return job.row(Path(folder, scene) if files else scene)


def on_cluster(address: str, scene: ScenePath, jobs: list[Job]) -> Iterator[tuple[int, Row]]:
    if not ray.is_initialized():
        ray.init(address)
    project = ray.put(_project_of(scene))
    task = ray.remote(_row).options(max_retries=_RETRIES, retry_exceptions=[RunKilledError])
    waiting = {task.remote(project, job): index for index, job in enumerate(jobs)}
    try:
        while waiting:
            [done], _ = ray.wait(list(waiting))
            yield waiting.pop(done), ray.get(done)
    finally:
        for unfinished in waiting:
            ray.cancel(unfinished)
