import numpy as np
from sklearn.datasets import load_iris

from tests.bank.quoted import PEOPLE

GIVEN = ()


def computed():
    S = np.cov(PEOPLE.T)
    small, large = np.linalg.eigvalsh(S)
    shares = np.array([S[0, 0], large]) / np.trace(S)
    iris = np.cov(load_iris().data.T)
    figures = small, large, S[0, 1], np.linalg.eigvalsh(iris)[-1], iris.diagonal().max()
    return [f"{x:.2f}" for x in figures] + [f"{100 * x:.0f}" for x in shares]
