"""Experiments: run a world for every combination of some parameters and seeds, and compare."""

from moollm_nb.experiments.results import Experiment
from moollm_nb.experiments.sweep import experiment

__all__ = ["Experiment", "experiment"]
