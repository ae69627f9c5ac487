"""Trains and compares classifiers on labelled text."""

from intone.training.examples import read_examples
from intone.training.fitting import train

__all__ = ["read_examples", "train"]
