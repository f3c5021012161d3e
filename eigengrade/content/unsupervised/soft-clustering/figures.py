import numpy as np

from grader.figures import Choice, Figure, Frame, Panel, Slider, Words
from grader.reference.mixtures import e_step, m_step

STARTS = {"A": [(-4, 0), (0, -2), (1, 2)], "B": [(-2, 0), (4, 2), (5, -2)]}
ROUNDS = 60
LIKELIHOOD = Words("Log-likelihood", "對數概似")


def three_clouds():
    shapes = np.array([[(0.9, 0.4), (0, 0.4)], [(0.9, -0.3), (0, 0.45)], [(0.6, 0), (0.2, 1.1)]])
    clouds = np.random.default_rng(1).normal(size=(3, 30, 2)) @ shapes
    return np.vstack(clouds + np.array([(-2, 1.4), (-2, -1.2), (4, 0)])[:, None])


def em_steps():
    X, turn = three_clouds(), np.linspace(0, 2 * np.pi, 37)
    circle = np.c_[np.cos(turn), np.sin(turn)]

    def run(means):
        fit = np.full(3, 1 / 3), np.array(means, float), np.tile(np.eye(2), (3, 1, 1))
        for _ in range(ROUNDS + 1):
            shares, likelihood = e_step(X, *fit)
            yield fit, shares, likelihood
            fit = m_step(X, shares)

    runs = {name: list(run(means)) for name, means in STARTS.items()}
    # A step is the number of E-steps and of M-steps done.
    steps = {(0, 0): Words("Guess", "初始猜測")}
    for n in range(1, 4):
        steps |= {(n, n - 1): f"E {n}", (n, n): f"M {n}"}
    steps |= {(n, n): Words(f"Round {n}", f"第 {n} 輪") for n in (5, 10, 20, 40, ROUNDS)}
    captions = {
        "start": Words(
            "Three equally weighted guesses, each outlined at two standard deviations.",
            "先猜三個權重相等的成分，輪廓畫在距平均數兩個標準差處。",
        ),
        "E": Words("E-step: the points are shared out anew.", "E 步：重新分配各點的責任值。"),
        "M": Words(
            "M-step: each ellipse is refitted to its share.", "M 步：依責任值重新配適各橢圓。"
        ),
        "both": Words("Several more rounds of both steps.", "兩個步驟又輪流做了好幾輪。"),
    }

    def draw(start, step):
        e, m = step
        (weights, means, covariances), _, likelihood = runs[start][m]
        key = Words("Hollow: no responsibility reaches 0.9", "空心：沒有任何責任值達到 0.9")
        cloud = Panel(x=(-6.5, 7.5), y=(-4.5, 4.5), title=key, equal=True)
        for k in range(3):
            cloud.line(means[k] + 2 * circle @ np.linalg.cholesky(covariances[k]).T, k)
        shares = runs[start][e - 1][1] if e else np.zeros((len(X), 3))
        sure = shares.max(axis=1) >= 0.9
        for chosen, hollow in ((sure, False), (~sure, True)):
            groups = shares[chosen].argmax(axis=1) if e else None
            cloud.points(X[chosen], groups, size=3, hollow=hollow)
        cloud.points(means, range(3), size=7)
        so_far = [(n, state[2]) for n, state in enumerate(runs[start][: m + 1])]
        plot = Panel(
            x=(0, ROUNDS), y=(-580, -230), x_label=Words("Round", "輪數"), title=LIKELIHOOD
        )
        plot.line(so_far)
        plot.points(so_far[-1], size=5)
        values = {
            LIKELIHOOD: f"{likelihood:.1f}".replace("-", "−"),
            Words("Weights", "權重"): ", ".join(f"{weight:.2f}" for weight in weights),
        }
        kind = "start" if not e else "E" if e > m else "M" if m <= 3 else "both"
        return Frame([cloud, plot], values, captions[kind])

    return Figure(
        title=Words("EM on invented points", "對虛構資料做 EM"),
        description=Words(
            "Two clouds lie on the left and one on the right. A point has the shape of its most "
            "responsible component. From start A, three ellipses settle on the three clouds. From "
            "start B, one covers both left clouds and two share the right one. The second plot is "
            "the log-likelihood, which rises and levels off in both, but lower from B.",
            "左邊有兩團點，右邊有一團，各點的形狀代表責任值最大的成分。從起點 A 出發，三個橢圓各自"
            "落在一團上；從起點 B 出發，一個橢圓蓋住左邊兩團，另外兩個瓜分右邊那團。第二張圖是"
            "對數概似，兩者都先上升再持平，但 B 停得比較低。",
        ),
        controls=[
            Choice(Words("Start", "起點"), {n: n for n in STARTS}),
            Slider(Words("Step", "步驟"), steps),
        ],
        draw=draw,
    )
