"""Reductions, scans, sorts and matmul."""

import math

import numpy as np
from dtypes import (
    DTYPES,
    FLOATS,
    STORED,
    cast,
    float_dtype,
    lanes,
    promote,
    total_dtype,
    widened,
)
from inputs import STORAGES
from results import any_zero, exact, near
from table import case, gives, or_refused, row

SPECIALS = [math.nan, math.inf, -math.inf, -0.0, 0.0]
# Products of these are exact in any order.
FACTORS = [1, 1, 1, 1, -1, -1, 2, 0.5]


def kinds_for(op, dtype):
    """Float totals avoid huge values, where the order of the terms decides what overflows."""
    if dtype not in FLOATS:
        odd = [1] if dtype == "bool" else [1, 1, 3, 5]
        return ["edges", odd if op.endswith("prod") or op == "all" else "small"]
    if op.endswith("prod"):
        return [FACTORS, FACTORS * 8 + SPECIALS]
    if op in ("sum", "mean", "var", "std", "norm", "cumsum", "matmul"):
        return ["plain", [1, -2, 3.5, 0.25] * 12 + SPECIALS]
    return ["edges", "plain", "small"]


def tensors_for(op, source, min_rank=0):
    for dtype in DTYPES:
        for kind in kinds_for(op, dtype):
            yield from source.layouts(dtype, kind, min_rank)
        shape = source.choice([(300,), (2, 131), (131, 2)])
        yield source.tensor(dtype, shape, kind=source.choice(kinds_for(op, dtype)))


def total(op, a, function):
    dtype = total_dtype(op, a.dtype)
    if dtype not in FLOATS:
        return exact(function(a.values.astype(STORED[dtype])), dtype)
    values = cast(a.values, "fp64")
    if op.endswith("prod"):
        return exact(function(values), dtype)
    # A running sum cannot be pairwise, so its error grows with the length.
    ulps = 4 if op == "sum" else 4 + math.sqrt(values.size)
    return near(function(values), dtype, ulps, function(np.abs(values)))


def reduction(op, a, axis, options):
    axis = tuple(axis) if isinstance(axis, list) else axis
    how = {"axis": axis, "keepdims": options.get("keepDims", False)}
    if op in ("sum", "prod"):
        return total(op, a, lambda values: getattr(np, op)(values, **how))
    if op in ("min", "max", "argmin", "argmax", "any", "all"):
        values = or_refused("shape", getattr(np, op), widened(a.values), **how)
        if op in ("min", "max"):
            return any_zero(values, a.dtype)
        return exact(values, "int32" if op.startswith("arg") else "bool")
    values, dtype = cast(a.values, "fp64"), float_dtype(a.dtype)
    if op == "mean":
        return near(np.mean(values, **how), dtype, 4, np.mean(np.abs(values), **how))
    if op == "norm":
        return near(np.sqrt(np.sum(values * values, **how)), dtype, 4)
    spread = getattr(np, op)(values, ddof=options.get("ddof", 0), **how)
    # A mean that is off by d adds d squared to the variance.
    drift = 4 * np.finfo(STORED[lanes(a.dtype)] if a.dtype in FLOATS else float).eps
    floor = (drift * np.mean(np.abs(values), **how)) ** (2 if op == "var" else 1)
    return near(spread, dtype, 8, spread + floor / np.finfo(STORED[lanes(dtype)]).eps)


@row("sum", "prod", "mean", "min", "max", "var", "std", "norm", "any", "all", "argmin", "argmax")
def reduce(op, source):
    for a in tensors_for(op, source):
        rank = len(a.shape)
        choices = [source.axis(rank) if rank else None] * 2
        if not op.startswith("arg"):
            choices.append(source.sample(range(rank), source.randint(0, rank)))
        for axis in (None, source.choice(choices)):
            options = source.choice([{}, {}, {"keepDims": True}])
            if op in ("var", "std") and source.random() < 0.3:
                options["ddof"] = source.choice([1, 2])
            args = [a, options] if axis is None else [a, axis, options]
            yield case(args, reduction, op, a, axis, options, out=source)


