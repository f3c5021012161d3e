r"""# Davies–Bouldin index

Score each cluster against its worst rival: lower is better. Write `davies_bouldin(X, labels)`,
where `labels` puts the rows of `X`, of any scale, in $K \ge 2$ clusters, named by any integers
(`-1` is not noise). Their means $c_i$ differ, and $s_i$ is the mean Euclidean distance from cluster
$i$'s points to $c_i$. Return $\frac{1}{K} \sum_i \max_{j \ne i} (s_i + s_j) / \|c_i - c_j\|$.
"""

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from grader import mistake, require, solution


def inputs(rng):
    labels = 3 * rng.geometric(rng.uniform(0.3, 0.8), size=rng.integers(6, 60)) - 4
    X = rng.normal(50 + labels % 7, 3, size=(rng.integers(1, 6), len(labels))).T
    return X * rng.choice([1e-9, 1e-9, 1, 1e4]), labels


def ratios(X, labels, power=1):
    groups = [X[labels == name] for name in np.unique(labels)]
    require(len(groups) > 1 and (gaps := pdist([g.mean(axis=0) for g in groups])).all())
    s = [np.mean(cdist(g, [g.mean(axis=0)]) ** power) ** (1 / power) for g in groups]
    return np.add.outer(s, s) * squareform(1 / gaps)


@solution(inputs=inputs, examples=[([[0.0], [2], [5], [9], [20]], [1, 1, 4, 4, 7])], extension=True)
def davies_bouldin(X, labels):
    return ratios(X, labels).max(axis=1).mean()


@mistake(
    "The spread is a root mean square. Average the distances themselves, not their squares.",
    misconception="squares-are-optional",
)
def root_mean_square(X, labels):
    return ratios(X, labels, power=2).max(axis=1).mean()


@mistake(
    "Only the worst pair was counted. Find each cluster's own worst ratio, and average those.",
    misconception="any-summary-will-do",
)
def worst_pair_only(X, labels):
    return ratios(X, labels).max()
