"""Expected results, and the JSON that run-cases.mjs reads."""

import base64
import math
from dataclasses import dataclass

import numpy as np
from dtypes import COMPLEX, FLOATS, HALVES, PARTS, STORED, cast, joined, lanes, widened
from inputs import Operand


@dataclass
class Result:
    """A tensor of exactly `values` or, if there is a `high`, of values from `values` to `high`."""

    dtype: str
    values: np.ndarray
    high: np.ndarray | None = None


@dataclass
class Big:
    """A bigint. A bare int is a JS number, except as an operand."""

    value: int


@dataclass
class Bytes:
    value: bytes


def plain(operand):
    """An operand as an argument."""
    return Big(operand) if isinstance(operand, int) else operand


def exact(values, dtype):
    return Result(dtype, cast(values, dtype))


def _by_parts(expect, values, dtype):
    re, im = (expect(part(np.asarray(values)), PARTS[dtype]) for part in (np.real, np.imag))
    return Result(dtype, joined(re.values, im.values), joined(re.high, im.high))


def any_zero(values, dtype):
    """Exact but for the sign of a zero, which in NumPy depends on the processor."""
    if dtype in COMPLEX:
        return _by_parts(any_zero, values, dtype)
    if dtype not in FLOATS:
        return exact(values, dtype)
    values = cast(values, dtype).astype(np.float64)
    return Result(dtype, np.where(values == 0, -0.0, values), np.where(values == 0, 0.0, values))


def near(values, dtype, ulps, scale=None):
    """Within `ulps` of fp64 `values`, measured at `scale` in the dtype that arithmetic runs in.

    Each part of a complex value is measured at the modulus, and may be a zero of either sign.
    """
    if dtype in COMPLEX:
        values = np.asarray(values, np.complex128)
        finite = joined(*(np.where(np.isfinite(p), p, 0) for p in (values.real, values.imag)))
        size = np.minimum(np.abs(finite if scale is None else scale), np.finfo(np.float64).max)
        return _by_parts(lambda part, of: near(part, of, ulps, size), values, dtype)
    values = np.asarray(values, np.float64)
    info = np.finfo(STORED[lanes(dtype)])
    size = np.abs(values if scale is None else scale)
    ulp = np.ldexp(float(info.eps), np.frexp(np.maximum(size, float(info.tiny)))[1] - 1)
    is_special = ~np.isfinite(values) | (size == 0)
    bounds = [np.where(is_special, values, values + side * ulps * ulp) for side in (-1, 1)]
    rounded = [cast(bound, dtype).astype(np.float64) for bound in bounds]
    low, high = rounded
    if dtype not in HALVES:
        # Rounding the bounds would widen them, so only those that overflow are rounded.
        low, high = (np.where(np.isinf(r), r, b) for r, b in zip(rounded, bounds, strict=True))
    if scale is not None:
        # The sign of a zero total depends on where the sum starts.
        low, high = np.where(low == 0, -0.0, low), np.where(high == 0, 0.0, high)
    return Result(dtype, low, high)


def to_base64(values):
    return base64.b64encode(values.tobytes()).decode()


def encode(value):
    """As JSON. What JSON lacks becomes an object whose `$` says what it is."""
    match value:
        case Operand():
            layout = {"shape": value.shape, "strides": value.strides, "offset": value.offset}
            exposed = {"exposed": True} if value.is_exposed else {}
            data = to_base64(value.storage)
            return {"$": "operand", "dtype": value.dtype, "data": data, **layout, **exposed}
        case Result():
            head = {"$": "result", "dtype": value.dtype, "shape": value.values.shape}
            if value.high is None:
                return head | {"data": to_base64(widened(value.values))}
            return head | {"low": to_base64(value.values), "high": to_base64(value.high)}
        case Big():
            return {"$": "bigint", "text": str(value.value)}
        case Bytes():
            return {"$": "bytes", "data": base64.b64encode(value.value).decode()}
        case complex():
            return {"re": encode(float(value.real)), "im": encode(float(value.imag))}
        case float() if not math.isfinite(value):
            return {"$": "number", "text": str(value).replace("inf", "Infinity")}
        case list() | tuple():
            return [encode(item) for item in value]
        case dict():
            return {key: encode(item) for key, item in value.items()}
    return value
