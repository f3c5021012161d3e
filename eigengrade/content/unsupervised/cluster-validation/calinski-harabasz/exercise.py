r"""# Calinski–Harabasz index

Weigh the spread between clusters against that within them: higher is better. Write
`calinski_harabasz(X, labels)`, where `labels` puts the $n$ rows of `X`, of any scale, in $K \ge 2$
clusters, named by any integers (`-1` is not noise). Cluster $k$ has $n_k$ rows with mean $c_k$, and
$c$ is the mean of all rows. With $B = \sum_k n_k \|c_k - c\|^2$, and $W > 0$ the sum of the rows'
squared Euclidean distances to their own $c_k$, return $\frac{B / (K - 1)}{W / (n - K)}$.
"""

import numpy as np

from grader import mistake, require, solution


def inputs(rng):
    labels = 3 * rng.geometric(rng.uniform(0.3, 0.8), size=rng.integers(6, 60)) - 4
    X = rng.normal(50 + labels % 7, 3, size=(rng.integers(1, 6), len(labels))).T
    return X * rng.choice([1e-9, 1e-9, 1, 1e4]), labels


def index(X, labels, K, weight=len):
    groups = [X[labels == name] for name in np.unique(labels)]
    B = sum(weight(g) * ((g.mean(axis=0) - X.mean(axis=0)) ** 2).sum() for g in groups)
    require(K > 1 and (W := sum(len(g) * g.var(axis=0).sum() for g in groups)) > 0)
    return B / W * (len(X) - K) / (K - 1)


@solution(inputs=inputs, examples=[([[0.0], [2], [7]], [1, 1, 4])], difficulty=1, extension=True)
def calinski_harabasz(X, labels):
    return index(X, labels, len(set(labels)))


@mistake(
    "The clusters were not weighted by size. In $B$, a mean counts once for each of its rows.",
    misconception="everything-counts-once",
)
def unweighted(X, labels):
    return index(X, labels, len(set(labels)), weight=lambda group: 1)


@mistake("$K$ was taken from the largest label.", misconception="cluster-id-is-numeric")
def largest_label(X, labels):
    return index(X, labels, labels.max() + 1)
