# [lab usarrests-pca]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

arrests.describe()

# [lab usarrests-pca] scaled
scaled = StandardScaler().fit_transform(arrests)

# [lab usarrests-pca] loadings
model = PCA().fit(scaled)
loadings = model.components_.T

# [lab usarrests-pca] scores
scores = scaled @ loadings

# [lab usarrests-pca] shares
shares = model.explained_variance_ratio_

# [lab usarrests-pca] extreme_state
extreme_state = arrests.index[np.abs(scores[:, 0]).argmax()]

# [lab usarrests-pca] second_variable
second_variable = arrests.columns[np.abs(loadings[:, 1]).argmax()]

# [lab usarrests-pca] biplot
fig, ax = plt.subplots(figsize=(7, 6))
ax.scatter(scores[:, 0], scores[:, 1], s=10)
for state, point in zip(arrests.index, scores):
    ax.text(point[0], point[1], state, fontsize=7)
for variable, tip in zip(arrests.columns, 2.5 * loadings):
    ax.arrow(0, 0, tip[0], tip[1], color="tab:red", head_width=0.05)
    ax.text(tip[0], tip[1], variable, color="tab:red")
ax.set(xlabel="PC1 第一主成分", ylabel="PC2")
plt.show()

# [lab usarrests-pca] scree_plot
plt.plot([1, 2, 3, 4], shares, "o-")
plt.plot([1, 2, 3, 4], shares.cumsum(), "o-")
plt.xlabel("Component")
plt.ylabel("Share of the variance")

# [lab usarrests-pca] interpretation
interpretation = r"""
The first component is the level of crime, and the second is how urban a state is.
"""
