import numpy as np

from grader.datasets import dataset
from grader.figures import Choice, Figure, Frame, Panel, Slider, Words
from grader.reference.hierarchy import cut_tree, linkage
from grader.reference.kmeans import kmeans, plus_plus_starts, settle
from grader.reference.pca import pca, standardize
from grader.reference.validation import adjusted_rand, by_size, contingency, silhouette

SOCKS, COMPUTERS = Words("Socks", "襪子"), Words("Computers", "電腦")
PRICES = (2, 1000)
CANCERS = {
    "BREAST": Words("Breast", "乳癌"),
    "CNS": Words("Nervous system", "中樞神經"),
    "COLON": Words("Colon", "大腸癌"),
    "K562": "K562",
    "LEUKEMIA": Words("Leukemia", "白血病"),
    "MCF7": "MCF7",
    "MELANOMA": Words("Melanoma", "黑色素瘤"),
    "NSCLC": Words("Lung", "肺癌"),
    "OVARIAN": Words("Ovarian", "卵巢癌"),
    "PROSTATE": Words("Prostate", "攝護腺癌"),
    "RENAL": Words("Renal", "腎癌"),
    "UNKNOWN": Words("Unknown", "不明"),
}


def shoppers():
    names = np.array(list("ABCDEFGH"))

    def draw(most, scaling):
        X = np.column_stack([[2, 5, 8, 11, 4, 9, 12, most], [0, 0, 0, 0, 1, 1, 1, 1]])
        scaled, x, y = [
            (X, (0, 64), (-21, 22)),
            (standardize(X), (-2.8, 3.2), (-2, 2)),
            (X * PRICES, (-100, 1700), (-100, 1100)),
        ][scaling]
        labels, _, wss = kmeans(scaled, 2, seed=0)
        labels = by_size(labels)
        axes = {"x_label": SOCKS, "y_label": COMPUTERS}
        bought = Panel(
            x=(0, 64), y=(-0.5, 1.5), title=Words("Bought", "購買數量"), y_ticks=[0, 1], **axes
        )
        bought.points(X, labels, size=5)
        bought.texts(X, list(names), nudge=(0, 15))
        seen = Panel(x, y, title=Words("As K-means sees it", "K-means 看到的"), equal=True, **axes)
        seen.points(scaled, labels, size=5)
        clusters = " | ".join(sorted("".join(names[labels == j]) for j in (0, 1)))
        return Frame([bought, seen], {Words("Clusters", "分群"): clusters, "WSS": f"{wss:.2f}"})

    scalings = [Words("Counts", "數量"), Words("Standardized", "標準化"), Words("Dollars", "金額")]
    return Figure(
        title=Words("Eight invented shoppers, in two clusters", "把八位假想的顧客分成兩群"),
        description=Words(
            "A to D bought no computer, and E to H bought one. The second plot has one scale on "
            "both axes. In counts the clusters follow socks, and H is alone if H bought 60 pairs. "
            "Standardized or in dollars, they follow computers.",
            "A 到 D 沒買電腦，E 到 H 各買一台。第二張圖的兩軸比例相同。以數量計，分群由襪子決定，"
            "H 買 60 雙時會自成一群；標準化或以金額計，分群則由電腦決定。",
        ),
        controls=[
            Choice(Words("H's pairs of socks", "H 買幾雙襪子"), [15, 60], start=1),
            Choice(Words("Scaling", "尺度"), dict(enumerate(scalings))),
        ],
        draw=draw,
    )


