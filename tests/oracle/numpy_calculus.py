"""Running totals, differences, interpolation and convolution."""

import math

import numpy as np
from dtypes import DTYPES, FLOATS, STORED, cast, float_dtype, promote, total_dtype
from results import any_zero, near
from table import case, gives, or_refused, row

REALS = ["fp64", "fp32", "int32", "uint8", "fp16"]
SPECIALS = [1, -2, 3.5, 0.25] * 6 + [math.nan, math.inf, -math.inf]


def wide(operand):
    return cast(operand.values, "fp64")


def close(values, dtype, scale, ulps=8):
    return near(values, dtype, ulps, np.full(np.shape(values), float(scale)))


def refused(args, *codes):
    return {"args": gives(args, None)["args"], "error": list(codes)}


@row("np.cumsum", "np.cumprod", "np.cumulativeSum", "np.cumulativeProd")
def running(op, source):
    by = "cumsum" if op.lower().endswith("sum") else "cumprod"
    kind = "small" if by == "cumsum" else [1, 1, 1, 1, 1, 1, 0, 2]
    for dtype in DTYPES:
        for a in source.layouts(dtype, kind):
            axis = source.axis(a.values.ndim) if a.values.ndim else None
            values, result = wide(a), total_dtype(by, dtype)
            if "cumulative" in op:
                function = np.cumulative_sum if by == "cumsum" else np.cumulative_prod
                initial = source.random() < 0.5
                want = function(values, axis=axis, include_initial=initial)
                yield gives([a, {"axis": axis, "includeInitial": initial}], any_zero(want, result))
                continue
            axis = source.choice([axis, None])
            want = getattr(np, by)(values, axis)
            yield case([a, axis], lambda w=want, r=result: any_zero(w, r))
            yield gives([a, {"axis": axis, "dtype": "fp64"}], any_zero(want, "fp64"))
    if "cumulative" in op:
        yield refused([[[1, 2], [3, 4]]], "argument")


@row("np.diff")
def diff(_, source):
    for dtype in DTYPES:
        for a in source.layouts(dtype, "small", 1):
            n, axis = source.randint(0, 3), source.axis(a.values.ndim)
            values = a.values if dtype != "bf16" else wide(a)
            yield gives([a, n, axis], any_zero(np.diff(values, n, axis), dtype))
            if dtype != "bool":
                one = np.ones((), values.dtype)
                want = np.diff(values, axis=axis, prepend=one, append=values)
                yield gives([a, {"axis": axis, "prepend": 1, "append": a}], any_zero(want, dtype))
    yield refused([3], "index")
    yield refused([[1, 2], -1], "argument")


@row("np.gradient")
def gradient(_, source):
    for dtype in REALS:
        for shape in [(2,), (3,), (19,), (4, 17), (3, 4, 5)]:
            for order in [1, 2][: 1 + (min(shape) > 2)]:
                f = source.tensor(dtype, shape, kind="small")
                axis = source.axis(len(shape))
                uneven = np.cumsum([source.uniform(0.5, 2) for _ in range(shape[axis])]).tolist()
                for spacings in ([], [0.25], [uneven]):
                    want = np.gradient(wide(f), *spacings, axis=axis, edge_order=order)
                    options = {"axis": axis, "edgeOrder": order}
                    yield gives([f, *spacings, options], close(want, float_dtype(dtype), 32))
            if len(shape) > 1:
                steps = [0.5, 2, 4][: len(shape)]
                wants = np.gradient(wide(f), *steps)
                yield gives([f, *steps], [close(want, float_dtype(dtype), 8) for want in wants])
    z = source.tensor("complex64", (9,), kind="small")
    yield gives([z, 0.5], close(np.gradient(z.values, 0.5), "complex64", 8))
    yield refused([[1]], "shape")
    yield refused([[1, 2, 3], [1, 2]], "shape")
    yield refused([[1, 2, 3], {"edgeOrder": 3}], "argument")


@row("np.trapezoid")
def trapezoid(_, source):
    for dtype in REALS:
        for y in source.layouts(dtype, "small", 1):
            axis, result = source.axis(y.values.ndim), float_dtype(dtype)
            want = np.trapezoid(wide(y), dx=0.1, axis=axis)
            yield gives([y, {"dx": 0.1, "axis": axis}], close(want, result, 16))
            for shape in (y.shape, (y.shape[axis],)):
                x = source.tensor(dtype, shape, kind="small")
                want = np.trapezoid(wide(y), wide(x), axis=axis)
                yield gives([y, x, 1, axis], close(want, result, 16))
    stamps = [1.7e9, 1.7e9 + 1, 1.7e9 + 3]
    yield gives([[1, 2, 3], stamps], any_zero(np.trapezoid([1, 2, 3], stamps), "fp32"))


