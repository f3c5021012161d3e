import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale

from grader.reference.completion import random_mask
from tests.bank.quoted import DATA, PEOPLE, usarrests

GIVEN = ("0.52",)


def approximated(X, rank):
    """By the eigenvectors, and for a whole stack of tables, unlike the figures."""
    V = np.linalg.eigh(X.mT @ X)[1][..., -rank:]
    return X @ V @ V.mT


def filled(truth, mask, rank, rounds):
    X = np.where(mask, np.nanmean(np.where(mask, np.nan, truth), axis=-2, keepdims=True), truth)
    for _ in range(rounds):
        X = np.where(mask, approximated(X, rank), truth)
    return X


def weights():
    mask = np.zeros(PEOPLE.shape, bool)
    mask[[1, 7, 10], 1] = True
    mean = PEOPLE.mean(axis=0, where=~mask)
    return mean[1], mean[1] + filled(PEOPLE - mean, mask, 1, 10)[10, 1]


def errors(Z):
    mask = random_mask(Z.shape, 20, np.random.default_rng(1))
    for rank, rounds in ((1, 0), (1, 30), (3, 30)):
        yield np.sqrt(np.mean((filled(Z, mask, rank, rounds) - Z)[mask] ** 2))


def correlations(Z):
    rng, oracle = np.random.default_rng(0), approximated(Z, 1)
    masks = np.array([random_mask(Z.shape, 20, rng) for _ in range(5000)])
    pairs = zip(filled(Z, masks, 1, 15), masks, strict=True)
    found = [np.corrcoef(X[mask], Z[mask])[0, 1] for X, mask in pairs]
    benchmark = [np.corrcoef(oracle[mask], Z[mask])[0, 1] for mask in masks]
    return np.mean(found), np.std(found), np.mean(benchmark)


def pixel_errors():
    X = np.loadtxt(DATA / "digits.csv.gz", delimiter=",", skiprows=1)[:, 1:]
    train, test = np.split(X - X[:250].mean(axis=0), [250])
    seen, axes = np.random.default_rng(0).random(64) > 0.3, np.linalg.svd(train)[2]
    for rank in (0, 10, 30):
        fills = test[:, seen] @ np.linalg.pinv(axes[:rank, seen]) @ axes[:rank, ~seen]
        yield np.sqrt(np.mean((fills - test[:, ~seen]) ** 2))


def alcohol_bias():
    X = load_wine().data
    rest, highest = np.split(np.argsort(X[:, 0], kind="stable"), [-40])
    Z = scale(X[:, 1:])
    nearest = rest[cdist(Z[highest], Z[rest]).argsort(axis=1)[:, :5]]
    return X[nearest, 0].mean() - X[highest, 0].mean()


def computed():
    Z = scale(usarrests())
    coarse, fine = (*weights(), *pixel_errors()), (*errors(Z), *correlations(Z), alcohol_bias())
    return [f"{x:.1f}" for x in coarse] + [f"{x:.2f}" for x in fine]
