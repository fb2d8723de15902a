"""Prints the minimax coefficients that the kernels use, highest power first.

Run it with `node scripts/with.mjs python scripts/fit-polynomials.py`.
"""

import math
from decimal import Decimal, getcontext

import numpy as np

erf, erfc = np.vectorize(math.erf), np.vectorize(math.erfc)


def show(name, error, coefficients, dtype):
    suffix = "f" if dtype == np.float32 else ""
    listed = ", ".join(f"{dtype(c)!s}{suffix}" for c in coefficients)
    print(f"{name} ({error:.1e}): {listed}")


def fit(name, degree, low, high, target, weight, of_square=False, dtype=np.float32):
    """Lawson's iteration: least squares, reweighted towards the points with the worst error."""
    x = (low + high) / 2 + (high - low) / 2 * np.cos(np.pi * (np.arange(2000) + 0.5) / 2000)
    basis = np.vander(x * x if of_square else x, degree + 1) * weight(x)[:, None]
    wanted = target(x) * weight(x)
    shares = np.ones_like(x)
    for _ in range(300):
        root = np.sqrt(shares)
        coefficients = np.linalg.lstsq(basis * root[:, None], wanted * root)[0]
        errors = np.abs(basis @ coefficients - wanted)
        shares *= errors + errors.max() / 100
        shares /= shares.sum()
    show(name, errors.max(), coefficients, dtype)


def odd(name, degree, high, function, dtype=np.float32):
    """Fits function(x) = x + x^3 P(x^2), for the least relative error."""
    target, weight = lambda x: (function(x) - x) / x**3, lambda x: x**3 / function(x)
    fit(name, degree, 1e-3, high, target, weight, True, dtype)


fit("exp", 4, -0.347, 0.347, lambda r: (np.expm1(r) - r) / r**2, lambda r: r**2 / np.expm1(r))
fit("exp2", 4, -0.5, 0.5, lambda r: (2**r - 1) / r, lambda r: r / 2**r)
fit("log", 2, 1e-3, 0.1716, lambda s: 2 * (np.arctanh(s) - s) / s**3, lambda s: s * s / 2, True)
odd("tanh", 5, 0.9, np.tanh)
fit("erf, near", 5, 1e-3, 0.9, lambda x: erf(x) / x - 1, lambda x: x / erf(x), True)
fit("erf, far", 5, 0.9, 4, lambda x: np.log2(erfc(x)) / x, lambda x: x * erfc(x))
odd("sin", 3, np.pi / 2, np.sin, np.float64)
odd("atan", 7, 1, np.arctan, np.float64)


def normal_tail(x):
    return erfc(x / math.sqrt(2)) / 2


def log_tail(x):
    return np.log2(normal_tail(x))


fit("gelu, near", 8, 0, 5.5, lambda x: (log_tail(x) + 1) / x, lambda x: x * normal_tail(x) ** 0.1)
fit("gelu, far, about 10", 9, -4.5, 4, lambda x: log_tail(x + 10), np.ones_like)


# Doubles are not enough to fit doubles, so the rest is least squares in 100 digits.
getcontext().prec = 100


def series(first, ratio):
    total, term, k = 0, first, 0
    while abs(term) > Decimal("1e-70"):
        total, k = total + term, k + 1
        term *= ratio(k)
    return total


def exact_atan(x):
    return series(x, lambda k: -x * x * (2 * k - 1) / (2 * k + 1))


ROOT_PI = (16 * exact_atan(1 / Decimal(5)) - 4 * exact_atan(1 / Decimal(239))).sqrt()


def exact_erf(x):
    return series(2 * x / ROOT_PI, lambda k: -x * x * (2 * k - 1) / (k * (2 * k + 1)))


