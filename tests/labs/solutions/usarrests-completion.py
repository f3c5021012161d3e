import matplotlib.pyplot as plt
import numpy as np
from sklearn.decomposition import TruncatedSVD

# [lab usarrests-completion] column_spreads
X = with_gaps.to_numpy()
column_spreads = np.nanstd(X, axis=0)

# [lab usarrests-completion] mean_filled
missing = np.isnan(X)
center = np.nanmean(X, axis=0)
mean_filled = np.nan_to_num((X - center) / column_spreads)


# [lab usarrests-completion] after_one_round
def low_rank(A, M):
    if M == 0:
        return np.zeros_like(A)
    svd = TruncatedSVD(M)
    return svd.inverse_transform(svd.fit_transform(A))


after_one_round = mean_filled.copy()
after_one_round[missing] = low_rank(mean_filled, 1)[missing]


# [lab usarrests-completion] completed_table
def impute(M):
    A = mean_filled.copy()
    for _ in range(30):
        A[missing] = low_rank(A, M)[missing]
    return A


completed_table = impute(1)

# [lab usarrests-completion] masked_errors
true = (without_gaps.to_numpy() - center) / column_spreads
fills = [impute(M) for M in range(4)]
masked_errors = [np.sqrt(((A - true)[missing] ** 2).mean()) for A in fills]

# [lab usarrests-completion] observed_errors
observed_errors = {
    M: np.sqrt(((A - low_rank(A, M))[~missing] ** 2).mean()) for M, A in enumerate(fills)
}

# [lab usarrests-completion] best_rank
best_rank = masked_errors.index(min(masked_errors))

# [lab usarrests-completion] error_curves
plt.figure()
plt.plot(masked_errors, marker="o", label="masked")
plt.plot(list(observed_errors.values()), marker="o", label="observed")
plt.xlabel("rank")
plt.ylabel("RMSE")
plt.legend()
plt.show()

# [lab usarrests-completion] fills_against_truth
plt.figure()
plt.scatter(true[missing], completed_table[missing])
plt.plot([-2, 2], [-2, 2], "k--")
plt.xlabel("truth")
plt.ylabel("fill")
plt.show()

# [lab usarrests-completion] rank_argument
rank_argument = (
    "A higher rank always fits the observed cells better, but it fits their noise too, so the "
    f"masked error turns upward. My rank scores {min(masked_errors):.2f}, against "
    f"{masked_errors[0]:.2f} for the means. I would average over many masks to settle the rank. "
    "Withheld figures are not missing at random, so my errors would be too hopeful for them."
)
