import matplotlib.pyplot as plt
import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

# [lab digit-maps] digit_scores
X, y = digit_pixels.to_numpy(), digit_labels.to_numpy()
pca = PCA(10).fit(X)
digit_scores = pca.transform(X)

# [lab digit-maps] digit_tsne_map
digit_tsne_map = TSNE(perplexity=30, init="random", random_state=7).fit_transform(X)

# [lab digit-maps] map_agreements
map_agreements = []
for Z in (digit_scores[:, :2], digit_tsne_map):
    nearest = NearestNeighbors(n_neighbors=1).fit(Z).kneighbors(return_distance=False)
    map_agreements.append((y[nearest[:, 0]] == y).mean())

# [lab digit-maps] new_digit_scores
new_digit_scores = pca.transform(new_digit_pixels.to_numpy())

# [lab digit-maps] digit_predictions
digit_predictions = KNeighborsClassifier(1).fit(digit_scores, y).predict(new_digit_scores)

# [lab digit-maps] hardest_digit
truth = new_digit_labels.to_numpy()
hardest_digit = np.bincount(truth[truth != digit_predictions]).argmax()

# [lab digit-maps] digit_map_plots
plt.figure(figsize=(11, 4))
for place, title, Z in [(1, "PCA", digit_scores), (2, "t-SNE", digit_tsne_map)]:
    plt.subplot(1, 2, place)
    plt.scatter(Z[:, 0], Z[:, 1], c=y, cmap="tab10", vmin=-0.5, vmax=9.5)
    plt.colorbar(ticks=range(10))
    plt.title(title)

# [lab digit-maps] digit_map_reading
digit_map_reading = """Over nine in ten images match their neighbor on the t-SNE map, against about
half on the PCA map, because t-SNE aims at neighbors and PCA at variance. Its sizes and gaps say
little. The classmate's test images shaped the map, and later images could not be placed on it."""