def running(op, a, axis):
    if op in ("cumsum", "cumprod"):
        return total(op, a, lambda values: getattr(np, op)(values, axis))
    function = np.minimum if op == "cummin" else np.maximum
    return any_zero(function.accumulate(widened(a.values), axis), a.dtype)


def ordered(op, a, axis):
    values = getattr(np, op)(widened(a.values), axis, kind="stable")
    return exact(values, a.dtype if op == "sort" else "int32")


@row("cumsum", "cumprod", "cummin", "cummax", "sort", "argsort")
def along_axis(op, source):
    for a in tensors_for(op, source, min_rank=1):
        axis = source.axis(len(a.shape))
        oracle = running if op.startswith("cum") else ordered
        yield case([a] if axis == -1 else [a, axis], oracle, op, a, axis)
        if oracle is ordered:
            down = largest(a, a.shape[axis], axis)["values" if op == "sort" else "indices"]
            yield gives([a, *[axis][: axis != -1], {"descending": True}], down)


def largest(a, k, axis):
    # A stable sort of the reversed axis, read backwards, leaves ties in their first order.
    values = widened(a.values)
    backwards = np.flip(np.argsort(np.flip(values, axis), axis, kind="stable"), axis)
    indices = np.take(a.shape[axis] - 1 - backwards, np.arange(k), axis)
    picked = np.take_along_axis(values, indices, axis)
    return {"values": exact(picked, a.dtype), "indices": exact(indices, "int32")}


def smallest(a, k, axis):
    values, indices = (
        ordered(op, a, axis).values.take(np.arange(k), axis) for op in ("sort", "argsort")
    )
    return {"values": exact(values, a.dtype), "indices": exact(indices, "int32")}


@row("topk")
def topk(op, source):
    for a in tensors_for(op, source, min_rank=1):
        axis = source.axis(len(a.shape))
        for k in (min(2, a.shape[axis]), source.randint(0, a.shape[axis])):
            yield case([a, k, axis], largest, a, k, axis)
            yield case([a, k, axis, {"largest": False}], smallest, a, k, axis)


def product(a, b):
    or_refused("shape", np.matmul, np.zeros(a.shape), np.zeros(b.shape))
    dtype = promote(a.dtype, b.dtype)
    if dtype in FLOATS:
        x, y = (cast(cast(operand.values, lanes(dtype)), "fp64") for operand in (a, b))
        return near(x @ y, dtype, 2 + math.sqrt(a.shape[-1]), np.abs(x) @ np.abs(y))
    if dtype != "bool" and np.dtype(STORED[dtype]).itemsize < 4:
        dtype = "int32"
    return exact(cast(a.values, dtype) @ cast(b.values, dtype), dtype)


MATMUL_SHAPES = [
    ((17,), (17,)),
    ((5,), (5, 17)),
    ((17, 5), (5,)),
    ((1, 33), (33, 3)),
    ((3, 4), (4, 5)),
    ((7, 17), (17, 9)),
    ((9, 3), (3, 18)),
    ((2, 3, 4), (4, 2)),
    ((4,), (2, 4, 3)),
    ((2, 1, 2, 3), (3, 3, 2)),
]
EMPTY_OR_REFUSED = [((2, 0), (0, 3)), ((0, 2), (2, 3)), ((0,), (0,)), ((), (1,)), ((2, 3), (2, 3))]


@row("matmul")
def matmul(op, source):
    def one(dtypes, shapes, layout=None):
        a, b = (
            source.tensor(dtype, shape, layout, source.choice(kinds_for(op, dtype)))
            for dtype, shape in zip(dtypes, shapes, strict=True)
        )
        return case([a, b], product, a, b, out=source)

    for dtype in DTYPES:
        for shapes in MATMUL_SHAPES + EMPTY_OR_REFUSED:
            yield from (one([dtype] * 2, shapes, layout) for layout in ("contiguous", None, None))
        for other in DTYPES:
            yield one([dtype, other], source.choice(MATMUL_SHAPES), source.choice(STORAGES))
