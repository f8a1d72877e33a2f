"""The compiled Kalman recursions. The filter is the last axis of every array, so all advance at once.

A covariance does not depend on the values, so series with the same gaps and inputs share one. Only its
upper triangle is kept.
"""

import math
from typing import Any

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.kalman.filters import AR, CORE, DRIFT, LEVEL, SLOPE, Filters
from elmbench.numerics.jit import compiled

ANSWERS = ("mean", "spread", "level", "trend", "effects", "sharper", "blunter", "restlessness", "seasonality")
"""What `run_filters` gives for each forecast. `features.py` says what they mean."""
TEMPERATURE = 3.0
"""Evidence is divided by this, since no filter is the truth and an average of several forecasts better."""
HANDICAP, FALL = 9.0, 3.0
"""A filter on the logarithm starts so much log evidence behind, and loses more each time that the series
falls. Only smooth growth is likely to go on compounding."""
CLIP = 4.0
"""An innovation moves the state by at most this many times the mean innovation."""
_MOST_CLIPPED = 2  # leaps in a row and in one direction. With more, the level has changed.
_LESS_KNOWN = 1.25
_TO_DEVIATION = 1.25  # a Gaussian's standard deviation over its mean absolute value
_TINY = 1e-9
_NO_WEIGHT = -30.0  # a log weight below this counts as 0

_fast = compiled("contract", "reassoc", "nsz")


@_fast
def _copy(source: Vector, target: Vector) -> None:
    """Numba takes seconds longer to compile an assignment to a slice."""
    for at in range(len(target)):
        target[at] = source[at]


@_fast
def _observe(
    covariance: Any, filters: Filters, places: Indices, loads: Vector, gain: Matrix, root: Vector
) -> None:
    """Condition the covariance on one value. Fill in the gain, and the root of the innovation's variance."""
    size, count = gain.shape
    gain[:] = 0.0
    for term in range(len(places)):
        place, load = places[term], loads[term]
        if load:
            for i in range(size):
                column = covariance[min(i, place), max(i, place)]
                for g in range(count):
                    gain[i, g] += load * column[g]
    _copy(filters.observation, root)
    for term in range(len(places)):
        for g in range(count):
            root[g] += loads[term] * gain[places[term], g]
    share = np.empty(count)
    for i in range(size):
        for g in range(count):
            share[g] = gain[i, g] / root[g]
        for j in range(i, size):
            entry, other = covariance[i, j], gain[j]
            for g in range(count):
                entry[g] -= share[g] * other[g]
        _copy(share, gain[i])
    for g in range(count):
        root[g] = math.sqrt(root[g])


@_fast
def _move(core: Any, filters: Filters) -> None:
    """Multiply by the transition matrix, in place. `core` has a row for each of the core's states."""
    for g in range(core.shape[1]):
        lasting = filters.feeds_level[g] * core[SLOPE, g]
        core[LEVEL, g] += core[DRIFT, g] + lasting
        core[AR, g] = filters.memory[g] * core[AR, g] + core[SLOPE, g] - lasting
        core[SLOPE, g] *= filters.damping[g]


@_fast
def _advance(covariance: Any, filters: Filters) -> None:
    """Take the covariance one step on."""
    for i in range(CORE):
        for j in range(i):
            covariance[i, j] = covariance[j, i]
    for j in range(len(covariance)):
        _move(covariance[:, j], filters)
    for i in range(CORE):
        _move(covariance[i], filters)
    for i in range(len(filters.noise)):
        for j in range(i, len(filters.noise)):
            entry, noise = covariance[i, j], filters.noise[i, j]
            for g in range(len(entry)):
                entry[g] += noise[g]


@_fast
def _variance(
    covariance: Any, reach: Matrix, added: Vector, places: Indices, loads: Vector, out: Vector
) -> None:
    """Fill in the variance of each filter's forecast. `places` and `loads` are those of the effects alone."""
    count = len(out)
    _copy(added, out)
    for i in range(CORE):
        for j in range(i, CORE):
            for g in range(count):
                out[g] += (1 if i == j else 2) * reach[i, g] * reach[j, g] * covariance[i, j, g]
    for term in range(len(places)):
        place, load = places[term], loads[term]
        if not load:
            continue
        for i in range(CORE):
            for g in range(count):
                out[g] += 2 * load * reach[i, g] * covariance[i, place, g]
        for other in range(len(places)):
            both = load * loads[other]
            if both:
                entry = covariance[min(place, places[other]), max(place, places[other])]
                for g in range(count):
                    out[g] += both * entry[g]


@_fast
def _expected(state: Matrix, places: Indices, loads: Vector, out: Vector) -> None:
    out[:] = 0.0
    for term in range(len(places)):
        load, own = loads[term], state[places[term]]
        if load:
            for g in range(len(out)):
                out[g] += load * own[g]


