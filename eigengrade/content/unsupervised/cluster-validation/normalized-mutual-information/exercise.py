r"""# Normalized mutual information

Measure how much one clustering tells of another. Write `normalized_mutual_information(a, b)`, where
`a` and `b` label the same points with any integers (`-1` is not noise). A clustering's entropy is
$H = -\sum_k p_k \log p_k$, where $p_k$ is the share of the points in cluster $k$. For $H_{ab}$, two
points share a cluster if they do in both `a` and `b`. The mutual information is
$I = H_a + H_b - H_{ab}$, and is positive here. Return $I$ divided by $(H_a + H_b) / 2$.
"""

import numpy as np
from scipy.stats import entropy

from grader import mistake, require, solution


def inputs(rng):
    a, b = rng.geometric(rng.uniform(0.1, 0.6, size=(2, 1)), size=(2, rng.integers(6, 200)))
    names = np.resize([0, 1, 11, -1, 2, 12, 3, 10, 4, 5, 6, -7, 100], 999)  # Joined pairs collide.
    return names[a], names[np.where(rng.random(len(a)) < rng.random(), a // 2, b)]


def H(*labelings):
    return entropy(np.unique(labelings, axis=1, return_counts=True)[1])


@solution(inputs=inputs, examples=[([0, 0, 1, 1], [5, 5, 5, 2])], extension=True)
def normalized_mutual_information(a, b):
    information = H(a) + H(b) - H(a, b)
    require(information > 1e-3)
    return information / ((H(a) + H(b)) / 2)


@mistake(
    "You divided by the geometric mean of the entropies. Use their arithmetic mean.",
    misconception="familiar-version-applies",
)
def geometric_mean(a, b):
    return (H(a) + H(b) - H(a, b)) / np.sqrt(H(a) * H(b))


@mistake("The labels were added, so different pairs merged.", misconception="cluster-id-is-numeric")
def labels_added(a, b):
    return (H(a) + H(b) - H(a + b)) / ((H(a) + H(b)) / 2)
