r"""# Classical scaling

Place points from their distances alone. Write `classical_scaling(D, k)`. The $n \times n$ array `D`
holds distances, Euclidean or not, of any scale. With $H = I - \mathbf{11}^\top / n$ and
$S_{ij} = D_{ij}^2$, keep the `k` largest eigenvalues of $-HSH / 2$, by signed value. They are
positive, distinct and above the rest, which may include large negative ones. Return an $n \times k$
array, with a column $\sqrt{\lambda}\,u$ for each kept $\lambda$ and its unit eigenvector $u$. Any
rotation or reflection about the origin passes.
"""

import numpy as np
from scipy.spatial.distance import cdist

from grader import mistake, require, solution


def inputs(rng):
    X = rng.normal(size=(rng.integers(5, 30), rng.integers(2, 5))) * 10.0 ** rng.integers(-6, 5)
    return cdist(X, X, rng.choice(["euclidean", "cityblock", "chebyshev"])), rng.integers(1, 6)


@solution(inputs=inputs, up_to="rotation", examples=[([[0.0, 4], [4, 0]], 1)], extension=True)
def classical_scaling(D, k):
    require(np.array_equal(D, D.T) and not D.diagonal().any() and 0 < k < len(D))
    H = np.eye(len(D)) - 1 / len(D)
    values, vectors = np.linalg.eigh(-H @ D**2 @ H / 2)
    require(np.diff(values[-k - 1 :].clip(0)).min() > 1e-3 * values[-1])
    return vectors[:, -k:] * np.sqrt(values[-k:])


@mistake(
    "The distances were not squared. Only their squares turn into inner products.",
    misconception="squares-are-optional",
)
def not_squared(D, k):
    return classical_scaling(np.sqrt(D), k)


@mistake(
    "The eigenvalues were taken by absolute value. An SVD does so, and `eig` often does.",
    misconception="negatives-are-errors",
)
def by_magnitude(D, k):
    H = np.eye(len(D)) - 1 / len(D)
    U, sizes, _ = np.linalg.svd(-H @ D**2 @ H / 2)
    return U[:, :k] * np.sqrt(sizes[:k])
