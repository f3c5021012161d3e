import matplotlib.pyplot as plt
import numpy as np
from sklearn import cluster, metrics
from sklearn.neighbors import NearestNeighbors

# [lab density-against-kmeans] kmeans_partition
X = plane_points.to_numpy()
kmeans_partition = cluster.KMeans(3, init="random", n_init=20, random_state=5).fit(X).labels_

# [lab density-against-kmeans] core_distances
neighbors = NearestNeighbors(n_neighbors=5).fit(X)
core_distances = neighbors.kneighbors(X)[0][:, -1]

# [lab density-against-kmeans] dbscan_labels
near = neighbors.radius_neighbors(X, 0.15, return_distance=False)
dbscan_labels = np.full(len(X), -1)
for start in reversed(range(len(X))):
    if dbscan_labels[start] == -1 and len(near[start]) >= 5:
        label, stack = dbscan_labels.max() + 1, [start]
        while stack:
            i = stack.pop()
            if dbscan_labels[i] == -1:
                dbscan_labels[i] = label
                if len(near[i]) >= 5:
                    stack.extend(near[i])

# [lab density-against-kmeans] hdbscan_labels
hdbscan_labels = cluster.HDBSCAN(min_cluster_size=20, min_samples=5, copy=True).fit(X).labels_

# [lab density-against-kmeans] ari_scores
results = {"K-means": kmeans_partition, "DBSCAN": dbscan_labels, "HDBSCAN": hdbscan_labels}
ari_scores = [metrics.adjusted_rand_score(planted_groups, y) for y in results.values()]

# [lab density-against-kmeans] silhouettes
silhouettes = {name: metrics.silhouette_score(X[y >= 0], y[y >= 0]) for name, y in results.items()}

# [lab density-against-kmeans] silhouette_favorite
silhouette_favorite = max(silhouettes, key=silhouettes.get)

# [lab density-against-kmeans] four_panels
plt.figure(figsize=(10, 6))
for place, (name, y) in enumerate({"planted": planted_groups.to_numpy(), **results}.items(), 1):
    plt.subplot(2, 2, place)
    plt.scatter(*X[y >= 0].T, c=y[y >= 0], s=8, cmap="tab10")
    plt.scatter(*X[y < 0].T, c="k", marker="x", s=8)
    plt.axis("equal")
    plt.title(name)
plt.show()

# [lab density-against-kmeans] core_distance_plot
plt.figure()
plt.plot(sorted(core_distances))
plt.axhline(0.15, color="k")
plt.xlabel("point")
plt.ylabel("core distance")
plt.show()

# [lab density-against-kmeans] method_verdict
method_verdict = (
    "The silhouette likes compact, round clusters, so it favors K-means, which cuts across the "
    "crescents. The ARI favors HDBSCAN, which follows them. DBSCAN's one radius loses most of the "
    "loose group, and a much larger one would join the crescents. DBSCAN calls "
    f"{np.mean(dbscan_labels < 0):.0%} noise, and HDBSCAN {np.mean(hdbscan_labels < 0):.0%}. "
    "Simulated shapes show what can happen, and not which method suits real data."
)
