"""Reductions of `synor-tensor/numpy`, with and without NaNs."""

import math

import numpy as np
from dtypes import DTYPES, FLOATS, SIGNED, STORED, Refused, cast, float_dtype, lanes, widened
from results import any_zero, exact, near
from rows_reduce import kinds_for, reduction, total
from table import case, or_refused, row

WITH_NAN_FORM = ["sum", "mean", "min", "max", "var", "std", "argmin", "argmax"]
GAPS = [1, -2, 3.5, 0.25, 7, 100.5] * 4 + [math.nan] * 8


def refused(code):
    raise Refused(code)


def snake(op):
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in op.removeprefix("np."))


def samples(source, kinds_of):
    for dtype in DTYPES:
        for kind in kinds_of(dtype) if dtype in FLOATS else [source.choice(kinds_of(dtype))]:
            yield from source.layouts(dtype, kind)


def calls(source, a, is_single=False):
    """An axis and `keepdims`, with the arguments that say them by position or by key."""
    rank = len(a.shape)
    choices = [None, source.axis(rank) if rank else None]
    if not is_single:
        choices.append(source.sample(range(rank), source.randint(0, rank)))
    axis, keeps = source.choice(choices), source.random() < 0.3
    options = {"keepDims": True} if keeps else {}
    args = source.choice([[axis, options], [options | {"axis": axis}]])
    return args, {"axis": tuple(axis) if isinstance(axis, list) else axis, "keepdims": keeps}


@row(*(f"np.{op}" for op in [*WITH_NAN_FORM, "prod", "any", "all"]))
def reduce(op, source):
    name = snake(op)
    for a in samples(source, lambda dtype: kinds_for(name, dtype)[:1]):
        args, how = calls(source, a, name.startswith("arg"))
        options = {"keepDims": how["keepdims"]}
        if name in ("var", "std") and source.random() < 0.5:
            options["ddof"] = source.choice([1, 2, 0.5] if a.dtype != "bf16" else [1])
            options["ddof"] = 1 if a.dtype == "fp16" else options["ddof"]
            args[-1][source.choice(["ddof", "correction"])] = options["ddof"]
        yield case([a, *args], reduction, name, a, how["axis"], options, out=source)
    yield case([[[1, 2], [3, 4]], {"initial": 0}], refused, "argument")
    yield case([[[1, 2], [3, 4]], 2], refused, "index")
    if name in ("sum", "prod"):
        for dtype in ("int8", "int32", "fp64", "bool"):
            want = getattr(np, name)(np.array([100, 3, 100]), dtype=STORED[dtype])
            yield case([[100, 3, 100], None, dtype], exact, want, dtype)
    if name in ("mean", "var", "std"):
        want = getattr(np, name)([1, 2, 4])
        yield case([[1, 2, 4], {"dtype": "float64"}], near, want, "fp64", 4)
        yield case([[1, 2, 4], {"dtype": "int32"}], refused, "dtype")
    if name in ("var", "std"):
        yield case([[1, 2], {"ddof": 1, "correction": 1}], refused, "argument")


def counted(a, how):
    return exact(np.count_nonzero(widened(a.values), **how), "int32")


def extent(a, how):
    if a.dtype == "bool":
        raise Refused("dtype")
    values = np.asarray(or_refused("shape", np.ptp, widened(a.values), **how))
    if a.dtype in SIGNED:
        return exact(values, f"uint{8 * values.itemsize}")
    return any_zero(values, a.dtype)


@row("np.countNonzero", "np.ptp")
def others(op, source):
    for a in samples(source, lambda _: ["edges", "small"]):
        args, how = calls(source, a)
        yield case([a, *args], extent if op == "np.ptp" else counted, a, how)


def without_nans(name, a, how, ddof):
    function = getattr(np, name)
    if a.dtype not in FLOATS or not a.values.size:
        if name.startswith("nanarg"):
            or_refused("shape", function, widened(a.values), **how)
        options = {"keepDims": how["keepdims"], "ddof": ddof}
        return reduction(name[3:], a, how["axis"], options)
    values = cast(a.values, "fp64")
    if name == "nansum":
        return total("sum", a, lambda values: np.nansum(values, **how))
    if name in ("nanmin", "nanmax"):
        return any_zero(function(values, **how), a.dtype)
    if name.startswith("nanarg"):
        or_refused("argument", function, values, **how)
        # NumPy points at a NaN that comes before an infinite extreme.
        best = getattr(np, name.replace("arg", ""))(values, axis=how["axis"], keepdims=True)
        return exact(np.argmax(values == best, **how), "int32")
    size = np.nanmean(np.abs(values), **how)
    if name == "nanmean":
        return near(function(values, **how), a.dtype, 4, size)
    # NumPy's own sums are not pairwise along every axis.
    spread = function(values.astype(np.longdouble), ddof=ddof, **how).astype(float)
    eps = np.finfo(STORED[lanes(a.dtype)]).eps
    floor = (4 * eps * size) ** (2 if name == "nanvar" else 1)
    return near(spread, float_dtype(a.dtype), 8, spread + floor / eps)


@row(*(f"np.nan{op}" for op in WITH_NAN_FORM))
def nan_reduce(op, source):
    name = snake(op)
    floats = [GAPS, [*GAPS * 3, math.inf, -math.inf], [math.nan] * 3 + [2]]
    if name.endswith(("min", "max")):
        floats[1] = "edges"
    tensors = list(samples(source, lambda dtype: floats if dtype in FLOATS else ["small"]))
    shapes = [(5000,), (3, 700), (700, 3), (40, 70)]
    tensors += [source.tensor(dtype, shape, kind=GAPS) for dtype in FLOATS[:2] for shape in shapes]
    for a in tensors:
        args, how = calls(source, a, "arg" in name)
        ddof = source.choice([0, 1, 2]) if name in ("nanvar", "nanstd") else 0
        args[-1] |= {"ddof": ddof} if ddof else {}
        yield case([a, *args], without_nans, name, a, how, ddof, out=source)
    want = getattr(np, name)([1, math.nan, 3])
    yield case([[1, math.nan, 3]], exact, want, "int32" if "arg" in name else "fp32")
