import matplotlib.pyplot as plt
import pandas as pd
from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

# [lab nci60-clusters] scaled_genes
scaled_genes = StandardScaler().fit_transform(gene_levels)

# [lab nci60-clusters] line_scores
pca = PCA(5)
line_scores = pca.fit_transform(scaled_genes)

# [lab nci60-clusters] gene_variance_shares
gene_variance_shares = pca.explained_variance_ratio_

# [lab nci60-clusters] gene_clusters
clusterer = AgglomerativeClustering(4, linkage="complete")
gene_clusters = clusterer.fit_predict(scaled_genes)

# [lab nci60-clusters] line_score_clusters
line_score_clusters = hierarchy.cut_tree(hierarchy.complete(line_scores), 4).ravel()

# [lab nci60-clusters] line_agreement
line_agreement = adjusted_rand_score(gene_clusters, line_score_clusters)

# [lab nci60-clusters] scattered_line_type
table = pd.crosstab(line_types, gene_clusters)
scattered_line_type = (table > 0).sum(axis=1).idxmax()

# [lab nci60-clusters] line_score_plot
plt.figure()
plt.scatter(line_scores[:, 0], line_scores[:, 1], c=pd.factorize(line_types)[0], cmap="tab20")
for point, name in zip(line_scores[:, :2], line_types, strict=True):
    plt.text(*point, name, fontsize=6)
plt.xlabel("PC1")
plt.ylabel("PC2")

# [lab nci60-clusters] gene_dendrogram
plt.figure(figsize=(10, 5))
merges = hierarchy.complete(scaled_genes)
hierarchy.dendrogram(merges, labels=line_types.tolist())
plt.axhline((merges[-4, 2] + merges[-3, 2]) / 2, color="black")

# [lab nci60-clusters] gene_findings
gene_findings = """Most leukemia lines stay together, and the breast lines scatter. Five components
keep less than half of the variance, so the distances change and the ARI is well below 1. We chose
the number four. I would ask whether the clusters survive resampling and show up in new lines."""
