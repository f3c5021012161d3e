from pathlib import Path

import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge

GIVEN = ("0.7",)  # A width.
DIGITS = Path(__file__).parents[3] / "eigengrade/content/unsupervised/data/digits.csv.gz"


def denoising_errors():
    pixels = np.loadtxt(DIGITS, delimiter=",", skiprows=1)[:, 1:] / 16
    train, clean = np.split(np.random.default_rng(0).permutation(pixels), [250])
    noisy = clean + np.random.default_rng(1).normal(0, 0.25, clean.shape)
    forth = KernelPCA(30, kernel="rbf", gamma=1 / 18, eigen_solver="dense")
    back = KernelRidge(0.01, kernel="rbf", gamma=1 / 18).fit(forth.fit_transform(train), train)
    return [
        f"{((X - clean) ** 2).mean():.3f}" for X in (noisy, back.predict(forth.transform(noisy)))
    ]


def computed():
    exponent = 5**2 / (2 * 30**2)
    return [f"{np.exp(-exponent):.4f}", f"{1 - exponent:.4f}", *denoising_errors()]
