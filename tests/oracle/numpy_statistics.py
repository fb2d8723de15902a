"""Quantiles, partitions, histograms, weighted means and covariances."""

import math

import numpy as np
from dtypes import DTYPES, FLOATS, INTEGERS, STORED, Refused, cast, float_dtype, lanes, widened
from numpy_reductions import GAPS, calls, refused, samples, snake
from results import any_zero, exact, near
from table import case, or_refused, row

PICKING = ["lower", "higher", "nearest", "inverted_cdf", "closest_observation"]
MIXING = ["linear", "midpoint", "averaged_inverted_cdf", "interpolated_inverted_cdf", "hazen"]
MIXING += ["weibull", "median_unbiased", "normal_unbiased"]
SOME = [*FLOATS, "int8", "uint16", "int32", "int64", "bool"]


def wide(a):
    return cast(a.values, "fp64")


def quantiles(name, a, q, method, how):
    picks = method in PICKING
    dtype = a.dtype if picks else float_dtype(a.dtype)
    if not a.values.size:
        shape = np.shape(q) + np.sum(wide(a), **how).shape
        if dtype not in FLOATS and math.prod(shape):
            raise Refused("shape")
        return exact(np.full(shape, math.nan), dtype)
    values = a.values.astype(STORED[a.dtype] if a.dtype in INTEGERS and picks else np.float64)
    if how["axis"] == ():
        values, how = values[..., None], {"axis": -1}
    function = getattr(np, name)
    if "median" in name:
        want = function(values, **how)
    else:
        # One at a time, as nanquantile puts the axes of a 2-d q in another place.
        each = [function(values, one, method=method, **how) for one in np.ravel(q)]
        want = np.reshape(each, np.shape(q) + np.shape(each[0]))
    if picks:
        return any_zero(want, dtype)
    size = np.nanmax(np.abs(values), **how)
    # A position rounds in doubles, at the scale of the length.
    return near(want, dtype, 4 * values.size if dtype == "fp64" else 1, size + 0 * want)


@row(*(f"np.{nan}{op}" for nan in ("", "nan") for op in ("median", "quantile", "percentile")))
def quantile(op, source):
    name = snake(op)
    top = 100 if "percentile" in name else 1
    floats = ["plain", GAPS if "nan" in name else [*range(200), math.nan]]
    tensors = list(samples(source, lambda dtype: floats if dtype in FLOATS else ["edges", "small"]))
    for dtype in ("fp32", "fp64", "int64", "uint32"):
        for shape in [(1500,), (3, 300), (300, 3)]:
            kind = source.choice(["plain", "small", floats[1] if dtype in FLOATS else "edges"])
            tensors.append(source.tensor(dtype, shape, kind=kind))
    for a in tensors:
        args, how = calls(source, a)
        if "median" in name:
            yield case([a, *args], quantiles, name, a, 0.5, "linear", how, out=source)
            continue
        pool = [top * q for q in (0, 1, 0.5, 0.25, 0.75, 0.1, 0.9, source.random())]
        lists = [source.choices(pool, k=4), [source.sample(pool, 2), source.sample(pool, 2)]]
        q = source.choice([source.choice(pool), *lists])
        method = source.choice(PICKING + MIXING)
        args[-1]["method"] = method
        yield case([a, q, *args], quantiles, name, a, q, method, how, out=source)
    if "median" in name:
        yield case([[4, 1, 3, 2]], exact, 2.5, "fp32")
        return
    for method in PICKING + MIXING:
        for length in (1, 2, 5, 8):
            values, q = [x * x for x in range(length)], np.linspace(0, top, 17).tolist()
            want = getattr(np, name)(values, q, method=method)
            yield case([values, q, {"method": method}], near, want, "fp32", 1, want + 1)
    for q in (-0.1, top + 0.5, math.nan, [0, top + 1]):
        yield case([[1, 2], q], refused, "argument")
    yield case([[1, 2], 0, {"method": "cubic"}], refused, "argument")
    yield case([[1, 2], 0, {"weights": [1, 2]}], refused, "argument")