@_fast
def _from_logarithm(value: float, level: float, centre: float) -> tuple[float, float]:
    """Return a logarithmic filter's forecast in the others' units, and the slope of that map.

    Far above the filter's `level` the map goes on as a straight line, so that no forecast explodes.
    """
    bent = min(value, level + centre)
    slope = math.exp(min(bent / centre, 30.0))
    return centre * math.expm1(min(bent / centre, 30.0)) + slope * (value - bent), slope


@_fast
def _normalise(logs: Vector, weights: Vector) -> None:
    """Fill in the weights that have these logarithms, up to a factor, and sum to one."""
    top, total = logs[0], 0.0
    for at in range(len(logs)):
        top = max(top, logs[at])
    for at in range(len(logs)):
        weights[at] = math.exp(logs[at] - top) if logs[at] - top > _NO_WEIGHT else 0.0
        total += weights[at]
    for at in range(len(logs)):
        weights[at] /= total


@_fast
def _clip(innovations: Vector, sizes: Vector, root: Vector, least_root: Vector) -> None:
    """Clip each filter's innovation, unless it knows less than usual of this step, as of a rare holiday."""
    for g in range(len(root)):
        if root[g] < _LESS_KNOWN * least_root[g]:
            limit = CLIP * sizes[g] * root[g]
            innovations[g] = min(max(innovations[g], -limit), limit)


@_fast
def _follow_sizes(
    sizes: Matrix, fits: Vector, windows: Vector, seen: int, new: Vector, weights: Vector
) -> None:
    """Add the `new` sizes to each window's mean, and their Laplace log likelihood to that window's fit."""
    for window in range(len(windows)):
        usual, rate = sizes[window], 1 / min(seen, windows[window])
        if seen > CORE:
            predicted = _dot(weights, usual) + _TINY
            fits[window] -= math.log(predicted) + min(_dot(weights, new) / predicted, 10.0)
        for g in range(len(new)):
            usual[g] += rate * (new[g] - usual[g])


@_fast
def _recent_factor(sizes: Matrix, fits: Vector, weights: Vector) -> float:
    """Return the recent innovations' size over that of all. A window counts by how well it has done."""
    shares, recent = np.empty(len(fits)), 0.0
    _normalise(fits, shares)
    for window in range(len(fits)):
        recent += shares[window] * _dot(weights, sizes[window])
    return (recent + _TINY) / (_dot(weights, sizes[0]) + _TINY)


@_fast
def _dot(one: Vector, other: Vector) -> float:
    total = 0.0
    for at in range(len(one)):
        total += one[at] * other[at]
    return total


@_fast
def _answer(
    state: Matrix,
    weights: Vector,
    sizes: Vector,
    centre: float,
    filters: Filters,
    reach: Matrix,
    variance: Vector,
    effects: Vector,
    recent: float,
    out: Vector,
) -> None:
    """Combine the filters' forecasts of one value. `out` gets the `ANSWERS`."""
    count = len(weights)
    first_log = count - filters.on_logarithm if centre else count
    mean = square = within = level = flat = sharp = sharp_total = blunt = blunt_total = seasonal = 0.0
    offset = state[LEVEL, 0]  # squares are taken about this, for accuracy
    for g in range(count):
        weight = weights[g]
        if not weight:
            continue
        now, plain, slope = state[LEVEL, g] + state[AR, g], 0.0, 1.0
        for i in range(CORE):
            plain += reach[i, g] * state[i, g]
        forecast = plain + effects[g]
        if g >= first_log:
            forecast, slope = _from_logarithm(forecast, now, centre)
            plain, now = _from_logarithm(plain, now, centre)[0], _from_logarithm(now, now, centre)[0]
        mean += weight * forecast
        square += weight * (forecast - offset) ** 2
        within += weight * (slope * sizes[g]) ** 2 * variance[g]
        level += weight * now
        flat += weight * plain
        seasonal += weight * (effects[g] != 0)
        cubed, root = weight**3, math.sqrt(math.sqrt(weight))
        sharp, sharp_total = sharp + cubed * forecast, sharp_total + cubed
        blunt, blunt_total = blunt + root * forecast, blunt_total + root
    between = max(square - (mean - offset) ** 2, 0.0)
    out[0], out[1] = mean, math.sqrt((_TO_DEVIATION * recent) ** 2 * within + between) + _TINY
    out[2], out[3], out[4] = level, flat - level, mean - flat
    out[5], out[6] = sharp / sharp_total - mean, blunt / blunt_total - mean
    out[7], out[8] = _dot(weights, filters.noise[LEVEL, LEVEL]), seasonal


