import numpy as np
from scipy.cluster.hierarchy import linkage
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale

GIVEN = ()


def wss(values):
    return len(values) * np.var(values)


def computed():
    heights = linkage([(1, 1), (2, 1), (2, 3), (6, 1), (7.5, 1), (7.5, 4)], "single")[:, 2]
    wines = linkage(scale(load_wine().data)[::10], "complete")
    (lone,) = wines[wines[:, 0] == 11, 2]
    ward = np.sqrt(2 * (wss([0, 2, 5, 9]) - wss([0, 2]) - wss([5, 9])))
    return [f"{heights[1]:.1f}", f"{lone:.2f}", f"{ward:.2f}"]
