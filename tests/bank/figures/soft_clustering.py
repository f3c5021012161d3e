from fractions import Fraction

import numpy as np

from grader.reference.mixtures import memberships, responsibilities
from tests.bank.quoted import figures


@figures("gmm-equidistant-point")
def equidistant_point():
    share = responsibilities(np.array([0.8, 0.2]), np.array([0.3, 0.3]))[0]
    return Fraction(share).limit_denominator(100).as_integer_ratio()


@figures("fuzzy-exponent-changes-membership")
def exponent_changes_membership():
    return [round(100 * memberships(np.array([1, 3]), m)[0]) for m in (2, 3)]


@figures("gmm-far-point-label", given=["0.7", "0.3"])
def far_point():
    logs = -((60 - np.array([0, 10])) ** 2) / 2
    shares = responsibilities(np.array([0.7, 0.3]), np.exp(logs - logs.max()))
    return [f"{share:.1f}" for share in shares]
