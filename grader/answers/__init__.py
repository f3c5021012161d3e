"""Sets of valid answers. Each can check a value, saying which property fails, and draw a member."""

from .base import AnyOf
from .eigenvectors import Eigenvectors
from .merges import MergeSequence
from .numbers import CloseTo, Completion
from .partitions import DensityClusters, KMeansOptimum, Partition

__all__ = [
    "AnyOf",
    "CloseTo",
    "Completion",
    "DensityClusters",
    "Eigenvectors",
    "KMeansOptimum",
    "MergeSequence",
    "Partition",
]
