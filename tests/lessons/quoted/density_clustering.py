from runpy import run_path

import numpy as np
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.datasets import load_iris

GIVEN = ()


def on_irises():
    radii = 0.25, 0.35, 0.45, 0.55, 0.85, 1.25, 1.75
    fits = {eps: DBSCAN(eps, min_samples=6).fit_predict(load_iris().data) for eps in radii}
    two = [eps for eps, labels in fits.items() if labels.max() == 1]
    (three,) = (eps for eps, labels in fits.items() if labels.max() == 2)
    return two[0], two[-1], three, f"{100 * (fits[three] == -1).mean():.0f}"


def computed():
    X = run_path("eigengrade/content/unsupervised/density-clustering/figures.py")["three_groups"]()
    groups = np.repeat([0, 1, 2, -1], [20, 20, 20, 3])
    fits = {n / 10: DBSCAN(n / 10, min_samples=4).fit_predict(X) for n in range(2, 21)}
    apart = [eps for eps, labels in fits.items() if labels.max() == 1 and labels[40:].max() < 0]
    merged = [eps for eps, labels in fits.items() if labels[0] == labels[20] == 0]
    whole = [eps for eps, labels in fits.items() if set(labels[40:60]) == {1}]
    (three,) = (eps for eps, labels in fits.items() if labels.max() == 2)
    assert three in merged
    found = HDBSCAN(min_samples=4, min_cluster_size=5, copy=True).fit_predict(X)
    assert len(set(zip(found, groups, strict=True))) == len(set(found)) == 4
    assert (found[60:] == -1).all()

    points = np.array([1, 4, 5, 5])
    first = points[abs(points - 3) <= 2].mean()
    second = points[abs(points - first) <= 2].mean()
    weights = np.exp(-((points - 3) ** 2) / (2 * 2**2))
    shifts = first, second, *weights, np.average(points, weights=weights)
    radii = apart[0], apart[-1], merged[0], whole[0], three
    return [*radii, *(f"{x:.2f}" for x in shifts), 10 * (1 / 2 - 1 / 4), *on_irises()]
