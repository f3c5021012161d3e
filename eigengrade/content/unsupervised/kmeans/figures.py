import numpy as np

from grader.figures import Choice, Cycle, Figure, Frame, Panel, Slider, Words
from grader.reference.kmeans import (
    half_steps,
    kmeans,
    means,
    own_squares,
    plus_plus_starts,
    random_starts,
    settle,
)

STEP = Words("Step", "步驟")


def blobs(middles, sizes, spreads):
    groups = np.repeat(range(len(middles)), sizes)
    noise = np.random.default_rng(2).normal(size=(len(groups), 2))
    return np.array(middles)[groups] + noise * np.array(spreads)[groups], groups


def four_groups():
    return blobs([(2, 2), (2.6, 5.6), (6.5, 5.8), (9.5, 2.5)], 12, [[0.6]] * 4)[0]


def plane(title=""):
    return Panel(x=(0, 12), y=(0, 8), title=title, equal=True)


def clustered(X, labels, centers, title=""):
    panel = plane(title)
    panel.segments(X, centers[labels], labels, stroke="faint")
    panel.points(X, labels)
    panel.points(centers, range(len(centers)), size=9, hollow=True)
    return panel


def lloyd_steps():
    X = four_groups()
    starts = random_starts(X, 4, 7, np.random.default_rng(1))
    runs = [list(half_steps(X, start)) for start in starts]
    sums = [[own_squares(X, *state).sum() for state in run] for run in runs]
    last, lowest = max(map(len, runs)) + 1, min(map(min, sums))

    def caption(start, step):
        if not step:
            return Words("Four random points become the centers.", "隨機選四個點當作群心。")
        if step > len(runs[start]):
            if np.isclose(sums[start][-1], lowest):
                return Words(
                    "No label changes, so it stops. No start here ends lower.",
                    "沒有標籤改變，演算法停止。這裡沒有別的起點比它更低。",
                )
            return Words(
                f"No label changes, so it stops. But another start reaches {lowest:.1f}.",
                f"沒有標籤改變，演算法停止。可是換個起點能降到 {lowest:.1f}。",
            )
        if step % 2:
            return Words(
                "Assign: each point joins its nearest center.", "指派：每個點加入最近的群心。"
            )
        return Words("Update: each center moves to its mean.", "更新：每個群心移到該群的平均數。")

    def draw(start, step):
        top = 100 * np.ceil(max(map(max, sums)) / 100)
        plot = Panel(x=(0, last), y=(0, top), x_label=STEP, y_label="WSS", x_ticks=range(last + 1))
        if not step:
            cloud = plane()
            cloud.points(X, hollow=True, size=3)
            cloud.points(starts[start], range(4), size=9, hollow=True)
            return Frame([cloud, plot], {"WSS": "–"}, caption(start, step))
        places = np.minimum(range(step), len(runs[start]) - 1)
        curve = np.column_stack([range(1, step + 1), np.take(sums[start], places)])
        plot.line(curve)
        plot.points(curve)
        cloud = clustered(X, *runs[start][places[-1]])
        return Frame([cloud, plot], {"WSS": f"{curve[-1, 1]:.1f}"}, caption(start, step))

    return Figure(
        title=Words(
            "Lloyd's algorithm on 48 invented points", "在 48 個虛構的點上執行 Lloyd 演算法"
        ),
        description=Words(
            "The points lie in four groups. Large hollow marks are the centers, each joined to its "
            "points. The second plot shows WSS falling step by step. Some starts find the four "
            "groups. Others end with two centers in one group, and a much higher WSS.",
            "各點分成四團。大的空心記號是群心，以線連到所屬的點。第二張圖顯示 WSS 逐步下降。"
            "有些起點找到這四團；有些起點最後讓兩個群心擠在同一團，WSS 高出許多。",
        ),
        controls=[
            Cycle(Words("New start", "重新初始化"), range(len(starts))),
            Slider(STEP, range(last + 1)),
        ],
        draw=draw,
    )


def best_of_many(X, k):
    runs, sums = settle(X, plus_plus_starts(X, k, 1000, np.random.default_rng(0)))
    labels = runs[sums.argmin()]
    return labels, means(X, labels, k), sums.min()


def elbow():
    X = four_groups()
    fits = {k: best_of_many(X, k) for k in range(1, 9)}
    curve = [(k, wss) for k, (*_, wss) in fits.items()]

    def draw(k):
        labels, centers, wss = fits[k]
        plot = Panel(x=(0.5, 8.5), y=(0, 650), x_label="K", y_label="WSS", x_ticks=list(fits))
        plot.line(curve)
        plot.points(curve, size=3)
        plot.handle((k, wss))
        return Frame([clustered(X, labels, centers), plot], {"WSS": f"{wss:.1f}"})

    return Figure(
        title=Words("The best of 1000 starts, for each K", "每個 K 各取 1000 個起點中最好的結果"),
        description=Words(
            "The same invented points are split into 1 to 8 clusters. WSS falls steeply until K "
            "is 4, and slowly after that, when whole groups start to be cut up.",
            "同一批虛構的點分成 1 到 8 群。WSS 在 K 到達 4 之前急速下降，之後只是把完整的一團"
            "切開，下降得很慢。",
        ),
        controls=[Slider("K", list(fits))],
        draw=draw,
    )


def shapes():
    cases = {
        Words("Round", "圓形"): blobs([(3.5, 4), (8.5, 4)], 40, [[0.8], [0.8]]),
        Words("Long", "細長"): blobs([(6, 3), (6, 5)], 40, [(2.2, 0.2)] * 2),
        Words("Uneven", "大小懸殊"): blobs([(4.5, 4), (9.3, 4)], [75, 5], [[1.4], [0.25]]),
    }

    def draw(case):
        X, groups = [*cases.values()][case]
        labels, centers, wss = kmeans(X, 2, seed=0)
        if (labels != groups).mean() > 0.5:
            labels, centers = 1 - labels, centers[::-1]
        made = plane(Words("How the points were made", "產生資料時的分組"))
        made.points(X, groups)
        values = {
            Words("WSS of the true groups", "真實分組的 WSS"): own_squares(
                X, groups, means(X, groups, 2)
            ).sum(),
            Words("WSS of K-means", "K-means 的 WSS"): wss,
        }
        shown = {name: f"{value:.1f}" for name, value in values.items()}
        return Frame([made, clustered(X, labels, centers, "K-means")], shown)

    return Figure(
        title=Words("Two invented groups, in three shapes", "兩組虛構的點，三種形狀"),
        description=Words(
            "K-means recovers two round groups. It cuts across two long parallel bands, and it "
            "hands part of a large group to a small neighbor.",
            "兩團圓形的點，K-means 分得出來；兩條平行的長帶會被它攔腰切斷；一大一小的兩團，"
            "大團的一部分會被分給小團。",
        ),
        controls=[Choice(Words("Groups", "形狀"), dict(enumerate(cases)))],
        draw=draw,
    )
