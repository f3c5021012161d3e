from itertools import islice

import numpy as np

from grader.datasets import dataset
from grader.figures import Choice, Figure, Frame, Panel, Slider, Words
from grader.reference.completion import (
    complete_roughly,
    masked_correlation,
    masked_rmse,
    mean_filled,
    random_mask,
    rounds,
)
from grader.reference.pca import standardize, truncate

ROUND = Words("Round", "輪次")
LOSS, ERROR = Words("Observed loss", "已觀測格子的損失"), Words("Masked RMSE", "遮住格子的 RMSE")


def arrests():
    return standardize(dataset(__file__, "usarrests.csv").X)


def history(X, rank, count):
    """The fills from round 0, which is the column means, and the losses from round 1."""
    fills, losses = zip(*islice(rounds(X, lambda M: truncate(M, rank)), count), strict=True)
    return [mean_filled(X), *fills], losses


def missing_weights():
    truth, hidden = dataset(__file__, "people.csv").X, [1, 7, 10]
    X = truth.copy()
    X[hidden, 1] = np.nan
    mean = np.nanmean(X, axis=0)
    fills, losses = history(X - mean, 1, 10)

    def draw(step):
        filled = fills[step] + mean
        axis = np.linalg.svd(fills[max(step - 1, 0)])[2][0]
        panel = Panel(
            x=(145, 190),
            y=(36, 81),
            x_label=Words("Height (cm)", "身高（公分）"),
            y_label=Words("Weight (kg)", "體重（公斤）"),
            equal=True,
        )
        panel.segments(truth[hidden], filled[hidden], stroke="faint")
        panel.points(np.delete(truth, hidden, axis=0), 0)
        panel.points(truth[hidden], 1, size=6, hollow=True)
        panel.points(filled[hidden], 1, size=6)
        if step:
            panel.line(mean + np.outer([-21, 21], axis / axis[0]), stroke="dashed")
        values = {
            Words("Fill at 183 cm", "183 公分者的補值"): f"{filled[10, 1]:.1f}",
            LOSS: f"{losses[step - 1]:.1f}" if step else "–",
        }
        caption = Words(
            "Circles are observed. Solid triangles are the fills, and hollow ones the truth.",
            "圓點是已觀測的人；實心三角形是補值，空心三角形是被遮住的真值。",
        )
        return Frame([panel], values, caption)

    return Figure(
        title=Words(
            "Twelve invented people, three weights missing", "十二個人的假想資料，缺三筆體重"
        ),
        description=Words(
            "Three filled weights start level, at the mean. Round by round they slide up or down "
            "to a dashed line fitted through the cloud, while the line itself turns a little. "
            "The other nine points never move.",
            "三個補上的體重一開始都等於平均數，之後一輪一輪往上或往下滑向穿過點雲的虛線，虛線本身"
            "也會稍微轉動。其餘九個點始終不動。",
        ),
        controls=[Slider(ROUND, range(11))],
        draw=draw,
    )


def round_by_round():
    Z = arrests()
    mask = random_mask(Z.shape, 20, np.random.default_rng(1))
    runs = {rank: history(np.where(mask, np.nan, Z), rank, 30) for rank in (1, 2, 3)}

    def draw(rank, step):
        fills, losses = runs[rank]
        errors = [masked_rmse(Z, filled, mask) for filled in fills]
        seen = Panel(x=(0, 30), y=(0, 80), x_label=ROUND, y_label=LOSS)
        unseen = Panel(x=(0, 30), y=(0, 1.8), x_label=ROUND, y_label=ERROR)
        unseen.line([(0, errors[0]), (30, errors[0])], stroke="dashed")
        means = Words("Column means", "欄平均數")
        unseen.texts((30, errors[0]), [means], anchor="end", nudge=(0, 11))
        curves = [*enumerate(losses, 1)][:step], [*enumerate(errors)][: step + 1]
        for group, (panel, curve) in enumerate(zip((seen, unseen), curves, strict=True)):
            panel.line(curve, group, stroke="bold")
            panel.points(curve[-1], group, size=5)
        return Frame(
            [seen, unseen], {LOSS: f"{losses[step - 1]:.2f}", ERROR: f"{errors[step]:.2f}"}
        )

    return Figure(
        title=Words("USArrests with 20 cells masked", "遮住 20 格的 USArrests"),
        description=Words(
            "The first plot is the loss on observed cells. It never rises, and is lower at higher "
            "ranks. The second is the error on masked cells. At rank 1 it settles below the "
            "dashed level of the column means. At ranks 2 and 3 it dips, then climbs far above it.",
            "第一張圖是已觀測格子的損失，它從不上升，而且秩越高就越低。第二張圖是遮住格子的誤差："
            "秩 1 時停在欄平均數的水準（虛線）之下；秩 2 與秩 3 則先降後升，最後遠高於虛線。",
        ),
        controls=[
            Choice(Words("Rank", "秩"), {rank: str(rank) for rank in runs}),
            Slider(ROUND, range(1, 31)),
        ],
        draw=draw,
    )


def many_masks():
    Z, rng, counts = arrests(), np.random.default_rng(0), (1, 2, 5, 10, 30, 100, 300, 1000, 5000)
    masks = [random_mask(Z.shape, 20, rng) for _ in range(counts[-1])]
    edges, oracle = np.linspace(-0.2, 1, 25), truncate(Z, 1)
    found = [masked_correlation(Z, complete_roughly(np.where(m, np.nan, Z), 1), m) for m in masks]
    benchmark = [masked_correlation(Z, oracle, m) for m in masks]
    label = Words("Masks", "遮罩數")

    def draw(count):
        heights, mean = np.histogram(found[:count], edges)[0], np.mean(found[:count])
        top, name = 1.3 * max(heights.max(), 4), Words("Mean", "平均數")
        across = Words("Correlation of fill and truth", "補值與真值的相關係數")
        panel = Panel(x=(-0.2, 1), y=(0, top), x_label=across, y_label=label)
        panel.bars(edges[:-1] + 0.025, heights, width=0.05)
        panel.line([(mean, 0), (mean, 0.9 * top)], 1, stroke="bold")
        panel.texts((mean, 0.9 * top), [name], 1, nudge=(0, 10))
        values = {
            name: f"{mean:.2f}",
            Words("SD", "標準差"): f"{np.std(found[:count], ddof=1):.2f}" if count > 1 else "–",
            Words("Complete-data PCA", "完整資料的 PCA"): f"{np.mean(benchmark[:count]):.2f}",
        }
        return Frame([panel], values)

    return Figure(
        title=Words("The same experiment, with new masks", "同一個實驗，換不同的遮罩"),
        description=Words(
            "A histogram of the correlation that rank 1 reaches on each mask. Most lie between "
            "0.4 and 0.85, with a tail to the left. A bold line marks their mean.",
            "直方圖畫出秩 1 補全在各個遮罩下的相關係數，大多介於 0.4 與 0.85 之間，左側拖著一條"
            "尾巴。粗線是平均數。",
        ),
        controls=[Slider(label, counts)],
        draw=draw,
    )