@row("np.partition", "np.argpartition")
def partition(op, source):
    """With every place in `kth` there is one answer. statistics.test.mjs tries fewer."""
    for dtype in DTYPES:
        for a in source.layouts(dtype, min_rank=1):
            axis = source.choice([None, source.axis(len(a.shape))])
            values = widened(a.values)
            length = values.size if axis is None else a.shape[axis]
            kth = [k - source.choice([0, length]) for k in source.sample(range(length), length)]
            args = [a, kth, source.choice([axis, {"axis": axis}])]
            ordered = np.sort(values, axis)
            if op == "np.partition":
                yield case(args, any_zero, ordered, dtype)
            elif np.unique(values).size == values.size:
                yield case(args, exact, np.argsort(values, axis), "int32")
    yield case([[3, 1, 2], 3], refused, "index")
    yield case([[3, 1, 2], -4], refused, "index")
    yield case([[3, 1, 2], 0.5], refused, "argument")
    yield case([[3, 1, 2], [[0]]], refused, "argument")
    yield case([5, 0], refused, "index")


def edge_dtype(a):
    return lanes(a.dtype) if a.dtype in FLOATS else "fp64"


def binned(counts, weights, is_density, inputs):
    if is_density:
        return near(counts, "fp64" if "fp64" in [x.dtype for x in inputs if x] else "fp32", 8)
    if not weights:
        return exact(counts, "int32")
    return any_zero(counts, weights.dtype if weights.dtype in FLOATS else "int64")


def histogram_of(a, bins, limits, is_density, weights):
    dtype = edge_dtype(a)
    values = cast(a.values, dtype)
    bins = cast(bins, dtype) if isinstance(bins, list) else bins
    edges = or_refused("argument", np.histogram_bin_edges, values, bins, limits)
    counts, _ = np.histogram(wide(a), edges.astype(float), weights=weights and wide(weights))
    if is_density:
        counts = counts / np.diff(edges.astype(float)) / counts.sum()
    counts = binned(counts, weights, is_density, [a, weights])
    return {"counts": counts, "edges": any_zero(edges, dtype)}


def weights_like(source, a):
    dtype = source.choice([None, None, "fp32", "fp64", "int16", "fp16"])
    return dtype and source.tensor(dtype, a.shape, kind=[1, 2, 3, 5])


TENTHS = [x / 10 for x in range(-20, 21)]
EDGE_LISTS = [[-2, 0, 0.1, 0.7, 3], [-math.inf, 0, 1, math.inf], TENTHS, [0, 1]]


@row("np.histogram")
def histogram(op, source):
    floats = ["plain", TENTHS, [*TENTHS, math.nan, math.inf, -math.inf]]
    tensors = list(samples(source, lambda dtype: floats if dtype in FLOATS else ["small"]))
    tensors += [source.tensor(dtype, (1300,), kind="plain") for dtype in SOME]
    for a in tensors * 2:
        bins = source.choice([10, 1, 7, 40, source.choice(EDGE_LISTS)])
        limits = source.choice([None, None, [-2, 2], [0, 0.7], [1, 1]])
        is_density, weights = source.random() < 0.2, weights_like(source, a)
        options = {"bins": bins, "range": limits, "density": is_density, "weights": weights}
        args = source.choice([list(options.values()), [options]])
        yield case([a, *args], histogram_of, a, *options.values())
    want = {"counts": exact([1, 0, 2], "int32"), "edges": exact([0, 1, 1, 2], "fp32")}
    yield case([[0, 1, 2], [0, 1, 1, 2]], lambda: want)
    for bad in (0, -1, 2.5, "auto", [2, 1], [0, math.nan], 2**31 - 1):
        yield case([[1, 2], bad], refused, "argument")
    for bad in ({"bins": [1]}, {"bins": [[1, 2]]}, {"range": [1]}, {"weights": [1]}):
        yield case([[1, 2], bad], refused, "shape")
    for bad in ([2, 1], [0, math.inf]):
        yield case([[1, 2], 3, bad], refused, "argument")


