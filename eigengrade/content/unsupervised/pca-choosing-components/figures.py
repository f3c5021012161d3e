from itertools import islice

import numpy as np

from grader.datasets import dataset
from grader.figures import Choice, Figure, Frame, Panel, Slider, Words
from grader.reference.completion import masked_rmse, rounds
from grader.reference.pca import (
    components_for_share,
    cumulative_shares,
    kaiser_count,
    pca,
    principal_variances,
    project,
    rebuild,
    standardize,
    truncate,
)

KEPT, COMPONENT = Words("Components kept", "保留的主成分個數"), Words("Component", "主成分")
CUMULATIVE = Words("Cumulative PVE", "累積 PVE")
PERCENT = {share / 100: str(share) for share in range(0, 101, 25)}


def invented():
    """Two tables of 200 rows and 30 columns: three factors with noise, and noise alone."""
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(200, 3)) @ rng.normal(size=(3, 30))
    return signal + 1.2 * rng.normal(size=(200, 30)), rng.normal(size=(200, 30))


def scree_panels(variances, kept, top, ticks):
    """The scree plot and the running total, both cut after `kept` components."""
    p = len(variances)
    numbers, shares = np.arange(1, p + 1), cumulative_shares(variances)
    across = {"x": (0.4, p + 0.6), "x_label": COMPONENT, "x_ticks": ticks}
    scree = Panel(y=(0, top), y_label=Words("Eigenvalue", "特徵值"), **across)
    running = Words("Cumulative PVE (%)", "累積 PVE（%）")
    total = Panel(y=(0, 1.05), y_label=running, y_ticks=PERCENT, **across)
    for panel, heights, high in ((scree, variances, top), (total, shares, 1.05)):
        marks = np.column_stack([numbers, heights])
        panel.line(marks, stroke="faint")
        panel.points(marks, hollow=True, size=3.5)
        panel.points(marks[:kept], 0, size=5)
        panel.line([(kept + 0.5, 0), (kept + 0.5, high)], 1, stroke="bold")
    return scree, total


def scree_cut():
    X = dataset(__file__, "usarrests.csv").X
    variances = principal_variances(np.corrcoef(X.T))
    shares = cumulative_shares(variances)

    def draw(kept):
        values = {
            Words("PVE of the last one kept", "最後保留者的 PVE"): variances[kept - 1] / 4,
            CUMULATIVE: shares[kept - 1],
            "RSS / TSS": 1 - shares[kept - 1],
        }
        panels = scree_panels(variances, kept, 3, range(1, 5))
        panels[0].handle((kept + 0.5, 2.75))
        return Frame(panels, {name: f"{value:z.1%}" for name, value in values.items()})

    return Figure(
        title=Words("Standardized USArrests: move the cut", "標準化的 USArrests：移動切點"),
        description=Words(
            "Four eigenvalues fall from 2.48 through 0.99 and 0.36 to 0.17. Beside them, the "
            "cumulative PVE climbs from 62% through 87% and 96% to 100%. Points left of a bold "
            "vertical line are kept, and are filled in.",
            "四個特徵值依序是 2.48、0.99、0.36、0.17，另一張圖的累積 PVE 依序是 62%、87%、96%、"
            "100%。粗直線左側的實心點是保留的主成分。",
        ),
        controls=[Slider(KEPT, range(1, 5))],
        draw=draw,
    )


def three_rules():
    matrices = [np.corrcoef(X.T) for X in invented()]
    captions = [
        Words("Three points stand clear of the rest.", "有三個點明顯高出其餘的點。"),
        Words("There is no elbow, and nothing to find.", "沒有手肘，也沒有任何結構可找。"),
    ]

    def draw(table, kept):
        variances = principal_variances(matrices[table])
        scree, total = scree_panels(variances, kept, (9, 2)[table], (1, 5, 10, 15, 20, 25, 30))
        scree.line([(0.4, 1), (30.6, 1)], stroke="dashed")
        scree.texts((30, 1), ["Kaiser"], anchor="end", nudge=(0, 11))
        total.line([(0.4, 0.9), (30.6, 0.9)], stroke="dashed")
        total.texts((5, 0.9), ["90%"], anchor="start", nudge=(0, 11))
        values = {
            CUMULATIVE: f"{cumulative_shares(variances)[kept - 1]:.0%}",
            Words("Kaiser keeps", "Kaiser 準則保留"): str(kaiser_count(matrices[table])),
            Words("90% needs", "達到 90% 需要"): str(components_for_share(variances, 0.9)),
        }
        return Frame([scree, total], values, captions[table])

    tables = [Words("Three factors", "三個因子"), Words("Pure noise", "純雜訊")]
    return Figure(
        title=Words("Two invented tables of 30 columns", "兩張各有 30 欄的模擬資料表"),
        description=Words(
            "A scree plot has a dashed line at 1, and a plot of cumulative PVE has one at 90%. "
            "With three factors, three eigenvalues stand above a low slope. With pure noise, "
            "there is only a slope, and nearly half of it lies above 1.",
            "陡坡圖在 1 的高度有一條虛線，累積 PVE 圖的虛線則在 90%。有三個因子時，三個特徵值"
            "高出一段低平的緩坡；純雜訊只有緩坡，而且將近一半高於 1。",
        ),
        controls=[
            Choice(Words("Table", "資料表"), dict(enumerate(tables))),
            Slider(KEPT, range(1, 31)),
        ],
        draw=draw,
    )


def row_error(Z, rank):
    train, test = np.split(Z, [150])
    axes, mean = pca(train, rank)[0], train.mean(axis=0)
    return np.sqrt(np.square(test - rebuild(project(test, axes, mean), axes, mean)).mean())


def cell_error(Z, rank):
    mask = np.random.default_rng(1).random(Z.shape) < 0.1
    X = np.where(mask, np.nan, Z)
    mean, scale = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
    *_, (filled, _) = islice(rounds((X - mean) / scale, lambda M: truncate(M, rank)), 30)
    return masked_rmse(Z, filled * scale + mean, mask)


def rows_or_cells():
    Z, ranks = standardize(invented()[0]), range(1, 9)
    names = [Words("Held-out rows", "驗證列"), Words("Masked cells", "遮住的格子")]
    curves = [[(rank, error(Z, rank)) for rank in ranks] for error in (row_error, cell_error)]

    def draw(kept):
        panel = Panel(x=(0.5, 8.5), y=(0, 1.5), x_label=KEPT, y_label="RMSE", x_ticks=ranks)
        for group, (curve, stroke) in enumerate(zip(curves, ("dashed", "solid"), strict=True)):
            panel.line(curve[:kept], group, stroke=stroke)
            panel.points(curve[:kept], group)
            at = (np.clip(kept, 1.8, 7.3), curve[kept - 1][1])
            panel.texts(at, [names[group]], group, nudge=(0, 22 if group else -26))
        errors = (f"{curve[kept - 1][1]:.2f}" for curve in curves)
        return Frame([panel], dict(zip(names, errors, strict=True)))

    return Figure(
        title=Words("Two tests on the three-factor table", "用兩種方式檢驗三因子資料表"),
        description=Words(
            "The dashed curve is the error in rebuilding 50 held-out rows, and keeps falling. The "
            "solid curve is the error on a masked tenth of the cells after 30 rounds of matrix "
            "completion. It is lowest at three components, and then climbs.",
            "虛線是 50 個驗證列的重建誤差，一路下降。實線是遮住約十分之一的格子、做 30 輪矩陣補全"
            "後的誤差，在三個主成分時最低，之後回升。",
        ),
        controls=[Slider(KEPT, ranks)],
        draw=draw,
    )
