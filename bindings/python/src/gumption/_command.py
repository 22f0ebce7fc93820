"""One headless run, by the `gumption` command that this package installs."""

import functools
import importlib.metadata
import json
import os
import subprocess
from collections.abc import Mapping
from typing import Any, TypedDict

Setting = bool | int | float | str
ScenePath = str | os.PathLike[str]


class GumptionError(Exception):
    """The scene, a setting or a script is wrong. The text says where."""


class RunKilledError(GumptionError):
    """The run's process was ended from outside."""


class Result(TypedDict):
    """How a run ended, as `gumption run --json` has it."""

    ticks: int
    agents: int
    errors: int
    hash: str
    report: Any


@functools.cache
def _program() -> str:
    files = importlib.metadata.files("gumption") or []
    return next(str(file.locate()) for file in files if file.name in ("gumption", "gumption.exe"))


def attempt(scene: ScenePath, ticks: int, seed: int, settings: Mapping[str, Setting], dt: float) -> tuple[Result, str]:
    """Gives the result and the text of the script errors. It raises only if the run does not get to its end."""
    texts = {
        name: str(value).lower() if str(value) in ("True", "False") and not isinstance(value, str) else value
        for name, value in settings.items()
    }
    flags = [
        f"--ticks={ticks}",
        f"--seed={seed}",
        f"--dt={dt}",
        *(f"--set={name}={text}" for name, text in texts.items()),
    ]
    command = [_program(), "run", "--json", *flags, "--", os.fspath(scene)]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if ended.returncode < 0:
        raise RunKilledError(f"the run was ended by signal {-ended.returncode}")
    if not ended.stdout:
        raise GumptionError(ended.stderr.strip())
    # Log lines and warnings come first.
    _, mark, errors = f"\n{ended.stderr}".partition("\nerror")
    return json.loads(ended.stdout), (mark + errors).strip()


def run(
    scene: ScenePath, ticks: int, seed: int = 0, set: Mapping[str, Setting] | None = None, *, dt: float = 1 / 60
) -> Result:
    """Runs a scene for so many ticks.

    `scene` is a Lua file, a folder with a `scene.lua`, or a built-in name. `set` maps `"brain.key"` to a `config` value.
    A script error raises `GumptionError`.
    """
    result, errors = attempt(scene, ticks, seed, set or {}, dt)
    if result["errors"]:
        raise GumptionError(errors)
    return result