def histogram2d_of(x, y, bins, limits, is_density, weights):
    each = bins if isinstance(bins, list) and len(bins) == 2 else [bins, bins]
    edges = [
        np.histogram_bin_edges(
            cast(a.values, edge_dtype(a)),
            cast(b, edge_dtype(a)) if isinstance(b, list) else b,
            limits and limits[i],
        )
        for i, (a, b) in enumerate(zip((x, y), each, strict=True))
    ]
    doubles = [e.astype(float) for e in edges]
    counts = np.histogram2d(wide(x), wide(y), doubles, None, is_density, weights and wide(weights))
    return {
        "counts": binned(counts[0], weights, is_density, [x, y, weights]),
        "xEdges": any_zero(edges[0], edge_dtype(x)),
        "yEdges": any_zero(edges[1], edge_dtype(y)),
    }


@row("np.histogram2d")
def histogram2d(op, source):
    for dtype in DTYPES * 6:
        shape = (source.choice([0, 1, 17, 600]),)
        x, y = (
            source.tensor(d, shape, kind=TENTHS if d in FLOATS else "small")
            for d in (dtype, source.choice(DTYPES))
        )
        bins = source.choice([4, [3, 5], EDGE_LISTS[0], [2, TENTHS], [[0, 1], EDGE_LISTS[0]]])
        limits = source.choice([None, [[-2, 2], [0, 1.5]]])
        rest = [bins, limits, source.random() < 0.3, weights_like(source, x)]
        yield case([x, y, *rest], histogram2d_of, x, y, *rest)
    yield case([[1, 2], [1]], refused, "shape")
    yield case([[[1]], [[1]]], refused, "shape")
    yield case([[1, 2], [1, 2], 100000], refused, "shape")
    yield case([[1], [1], {"range": [0, 1]}], refused, "shape")


@row("np.digitize")
def digitize(op, source):
    for a in samples(source, lambda _: ["edges", "small"]):
        bins = source.choice([[-2, 0, 0.5, 0.5, 3], [1], [], [0, 300], [2, 2]])
        bins, right = bins[:: source.choice([1, -1])], source.random() < 0.5
        want = np.digitize(wide(a), bins, right)
        yield case([a, bins, source.choice([right, {"right": right}])], exact, want, "int32")
    yield case([[1], [0, 2, 1]], refused, "argument")
    yield case([[1], [[0, 1]]], refused, "shape")


@row("np.bincount")
def bincount(op, source):
    for dtype in INTEGERS * 6:
        a = source.tensor(dtype, (source.choice([0, 1, 40]),), kind=[0, 1, 2, 5, 7])
        weights, least = weights_like(source, a), source.choice([0, 3, 12])
        counts = np.bincount(a.values.astype(int), weights and wide(weights), least)
        args = source.choice([[weights, least], [{"weights": weights, "minlength": least}]])
        yield case([a, *args], binned, counts, weights, False, [])
    yield case([[1, 1, 3]], exact, [0, 2, 0, 1], "int32")
    for args in ([[-1]], [[0.5]], [[1], None, -1]):
        yield case(args, refused, "argument")
    yield case([[1, 2], [1]], refused, "shape")


def result_dtype(*inputs):
    floats = {a.dtype for a in inputs if a and a.dtype in FLOATS}
    return "fp64" if "fp64" in floats else floats.pop() if len(floats) == 1 else "fp32"


def average_of(a, weights, how, is_returned):
    options = how | {"weights": weights and wide(weights)}
    mean, sums = np.average(wide(a), returned=True, **options)
    dtype = result_dtype(a, weights)
    want = near(mean, dtype, 6, np.average(np.abs(wide(a)), **options))
    return {"average": want, "sumOfWeights": exact(sums, dtype)} if is_returned else want


