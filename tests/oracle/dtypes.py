"""The dtypes, and the rules in which the library departs from NumPy."""

import math

import ml_dtypes
import numpy as np

FLOATS = ["fp64", "fp32", "fp16", "bf16"]
SIGNED = ["int4", "int8", "int16", "int32", "int64"]
UNSIGNED = ["uint8", "uint16", "uint32", "uint64"]
INTEGERS = SIGNED + UNSIGNED
DTYPES = [*FLOATS, *INTEGERS, "bool"]
HALVES = ["fp16", "bf16"]
# Apart from DTYPES, as many ops have no meaning on them.
COMPLEX = ["complex64", "complex128"]
PARTS = {"complex64": "fp32", "complex128": "fp64"}

STORED = {"fp64": np.float64, "fp32": np.float32, "fp16": np.float16, "bf16": ml_dtypes.bfloat16}
STORED |= {name: np.dtype(name).type for name in [*INTEGERS[1:], "bool"]} | {"int4": np.int8}
STORED |= {name: np.dtype(name).type for name in COMPLEX}

LIMITS = {name: (int(np.iinfo(name).min), int(np.iinfo(name).max)) for name in INTEGERS[1:]}
LIMITS |= {"int4": (-8, 7), "bool": (0, 1)}


class Refused(Exception):
    """The call must throw a TensorError with one of these codes."""


def lanes(dtype):
    """The dtype that arithmetic runs in."""
    return "fp32" if dtype in HALVES else dtype


def real_dtype(dtype):
    """Of each part of a complex dtype. Any other is its own."""
    return PARTS.get(dtype, dtype)


def complex_dtype(dtype):
    return "complex128" if real_dtype(dtype) == "fp64" else "complex64"


def joined(re, im):
    """As complex128. Unlike `re + 1j * im`, it keeps infinities and the signs of zeros."""
    values = np.empty(np.broadcast_shapes(np.shape(re), np.shape(im)), np.complex128)
    values.real, values.imag = re, im
    return values


def widened(values):
    """Halves as fp32, which holds them exactly."""
    is_half = values.dtype in (np.float16, ml_dtypes.bfloat16)
    return values.astype(np.float32) if is_half else values


def _rounded_to_odd(values):
    """As fp32 with a sticky last bit, so that a second rounding gives what a single one would."""
    near = values.astype(np.float32).ravel()
    bits = near.view(np.uint32)
    for i, (exact, rounded) in enumerate(zip(values.ravel().tolist(), near.tolist(), strict=True)):
        if exact != rounded and not math.isnan(rounded):
            bits[i] = (int(bits[i]) - (abs(rounded) > abs(exact))) | 1
    return near.reshape(values.shape)


def cast(values, dtype):
    """As `astype`, but floats wrap into integers as in typed arrays, and bf16 rounds once."""
    values = widened(np.asarray(values))
    if values.dtype.kind == "c" and dtype not in [*COMPLEX, "bool"]:
        raise Refused("dtype")
    if dtype == "bf16" and values.dtype != np.float32:
        values = _rounded_to_odd(values)
    if dtype in INTEGERS and values.dtype.kind == "f":
        whole = np.fmod(np.where(np.isfinite(values), values, 0).astype(np.float64), 2.0**64)
        size = np.abs(whole).astype(np.uint64)
        values = np.where(whole < 0, -size, size)
    values = values.astype(STORED[dtype])
    return np.asarray(values << 4 >> 4) if dtype == "int4" else values


def promote(a, b):
    if a == b:
        return a
    if a in COMPLEX or b in COMPLEX:
        return max(complex_dtype(a), complex_dtype(b), key=COMPLEX.index)
    floats = [dtype for dtype in (a, b) if dtype in FLOATS]
    if floats:
        return "fp32" if sorted(floats) == sorted(HALVES) else min(floats, key=FLOATS.index)
    if {a, b} == {"int4", "bool"}:
        return "int4"
    name = np.promote_types(STORED[a], STORED[b]).name
    if name == "float64":
        raise Refused("dtype")
    return name


def is_number(operand):
    return isinstance(operand, int | float | complex)


def common_dtype(*operands):
    """Of tensors and plain numbers. An int stands for a bigint, and a complex for { re, im }."""
    dtypes = [operand.dtype for operand in operands if not is_number(operand)]
    numbers = [operand for operand in operands if is_number(operand)]
    dtype = "bool"
    for other in sorted(dtypes, key=[*COMPLEX, *DTYPES].index):
        dtype = promote(dtype, other)
    if any(isinstance(number, complex) for number in numbers):
        return complex_dtype(dtype)
    if dtype in FLOATS + COMPLEX:
        return dtype
    if not dtypes or not all(float(number).is_integer() for number in numbers):
        return "fp32"
    return "int32" if numbers and dtype == "bool" else dtype


def operand_as(operand, dtype):
    """A tensor's values cast to `dtype`, or a plain number, which has to fit it."""
    if not is_number(operand):
        return cast(operand.values, dtype)
    if dtype in LIMITS and not isinstance(operand, complex) and math.isfinite(operand):
        low, high = LIMITS[dtype]
        if not low <= int(operand) <= high:
            raise Refused("dtype")
    return cast(operand, dtype)


def stored_as(operand, dtype):
    """As `operand_as`, for a write into a tensor, where any number is true or false."""
    is_truth = dtype == "bool" and is_number(operand)
    return cast(operand, dtype) if is_truth else operand_as(operand, dtype)


def float_dtype(dtype):
    return dtype if dtype in FLOATS + COMPLEX else "fp32"


def total_dtype(op, dtype):
    """Of sums and products."""
    if dtype in FLOATS + COMPLEX:
        return dtype
    if dtype == "bool" and op.endswith("sum"):
        return "int32"
    return "uint64" if dtype in UNSIGNED else "int64"