@_fast
def run_filters(
    values: Matrix,
    lengths: Indices,
    centres: Vector,
    filters: Filters,
    design: tuple[Any, Matrix],
    ahead: tuple[Any, Matrix],
    windows: Vector,
    clip_after: int,
    for_means: bool,
    wanted: Any,
) -> tuple[Matrix, Matrix]:
    """Run all the filters over series that share their gaps, and forecast on the way.

    Args:
        values: A row for each series, the longest first. Each gap, a NaN, is replaced by its forecast.
        lengths: How many steps each series has.
        centres: How far each series' 0 lies below the 0 of `values`. With 0, no filter takes logarithms.
        filters: The filters.
        design: For each step, the states that add up to its value, and their loads. The first two are the
            level and the AR(1) term.
        ahead: What `looking_ahead` returns.
        windows: The numbers of steps over which the innovations' size is averaged. The first is infinite.
        clip_after: Innovations are clipped once there have been this many.
        for_means: Whether the evidence goes by squared innovations. Otherwise it goes by absolute ones.
        wanted: A row of series, origin and horizon for each forecast, sorted by origin and then horizon.

    Returns:
        The `ANSWERS` for each forecast, and the committee's one-step error at each step of each series.
    """
    (places, loads), (reach, added) = design, ahead
    series, size, count = len(values), len(filters.prior), len(filters.damping)
    covariance, states = filters.prior.copy(), np.zeros((series, size, count))
    sizes, fits = np.zeros((series, len(windows), count)), np.zeros((series, len(windows)))
    weights, handicaps = np.full((series, count), 1 / count), np.full(series, HANDICAP)
    gain, root, log_roots = np.empty((size, count)), np.empty(count), np.zeros(count)
    expected, scaled, variance, logs = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    answers, errors = np.empty((len(wanted), len(ANSWERS))), np.zeros(values.shape)
    squares, leaps, least_root = np.zeros((series, count)), np.zeros(series), np.full(count, np.inf)
    seen, row = 0, 0
    for step in range(lengths[0]):
        is_known = not math.isnan(values[0, step])
        if is_known:
            _observe(covariance, filters, places[step], loads[step], gain, root)
            for g in range(count if seen else 0):
                log_roots[g] += math.log(root[g])
                least_root[g] = min(least_root[g], root[g])
        for own in range(series):
            if step >= lengths[own]:
                break
            state, weight, centre, value = states[own], weights[own], centres[own], values[own, step]
            first_log = count - filters.on_logarithm if centre else count
            _expected(state, places[step], loads[step], expected)
            forecast = _dot(weight[:first_log], expected[:first_log])
            for g in range(first_log, count):
                forecast += weight[g] * _from_logarithm(expected[g], expected[g], centre)[0]
            if not is_known:
                values[own, step] = forecast
                continue
            logarithm = centre * math.log1p(value / centre) if centre else 0.0
            for g in range(count):
                expected[g] = (value if g < first_log else logarithm) - expected[g]  # now the innovation
                scaled[g] = abs(expected[g]) / root[g]
            if seen:
                errors[own, step] = value - forecast
                handicaps[own] += logarithm / centre if centre else 0.0  # the Jacobian
                handicaps[own] += FALL * (value < values[own, step - 1])
                is_leap = _dot(weight, scaled) > CLIP * _dot(weight, sizes[own, 0])
                goes_on = errors[own, step] * errors[own, step - 1] > 0
                leaps[own] = (leaps[own] * goes_on + 1) * is_leap
                if seen > clip_after and leaps[own] <= _MOST_CLIPPED:
                    _clip(expected, sizes[own, 0], root, least_root)
                _follow_sizes(sizes[own], fits[own], windows, seen, scaled, weight)
                for g in range(count):
                    squares[own, g] += scaled[g] ** 2
                    usual_size = math.sqrt(squares[own, g] / seen) if for_means else sizes[own, 0, g]
                    evidence = -seen * math.log(usual_size + _TINY) - log_roots[g]
                    logs[g] = (evidence - (g >= first_log) * handicaps[own]) / TEMPERATURE
                _normalise(logs, weight)
            for i in range(size):
                for g in range(count):
                    state[i, g] += gain[i, g] * expected[g]
        seen += is_known
        last_horizon = 0
        while row < len(wanted) and wanted[row, 1] == step:
            own, horizon = wanted[row, 0], wanted[row, 2]
            place, load = places[step + horizon, 2:], loads[step + horizon, 2:]
            if horizon != last_horizon:
                _variance(covariance, reach[horizon], added[horizon], place, load, variance)
            _expected(states[own], place, load, expected)
            recent = _recent_factor(sizes[own], fits[own], weights[own])
            _answer(
                states[own], weights[own], sizes[own, 0], centres[own], filters,
                reach[horizon], variance, expected, recent, answers[row],
            )  # fmt: skip
            row, last_horizon = row + 1, horizon
        _advance(covariance, filters)
        for own in range(series):
            _move(states[own], filters)
    return answers, errors
