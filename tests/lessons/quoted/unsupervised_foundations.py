import numpy as np
from scipy.stats import chi
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.impute import KNNImputer
from sklearn.preprocessing import scale

GIVEN = ("1", "5")  # False-alarm rates.


def removed(X, k):
    within = KMeans(k, n_init=30, random_state=0).fit(X).inertia_
    return f"{100 * (1 - within / (len(X) * X.var(axis=0).sum())):.0f}"


def hidden_errors(X):
    """Of the column means, and of the nearest rows."""
    hidden = np.random.default_rng(0).random(X.shape) < 0.1
    Z = (X - X.mean(axis=0, where=~hidden)) / X.std(axis=0, where=~hidden)
    guesses = 0, KNNImputer().fit_transform(np.where(hidden, np.nan, Z))
    return [f"{((Z - guess)[hidden] ** 2).mean():.2f}" for guess in guesses]


def computed():
    rng = np.random.default_rng(0)
    noise = rng.uniform(size=(150, 2))
    centers = np.repeat([(0.25, 0.3), (0.75, 0.3), (0.5, 0.75)], 50, axis=0)
    groups = centers + rng.normal(scale=0.07, size=(150, 2))
    wines = scale(load_wine().data)
    shuffled = np.random.default_rng(0).permuted(wines, axis=0)
    shares = [removed(noise, 2), *(removed(X, 3) for X in (noise, groups, wines, shuffled))]
    return [*shares, *hidden_errors(wines), f"{chi(100).std():.2f}"]
