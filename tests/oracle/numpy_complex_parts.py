"""Complex numbers from their parts, and the parts of complex numbers."""

import numpy as np
from dtypes import (
    COMPLEX,
    Refused,
    cast,
    common_dtype,
    complex_dtype,
    float_dtype,
    joined,
    operand_as,
    real_dtype,
    widened,
)
from results import exact, near
from table import case, gives, or_refused, row

KINDS = [*COMPLEX * 4, "fp64", "fp32", "fp16", "int8", "uint64"]


def part_of(function, a):
    return exact(function(widened(a.values)), real_dtype(a.dtype))


@row("np.real", "np.imag")
def parts(op, source):
    function = getattr(np, op[3:])
    for dtype in [*KINDS, "bool"]:
        for a in source.layouts(dtype):
            yield case([a], part_of, function, a)
    for plain in 2 - 3j, [1j, 0.5], [[1.5, 2.0]]:
        yield gives([plain], exact(function(plain), "fp32"))
    yield {"args": [], "error": ["argument"]}


@row("np.conj", "np.conjugate")
def conjugate(_, source):
    for dtype in KINDS:
        for a in source.layouts(dtype):
            yield case([a], lambda a: exact(np.conj(widened(a.values)), a.dtype), a, out=source)
    yield gives([[1j, 2.0]], exact(np.conj([1j, 2.0]), "complex64"))


def angle_of(a, is_in_degrees):
    values = widened(a.values).astype(np.complex128)
    return near(np.angle(values, is_in_degrees), float_dtype(real_dtype(a.dtype)), 4)


@row("np.angle")
def angle(_, source):
    for dtype in [*KINDS, "bool"]:
        for a in source.layouts(dtype):
            yield case([a], angle_of, a, False)
        for a in source.layouts(dtype, "plain"):
            yield case([a, source.choice([True, {"deg": True}])], angle_of, a, True)
    yield gives([1j], near(np.pi / 2, "fp32", 1))


def join(re, im):
    common = common_dtype(re, im)
    if common in COMPLEX:
        raise Refused("dtype")
    dtype = complex_dtype(common)
    values = [operand_as(part, real_dtype(dtype)) for part in (re, im)]
    return exact(cast(or_refused("shape", joined, *values), dtype), dtype)


@row("np.complex")
def from_parts(_, source):
    pairs = [("fp32", "fp32"), ("fp64", "fp64")] * 3 + [("fp32", "fp64"), ("fp16", "fp16")]
    for first, second in [*pairs, ("int32", "fp64"), ("uint8", "bool"), ("complex64", "fp32")]:
        for re in source.layouts(first):
            im = source.tensor(second, source.partner(re.shape))
            for args in [re, im], [im, re], [re, 0.1], [-np.inf, re]:
                yield case(args, join, *args)
    args = [source.tensor("fp32", (2,)), source.tensor("fp32", (3,))]
    yield case(args, join, *args)
    yield gives([[1.0, 2.0], 3.0], exact([1 + 3j, 2 + 3j], "complex64"))
