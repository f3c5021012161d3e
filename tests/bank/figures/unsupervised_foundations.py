from scipy import stats

from tests.bank.quoted import figures


@figures("share-of-alarms-that-are-faults")
def share_of_alarms():
    caught_rate, false_rate = 80 / 100, 2 / 100
    caught, false = round(50 * caught_rate), round(10000 * false_rate)
    flagged = caught + false
    mistakes = [flagged // flagged, 1 - false_rate, caught_rate]
    return [caught, false, flagged, f"{caught / flagged:.3f}", *mistakes]


@figures("typical-distance-in-high-dimension")
def typical_distance():
    p, sd = 25, 4
    distance = stats.chi(p, scale=sd)
    assert distance.cdf(sd) < 1e-10
    return [round(distance.median()), sd**2, p * sd]


@figures("rare-rainfall-reading", given=["0.02"])
def rare_rainfall():
    return [round(50 * share) for share in (10 / 100, 1 - 0.02)]
