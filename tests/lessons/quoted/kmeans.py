from collections import Counter

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine
from sklearn.preprocessing import scale

from grader.reference.kmeans import random_starts, settle
from tests.bank.quoted import usarrests

GIVEN = ()


def least_wss(X, k):
    return KMeans(k, n_init=20, random_state=0).fit(X).inertia_


def computed():
    middles = np.repeat([(2, 2), (2.6, 5.6), (6.5, 5.8), (9.5, 2.5)], 12, axis=0)
    X = middles + 0.6 * np.random.default_rng(2).normal(size=(48, 2))
    starts = random_starts(X, 4, 7, np.random.default_rng(1))
    drawn = [KMeans(4, init=starts[n], tol=0).fit(X).inertia_ for n in (0, 2)]
    states = scale(usarrests())
    _, sums = settle(states, random_starts(states, 3, 500, np.random.default_rng(0)))
    commonest = [wss for wss, _ in Counter(sums.round(2)).most_common(2)]
    irises = least_wss(load_iris().data, 3)
    total, *left = (least_wss(scale(load_wine().data), k) for k in range(1, 5))
    return [
        *(f"{x:.1f}" for x in (*drawn, irises)),
        *(f"{x:.2f}" for x in (*commonest, sums.min())),
        *(f"{100 * x / total:.0f}" for x in left),
    ]
