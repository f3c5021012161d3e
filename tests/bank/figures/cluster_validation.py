from math import comb

import numpy as np

from grader.reference.kmeans import kmeans
from grader.reference.validation import adjusted_rand, silhouette
from tests.bank.quoted import figures


@figures("ari-renamed-labels")
def renamed():
    first = np.array([0, 1, 1, 2, 0, 2])
    others = [[2, 0, 0, 1, 2, 1], [0, 1, 1, 2, 0, 1], [0, 1, 2, 2, 0, 1], [2, 0, 0, 1, 1, 2]]
    best, *rest = (adjusted_rand(first, np.array(other)) for other in others)
    assert best > max(rest)
    return [f"{best:g}"]


@figures("silhouette-edge-cases")
def even_points_score_well():
    x = np.arange(50)
    assert silhouette(x[:, None], x // 25).mean() > 1 / 2
    return [len(x) - 1]


@figures("rand-high-by-chance")
def chance_agreement():
    together = 5 * comb(120, 2) / comb(600, 2)
    both, neither = together**2, (1 - together) ** 2
    indices = [(0.76 - chance) / (1 - chance) for chance in (both + neither, 0, together, 0.5)]
    shares = [round(100 * share) for share in (together, both, neither, both + neither)]
    return [*shares, *(f"{index:.2f}" for index in indices)]


@figures("shoppers-three-scalings")
def three_scalings():
    socks, computers = np.array([2, 4, 9, 12, 3, 5, 10, 11]), np.repeat([0, 1], 4)
    X = np.column_stack([socks, computers])
    for data, split in (X, socks > 7), (X / X.std(axis=0), computers), (X * [2, 1000], computers):
        assert adjusted_rand(kmeans(data, 2, seed=0)[0], split) == 1
    return np.ptp(X, axis=0)


@figures("clustering-tuned-on-diagnoses", given=["0.62", "0.48", "0.41", "0.55"])
def tuned_scores():
    return []


@figures("cluster-label-as-a-feature")
def line_through_the_labels():
    return [round(np.polyval(np.polyfit([0, 1, 2], [12, 45, 18], 1), 1))]
