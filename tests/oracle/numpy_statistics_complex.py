"""The reductions and statistics on complex numbers."""

import math

import numpy as np
from dtypes import COMPLEX, PARTS, cast
from numpy_reductions import calls, refused, snake
from results import exact, near
from table import case, row

VALUES = [1 + 2j, -2 + 0.5j, 3j, 0.25 + 0j, -1 - 1j, 0j]
GAPS = [*VALUES * 9, complex(math.nan, 1), complex(2, math.nan)]


def tensors(source, kind):
    for dtype in COMPLEX * 4:
        yield source.tensor(dtype, source.choice([(17,), (3, 9), (4, 3, 5)]), kind=kind)


def wide(a):
    return cast(a.values, "complex128")


@row(*(f"np.{nan}{op}" for nan in ("", "nan") for op in ("sum", "mean", "var", "std")))
def totals(op, source):
    for a in tensors(source, GAPS if "nan" in op else VALUES):
        args, how = calls(source, a)
        want = getattr(np, snake(op))(wide(a), **how)
        dtype = PARTS[a.dtype] if op.endswith(("var", "std")) else a.dtype
        # A mean of nothing is NaN in both parts.
        yield case([a, *args], near, want, dtype, 8, np.nan_to_num(np.abs(want)) + 4)


@row("np.any", "np.all", "np.countNonzero")
def truth(op, source):
    for a in tensors(source, VALUES):
        args, how = calls(source, a)
        want = getattr(np, snake(op))(wide(a), **how)
        yield case([a, *args], exact, want, "int32" if "count" in op else "bool")


@row("np.average", "np.cov", "np.corrcoef", "np.logsumexp")
def mixed(op, source):
    for dtype in COMPLEX * 4:
        a = source.tensor(dtype, (3, 17), "strided", VALUES)
        weights = source.choices([1, 2, 3], k=17)
        args, want = {
            "np.average": ([1, weights], np.average(wide(a), 1, weights)),
            "np.cov": ([{"fweights": weights}], np.cov(wide(a), fweights=weights)),
            "np.corrcoef": ([], np.corrcoef(wide(a))),
            "np.logsumexp": ([1], np.log(np.exp(wide(a)).sum(1))),
        }[op]
        yield case([a, *args], near, want, dtype, 16, np.abs(want) + 4)


ORDERED = "min max argmin argmax ptp median nanmedian nanmin nanmax nanargmin nanargmax histogram"
WITH_SECOND = {"quantile": 0, "percentile": 0, "partition": 0, "argpartition": 0, "digitize": [0]}


@row(*(f"np.{op}" for op in [*ORDERED.split(), *WITH_SECOND, "bincount"]))
def unordered(op, source):
    second = [WITH_SECOND[op[3:]]] if op[3:] in WITH_SECOND else []
    for dtype in COMPLEX:
        yield case([source.tensor(dtype, (5,), kind=VALUES), *second], refused, "dtype")