def silhouettes():
    rng = np.random.default_rng(0)
    middles = np.repeat([(2.5, 2), (5.5, 6), (9.5, 3)], 20, axis=0)
    clouds = [
        middles + 0.7 * rng.normal(size=(60, 2)),
        rng.uniform((0.5, 0.5), (11.5, 7.5), (60, 2)),
    ]

    def draw(case, k):
        X = clouds[case]
        labels = by_size(kmeans(X, k, seed=0)[0])
        scores = silhouette(X, labels)
        order = np.lexsort((-scores, labels))
        tops = np.column_stack([np.arange(len(X)) + 2 * labels[order], scores[order]])
        cloud = Panel(x=(0, 12), y=(0, 8), equal=True)
        cloud.points(X, labels)
        plot = Panel(
            x=(-2, 72),
            y=(-0.2, 1),
            x_label=Words("Points, by cluster", "各點，依群排列"),
            y_label=Words("Silhouette", "輪廓係數"),
            x_ticks=[],
        )
        plot.segments(tops * [1, 0], tops, labels[order])
        plot.points(tops, labels[order], size=3)
        plot.line([(-2, scores.mean()), (72, scores.mean())], stroke="dashed")
        mean = Words("Mean silhouette", "平均輪廓係數")
        return Frame([cloud, plot], {mean: f"{scores.mean():.2f}"})

    cases = [Words("Three groups", "三團"), Words("Uniform noise", "均勻雜訊")]
    return Figure(
        title=Words("K-means on invented groups, and on noise", "對虛構的三團點與雜訊做 K-means"),
        description=Words(
            "Each point's silhouette is a stem, and the dashed line is their mean. For three "
            "groups it peaks when K is 3. For uniform noise it is lower, but always well above 0.",
            "每條直線是一個點的輪廓係數，虛線是平均數。三團的資料在 K 為 3 時平均數最高；均勻雜訊的"
            "平均數較低，但不論 K 是多少都明顯大於 0。",
        ),
        controls=[
            Choice(Words("Data", "資料"), dict(enumerate(cases))),
            Slider("K", range(2, 7), start=1),
        ],
        draw=draw,
    )


def crosstab(cancers, labels):
    counts = contingency(cancers, labels)
    columns = {6.5 + 1.5 * j: str(j + 1) for j in range(counts.shape[1])}
    cluster = Words("Cluster", "群")
    panel = Panel(x=(0, 12), y=(-11.7, 0.5), x_label=cluster, x_ticks=columns, y_ticks=[])
    rows = -np.arange(len(counts))
    panel.texts([(0.3, y) for y in rows], list(CANCERS.values()), anchor="start")
    for j, (x, column) in enumerate(zip(columns, counts.T, strict=True)):
        panel.texts([(x, y) for y in rows], [str(n or "·") for n in column], j)
    panel.points([(x, -11.7) for x in columns], range(len(columns)))
    return panel


def nci60():
    X, lines, _ = dataset(__file__, "nci60.csv.gz")
    cancers = np.array([next(c for c in CANCERS if line.startswith(c)) for line in lines])
    # All 63 scores keep every distance, in far fewer columns.
    scores = pca(standardize(X), len(X) - 1)[1]
    runs, sums = settle(scores, plus_plus_starts(scores, 4, 500, np.random.default_rng(0)))
    fits = {
        Words("Complete", "完全連結"): cut_tree(linkage(scores, "complete"), 4),
        Words("Average", "平均連結"): cut_tree(linkage(scores, "average"), 4),
        Words("Single", "單一連結"): cut_tree(linkage(scores, "single"), 4),
        "K-means": runs[sums.argmin()],
        Words("Complete, on 5 PCs", "完全連結，5 個主成分"): cut_tree(
            linkage(scores[:, :5], "complete"), 4
        ),
    }
    partitions = [by_size(labels) for labels in fits.values()]
    limits = np.column_stack([scores[:, :2].min(axis=0) - 8, scores[:, :2].max(axis=0) + 8])

    def draw(method):
        labels = partitions[method]
        cloud = Panel(*limits, x_label="PC1", y_label="PC2", equal=True)
        cloud.points(scores[:, :2], labels)
        agreement = adjusted_rand(labels, partitions[0])
        values = {
            Words("Cluster sizes", "各群大小"): ", ".join(map(str, np.bincount(labels))),
            Words("ARI with complete linkage", "與完全連結的 ARI"): f"{agreement:.2f}",
        }
        return Frame([cloud, crosstab(cancers, labels)], values)

    return Figure(
        title=Words(
            "NCI60 in four clusters (data: Ross et al., 2000)",
            "把 NCI60 分成四群（資料：Ross 等人，2000）",
        ),
        description=Words(
            "The 64 cell lines are drawn on two principal components, beside a table of cancer "
            "type against cluster. Complete linkage, average linkage and K-means keep the leukemia "
            "lines together. Single linkage, and complete linkage on five components, split them.",
            "64 個細胞株畫在前兩個主成分上，旁邊是癌症類型對分群的交叉表。完全連結、平均連結與 "
            "K-means 都把白血病細胞株放在同一群；單一連結與只用五個主成分的完全連結則把它們拆開。",
        ),
        controls=[Choice(Words("Method", "方法"), dict(enumerate(fits)))],
        draw=draw,
    )
