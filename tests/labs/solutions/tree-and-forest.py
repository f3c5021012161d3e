import matplotlib.pyplot as plt
import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeRegressor, plot_tree

# [lab tree-and-forest] tree_root_gains
X, y, X_test = tree_features.to_numpy(), tree_target.to_numpy(), tree_test_features.to_numpy()


def rss(values):
    return ((values - values.mean()) ** 2).sum()


tree_root_gains = [
    rss(y) - min(rss(y[x < s]) + rss(y[x >= s]) for s in np.unique(x)[1:]) for x in X.T
]

# [lab tree-and-forest] tree_root_feature
tree_root_feature = tree_features.columns[np.argmax(tree_root_gains)]

# [lab tree-and-forest] tree_predictions
tree = DecisionTreeRegressor(min_samples_leaf=10, random_state=42)
tree_predictions = tree.fit(X, y).predict(X_test)

# [lab tree-and-forest] tree_cv_errors
grid = {"ccp_alpha": [0, 30, 60, 120, 240, 480]}
search = GridSearchCV(tree, grid, cv=5, scoring="neg_mean_squared_error").fit(X, y)
tree_cv_errors = -search.cv_results_["mean_test_score"]

# [lab tree-and-forest] tree_alpha
tree_alpha = search.best_params_["ccp_alpha"]

# [lab tree-and-forest] forest_predictions
forest = RandomForestRegressor(n_estimators=300, max_features="sqrt", random_state=42)
forest_predictions = forest.fit(X, y).predict(X_test)

# [lab tree-and-forest] tree_test_errors
tree_test_errors = [
    mean_squared_error(tree_test_target, model.predict(X_test)) for model in (tree, search, forest)
]

# [lab tree-and-forest] pruned_tree_plot
plt.figure(figsize=(12, 6))
plot_tree(search.best_estimator_, feature_names=list(tree_features.columns), filled=True)

# [lab tree-and-forest] tree_or_forest
tree_or_forest = """The forest has the lowest error. Pruning trades some bias for less variance,
and averaging lowers variance while the trees stay deep. Training error always picks the largest
tree, and tuning on the test patients flatters the result. The pruned tree is easy to explain."""
