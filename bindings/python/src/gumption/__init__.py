"""Runs and sweeps Gumption scenes, for balancing."""

from ._command import GumptionError, Result, run
from ._sweep import sweep

__all__ = ["GumptionError", "Result", "run", "sweep"]
