import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster import hierarchy
from scipy.stats import zscore
from sklearn.cluster import AgglomerativeClustering, KMeans

# [lab usarrests-clusters] z_scores
z_scores = zscore(crime_table.to_numpy(), ddof=1)

# [lab usarrests-clusters] merge_heights
model = AgglomerativeClustering(4, linkage="complete", compute_distances=True).fit(z_scores)
merge_heights = model.distances_

# [lab usarrests-clusters] clusters_at_height
at_height = AgglomerativeClustering(None, linkage="complete", distance_threshold=2.5)
clusters_at_height = at_height.fit(z_scores).n_clusters_

# [lab usarrests-clusters] complete_cut
complete_cut = model.labels_

# [lab usarrests-clusters] largest_clusters
largest_clusters = [
    np.bincount(AgglomerativeClustering(4, linkage=name).fit_predict(z_scores)).max()
    for name in ("single", "average", "complete", "ward")
]

# [lab usarrests-clusters] kmeans_groups
km = KMeans(4, init="random", n_init=50, random_state=7).fit(z_scores)
kmeans_groups = km.labels_

# [lab usarrests-clusters] wss_of_both
parts = [z_scores[complete_cut == k] for k in range(4)]
wss_of_both = (sum(((part - part.mean(axis=0)) ** 2).sum() for part in parts), km.inertia_)

# [lab usarrests-clusters] two_dendrograms
for name in ("complete", "single"):
    Z = hierarchy.linkage(z_scores, name)
    plt.figure(figsize=(9, 5))
    hierarchy.dendrogram(Z, labels=crime_table.index.tolist())
    plt.axhline((Z[-3, 2] + Z[-4, 2]) / 2, color="k")
    plt.title(name)
    plt.show()

# [lab usarrests-clusters] linkage_report
first, second = crime_table.index[model.children_[0]]
linkage_report = (
    "Single linkage uses the nearest pair, so it chains most states into one cluster. Complete "
    "linkage uses the farthest pair, and its clusters are more even. K-means aims at the WSS, "
    "while the tree merges greedily by another rule, so neither is wrong. "
    f"{first} and {second} are similar, since they join lowest in the tree."
)
