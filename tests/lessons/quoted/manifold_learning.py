from pathlib import Path

import numpy as np
from scipy.special import log_softmax, rel_entr, softmax
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsClassifier

GIVEN = ("0.9", "0.1", "0.8")  # Made-up probabilities, and the strength of a link.
DIGITS = Path(__file__).parents[3] / "eigengrade/content/unsupervised/data/digits.csv.gz"


def sne_example():
    p, others = np.array([0.9, 0.1]), np.array([-1, 1])

    def cost(z):
        return rel_entr(p, softmax(-((z - others) ** 2))).sum()

    slope = (cost(1e-6) - cost(-1e-6)) / 2e-6
    return [f"{cost(0):.2f}", *(f"{x:.1f}" for x in (slope, *(p / 0.5), *(p - 0.5)))]


def losses():
    links = [-0.8 * np.log(b) - 0.2 * np.log(1 - b) for b in (0.8, 0.2)]
    words = -np.log([0.1, 0.5])
    views = [-log_softmax(similarities)[0] for similarities in ([1, 0, 0], [1, 1, 1])]
    return [f"{x:.2f}" for x in (*links, *words, words.mean(), np.log(1000), *views)]


def computed():
    return [*agreements(), *sne_example(), *losses(), TSNE().angle]


def agreements():
    table = np.loadtxt(DIGITS, delimiter=",", skiprows=1)
    digits, X = table[:, 0], table[:, 1:]
    spaces = X, PCA(2, svd_solver="full").fit_transform(X)
    return [
        f"{100 * KNeighborsClassifier(1).fit(Z, digits).score(None, digits):.0f}" for Z in spaces
    ]