@row("np.average")
def average(op, source):
    for a in list(samples(source, lambda _: ["plain"])) * 2:
        if not a.values.size:
            continue
        args, how = calls(source, a)
        axes = how["axis"]
        along = a.shape if axes in (None, ()) else tuple(np.take(a.shape, np.ravel(axes)).tolist())
        weights = source.tensor(source.choice(SOME[:-1]), along, kind=[1, 2, 3, 5])
        weights = source.choice([weights, weights_like(source, a)])
        args[-1] |= {"weights": weights, "returned": source.random() < 0.4}
        yield case([a, *args], average_of, a, weights, how, args[-1]["returned"])
    yield case([[1, 2, 3, 4], None, [4, 3, 2, 1]], exact, 2, "fp32")
    yield case([[1, 2], None, [1, -1]], refused, "argument")
    yield case([[[1, 2], [3, 4]], None, [1, 2]], refused, "shape")
    yield case([[[1, 2], [3, 4]], 0, [1, 2, 3]], refused, "shape")
    yield case([[[1, 2], [3, 4]], 2, [1, 2]], refused, "index")


def covariance_of(name, m, y, rowvar, options):
    want = getattr(np, name)(wide(m), y and wide(y), rowvar, **options)
    spreads = np.sqrt(np.diag(np.atleast_2d(want)))
    scale = np.outer(spreads, spreads).reshape(np.shape(want))
    return near(want, result_dtype(m, y), 16, np.nan_to_num(scale, nan=1))


@row("np.cov", "np.corrcoef")
def covariance(op, source):
    for dtype in DTYPES * 10:
        count, rowvar = source.choice([9, 17, 70]), source.random() < 0.6
        shapes = [(count,), *((n, count) if rowvar else (count, n) for n in (2, 5))]
        m, y = (
            source.tensor(
                d, source.choice(shapes), source.choice(["strided", "transposed"]), "plain"
            )
            for d in (dtype, source.choice([dtype, "fp64"]))
        )
        y, options = source.choice([None, y]), {}
        if op == "np.cov":
            choices = {
                "bias": True,
                "ddof": source.choice([0, 2]),
                "fweights": source.choices([1, 2, 3], k=count),
                "aweights": source.choices([0.5, 1, 0.3], k=count),
            }
            options = {key: value for key, value in choices.items() if source.random() < 0.3}
        yield case([m, y, rowvar, options], covariance_of, op[3:], m, y, rowvar, options)
    yield case([[[[1]]]], refused, "shape")
    yield case([[1, 2], [1, 2, 3]], refused, "shape")
    yield case([[5]], exact, math.nan, "fp32")
    yield case([[]], exact, math.nan, "fp32")
    yield case([[1, 2, 3], {"dtype": "fp64"}], exact, 1, "fp64")
    if op == "np.cov":
        for bad in ({"fweights": [1, 0.5]}, {"fweights": [2, -1]}, {"aweights": [0, 0]}):
            yield case([[1, 2], bad], refused, "argument")
        yield case([[1, 2], {"aweights": [1]}], refused, "shape")


def logsumexp_of(a, b, how):
    values = wide(a) + (np.log(wide(b)) if b else 0)
    want = np.logaddexp.reduce(values, initial=-math.inf, **how)
    size = np.max(np.abs(np.nan_to_num(values, posinf=0, neginf=0)), initial=1, **how)
    return near(want, result_dtype(a, b), 8, size + np.abs(want))


@row("np.logsumexp")
def logsumexp(op, source):
    floats = ["plain", [1000, 999, -1000, -math.inf], [*range(30), math.inf, math.nan]]
    for a in samples(source, lambda dtype: floats if dtype in FLOATS else ["small"]):
        args, how = calls(source, a)
        b = args[-1]["b"] = weights_like(source, a)
        yield case([a, *args], logsumexp_of, a, b, how)
    yield case([[0, -40]], near, math.exp(-40), "fp32", 4)
    yield case([[math.inf, 2], None, [0, 1]], exact, 2, "fp32")
    yield case([[1, 2], None, [1, -1]], exact, math.nan, "fp32")
    want = {"value": near(math.log(math.e**2 - math.e), "fp32", 4), "sign": exact(-1, "fp32")}
    yield case([[1, 2], None, [1, -1], False, True], lambda: want)
    want = {"value": exact(-math.inf, "fp32"), "sign": exact(0, "fp32")}
    yield case([[1, 1], {"b": [1, -1], "returnSign": True}], lambda: want)