@row("np.unwrap")
def unwrap(_, source):
    for dtype in ["fp64", "fp32"]:
        for p in source.layouts(dtype, "plain", 1):
            axis = source.axis(p.values.ndim)
            yield gives([p, {"axis": axis}], close(np.unwrap(wide(p), axis=axis), dtype, 128))
            want = np.unwrap(wide(p), 2.5, axis, period=3)
            yield gives([p, 2.5, axis, {"period": 3}], close(want, dtype, 128))
    for period in (3, 4):
        p = source.tensor("int32", (40,), kind="small")
        yield gives([p, {"period": period}], any_zero(np.unwrap(p.values, period=period), "int32"))


@row("np.interp")
def interp(_, source):
    for dtype in REALS:
        result = "fp64" if dtype == "fp64" else "fp32"
        for x in source.layouts(dtype, SPECIALS + [0, 2] if dtype in FLOATS else "small"):
            for knots in (1, 2, 40):
                xp = sorted(source.choices([k / 4 for k in range(-12, 13)], k=knots))
                fp = source.tensor(result, (knots,), kind=source.choice(["small", SPECIALS]))
                want = np.interp(wide(x), xp, wide(fp))
                yield gives([x, xp, fp], close(want, result, 4, 2))
                want = np.interp(wide(x), xp, wide(fp), -7, 9)
                yield gives([x, xp, fp, -7, {"right": 9}], close(want, result, 4, 2))
    x = source.tensor("fp64", (999,), kind="plain")
    for xp in (np.geomspace(1e-9, 9, 300), np.linspace(-2, 2, 50), [-math.inf, 0, 1, math.inf]):
        xp, fp = [float(each) for each in xp], [source.random() for _ in xp]
        yield gives([x, xp, fp], close(np.interp(x.values, xp, fp), "fp64", 1))
    xp, fp = [7, -1, 2.5, 0.5], [5, 10, 3, 4]
    yield gives(
        [x, xp, fp, {"period": 3}], close(np.interp(x.values, xp, fp, period=3), "fp64", 64)
    )
    z = source.tensor("complex128", (4,), kind="small")
    want = np.interp(x.values, [-1, 0, 1, 2], z.values, left=2j)
    yield gives([x, [-1, 0, 1, 2], z, 2j], close(want, "complex128", 8))
    yield refused([1, [2, 1], [0, 0]], "argument")
    yield refused([1, [], []], "shape")
    yield refused([1, [1, 2], [0]], "shape")


@row("np.convolve", "np.correlate")
def sliding(op, source):
    function = getattr(np, op[3:])
    for dtype in [*REALS, "int64", "bool"]:
        result = "int32" if dtype == "uint8" else dtype
        stored = np.float64 if dtype in FLOATS else STORED[result]
        for sizes in [(1, 1), (2, 4), (3, 8), (4, 7), (9, 4), (6, 6), (70, 3), (90, 33), (5, 60)]:
            for mode in ("full", "same", "valid"):
                kind = source.choice(["small", SPECIALS]) if dtype in FLOATS else "small"
                a, v = (source.tensor(dtype, (size,), kind=kind) for size in sizes)
                want = function(a.values.astype(stored), v.values.astype(stored), mode)
                yield gives([a, v, source.choice([mode, {"mode": mode}])], any_zero(want, result))
    yield gives([[1, 2, 3], [4, 5]], any_zero(function([1, 2, 3], [4, 5]), "fp32"))
    yield gives(
        [[1, 2], [1, 0, 3, 5], "same"], any_zero(function([1, 2], [1, 0, 3, 5], "same"), "fp32")
    )
    yield case([[], [1]], lambda: or_refused("shape", function, [], [1]))
    for sizes in [(3, 8), (40, 6)]:
        a, v = (source.tensor("complex64", (size,), kind="small") for size in sizes)
        yield gives([a, v, "same"], close(function(a.values, v.values, "same"), "complex64", 1))
    yield refused([[[1]], [1]], "shape")


@row("np.polyval")
def polyval(_, source):
    for dtype in ["fp64", "fp32", "int32", "int64"]:
        for x in source.layouts(dtype, "small"):
            p = source.tensor("int8", (source.randint(1, 5),), kind="small")
            yield gives([p, x], any_zero(np.polyval(wide(p), wide(x)), promote(dtype, "int8")))
            want = np.polyval([0.5, 0, -2], wide(x))
            yield gives([[0.5, 0, -2], x], any_zero(want, float_dtype(dtype)))