def fit_finely(name, degree, low, high, target, weight=lambda _: 1, dtype=np.float64):
    nodes = np.cos(np.pi * (np.arange(150) + 0.5) / 150)
    points = [Decimal((low + high) / 2 + (high - low) / 2 * node) for node in nodes]
    powers = range(degree, -1, -1)
    rows = np.array([[x**n for n in powers] + [target(x)] for x in points])
    rows *= np.array([[weight(x)] for x in points])
    system = rows[:, :-1].T @ rows
    for i in range(degree + 1):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    error = max(abs(rows[:, :-1] @ system[:, -1] - rows[:, -1]))
    show(name, error, system[:, -1], dtype)


fit_finely("fp64 atan, of x^2", 14, 0, 0.36, lambda z: (exact_atan(z.sqrt()) / z.sqrt() - 1) / z)
fit_finely("fp64 erf, near, of x^2", 11, 0, 1, lambda z: exact_erf(z.sqrt()) / z.sqrt() - 1)
fit_finely(
    "fp64 erf, far, about 1",
    17,
    0,
    5,
    lambda t: (1 - exact_erf(t + 1)).ln(),
    lambda t: 1 - exact_erf(t + 1),
)
fit_finely(
    "pow's log2, of s^2",
    4,
    0,
    0.0295,
    lambda z: ((1 + z.sqrt()) / (1 - z.sqrt())).ln() / z.sqrt() / Decimal(2).ln(),
)
fit_finely("pow's exp2", 5, -0.5, 0.5, lambda r: (2**r - 1) / r, lambda r: r / 2**r)


# The rest are for src/modules/numpy/kernels/real_functions.c.
def fit_both(name, degrees, low, high, target):
    for dtype, degree in zip([np.float32, np.float64], degrees, strict=True):
        fit_finely(f"{name}, {dtype.__name__}", degree, low, high, target, dtype=dtype)


def scaled_erfc(x):
    """exp(x^2) erfc(x). Far out, the series would cancel, and a continued fraction is quick."""
    if x < 5:
        return (x * x).exp() * (1 - exact_erf(x))
    rest = x
    for k in range(200, 0, -1):
        rest = x + k / (2 * rest)
    return 1 / (ROOT_PI * rest)


def erfc_excess(centred):
    s = centred + Decimal("0.625")
    x = 4 * s / (1 - s)
    return ((1 + 2 * x) * scaled_erfc(x) - 1) / s


def sinh_excess(z):
    return series(1 / Decimal(6), lambda k: z / ((2 * k + 2) * (2 * k + 3)))


def asin_excess(z):
    return series(1 / Decimal(6), lambda k: z * (2 * k + 1) ** 2 / ((2 * k + 2) * (2 * k + 3)))


def sinc_excess(z):
    return Decimal("1.5") - ROOT_PI**4 * sinh_excess(-z * ROOT_PI**4)


fit_both("EXP2_SERIES", (5, 10), -0.5, 0.5, lambda r: (2**r - 1) / r)
fit_both("SINH_SERIES", (3, 6), 0, 1, sinh_excess)
fit_both("ASIN_SERIES", (5, 12), 0, 0.25, asin_excess)
fit_both("ATAN_SERIES", (5, 14), 0, 0.36, lambda z: (exact_atan(z.sqrt()) / z.sqrt() - 1) / z)
fit_both("SINC_SERIES", (3, 7), 0, 0.25, sinc_excess)
fit_finely("ERFC_SERIES, float32", 9, -0.625, 0.095, erfc_excess, dtype=np.float32)
fit_finely("ERFC_SERIES, float64", 23, -0.625, 0.25, erfc_excess)
fit_finely("cbrt", 3, -0.293, 0.415, lambda f: (1 + f) ** (1 / Decimal(3)), dtype=np.float32)
fit_finely("logaddexp's exp2", 6, -0.5, 0.5, lambda r: (2**r - 1) / r)
fit_finely(
    "logaddexp's log, of s^2",
    5,
    0,
    1 / 9,
    lambda z: ((1 + z.sqrt()) / (1 - z.sqrt())).ln() / z.sqrt(),
)
