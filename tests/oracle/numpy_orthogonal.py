"""QR, the SVD and least squares. Singular vectors have no one sign, so their products are checked
in tests/js/linalg, and here only where the answer is unique."""

import numpy as np
from dtypes import COMPLEX, real_dtype
from mirror import ALL_DTYPES, refused
from results import Result, exact, near
from table import gives, row

SHAPES = [(1, 1), (3, 3), (5, 2), (2, 5), (24, 4), (2, 4, 3), (2, 1, 3, 4)]
EMPTY = [(0, 0), (0, 3), (3, 0), (0, 2, 2), (2, 3, 0)]
MAIN = ["fp32", "fp64", *COMPLEX]
LAYOUTS = ["contiguous", "strided", "reversed", "transposed"]


def computed(dtype):
    return dtype if dtype in MAIN else "fp32"


def wide(a):
    return a.values.astype(np.complex128 if a.dtype in COMPLEX else np.float64)


def matrices(source):
    """Well conditioned, so that a tight bound is fair."""
    pairs = [(dtype, shape) for dtype in MAIN for shape in SHAPES + EMPTY]
    for dtype, shape in pairs + [(dtype, (5, 3)) for dtype in ALL_DTYPES]:
        while True:
            kind = "plain" if dtype in MAIN else "small"
            a = source.tensor(dtype, shape, source.choice(LAYOUTS), kind)
            square = wide(a)[..., : min(shape[-2:])]
            if not a.values.size or max(np.linalg.cond(m).max() for m in (wide(a), square)) < 30:
                break
        yield a


def close(values, dtype, ulps=400):
    return near(values, dtype, ulps, np.abs(values).max(initial=1e-30))


def within_one(shape, dtype):
    bound = np.full(shape, 1.001 + 1.001j if dtype in COMPLEX else 1.001)
    return Result(dtype, -bound, bound)


def refusals(source, *rest):
    yield refused("linalg", source.tensor("fp32", (2, 2), kind=[np.nan]), *rest)
    yield refused("linalg", source.tensor("fp64", (3, 2, 2), kind=[-np.inf]), *rest)
    yield refused("argument", source.tensor("fp32", (2, 2), kind="small"), *rest, {"axis": 0})


@row("linalg.qr")
def qr(_, source):
    for a in matrices(source):
        dtype = computed(a.dtype)
        for mode in ["reduced", "complete"]:
            q, r = np.linalg.qr(wide(a), mode)
            # Whole numbers can cancel to a zero pivot, whose sign is then up to rounding.
            if a.dtype in MAIN:
                yield gives([a, mode], {"Q": close(q, dtype), "R": close(r, dtype)})
        if a.dtype in MAIN:
            yield gives([a, {"mode": "r"}], close(np.linalg.qr(wide(a), "r"), dtype))
    for dtype in ALL_DTYPES:
        a = source.tensor(dtype, (4, 1), kind=[1])
        q, r = np.linalg.qr(wide(a))
        yield gives([a], {"Q": close(q, computed(dtype)), "R": close(r, computed(dtype))})
    yield from refusals(source)
    yield refused("shape", source.tensor("fp32", (3,)))
    yield refused("argument", source.tensor("fp32", (2, 2), kind="small"), "raw")


@row("linalg.svd")
def svd(_, source):
    for a in matrices(source):
        dtype = computed(a.dtype)
        for options in [[], [False], [{"fullMatrices": True, "hermitian": False}]]:
            u, s, vh = np.linalg.svd(wide(a), options != [False])
            values = close(s, real_dtype(dtype), 30)
            bases = {"U": within_one(u.shape, dtype), "Vh": within_one(vh.shape, dtype)}
            if not a.values.size:
                bases = {"U": close(u, dtype), "Vh": close(vh, dtype)}
            yield gives([a, *options], {"U": bases["U"], "S": values, "Vh": bases["Vh"]})
        yield gives([a, {"computeUv": False}], values)
    yield from refusals(source)
    yield refused("shape", source.tensor("fp32", (3,)))


@row("linalg.svdvals")
def svdvals(_, source):
    repeated = source.tensor("fp64", (3, 4, 4), "broadcast", "plain")
    for a in [*matrices(source), repeated]:
        values = np.linalg.svd(wide(a), compute_uv=False)
        yield gives([a], close(values, real_dtype(computed(a.dtype)), 30))
    yield refused("linalg", source.tensor("fp32", (2, 2), kind=[np.inf]))
    yield refused("shape", source.tensor("fp32", ()))


@row("linalg.pinv")
def pinv(_, source):
    for a in matrices(source):
        dtype = computed(a.dtype)
        yield gives([a], close(np.linalg.pinv(wide(a)), dtype))
        if a.dtype in MAIN:
            options = source.choice([0.4, {"rcond": 0.4}, {"rtol": 0.4}])
            yield gives([a, options], close(np.linalg.pinv(wide(a), 0.4), dtype, 2000))
    a = source.tensor("fp64", (2, 4, 4), "strided", "plain")
    yield gives([a, [0.01, 0.6]], close(np.linalg.pinv(wide(a), [0.01, 0.6]), "fp64", 2000))
    yield from refusals(source)
    yield refused("argument", a, {"rcond": 0.1, "rtol": 0.1})
    yield refused("shape", source.tensor("fp32", (3,)))


@row("linalg.matrixRank")
def matrix_rank(_, source):
    repeated = [source.tensor(dtype, (2, 5, 4), "broadcast", "small") for dtype in MAIN]
    vectors = [source.tensor("fp32", (3,), kind=kind) for kind in ([0], [2])]
    for a in [*matrices(source), *repeated, *vectors]:
        for options in [{}, {"tol": 2.345}, {"rtol": 0.456}]:
            none = np.zeros(a.shape[:-2])
            rank = np.linalg.matrix_rank(wide(a), **options) if a.values.size else none
            yield gives([a, options], exact(rank, "int32"))
    yield from refusals(source)
    yield refused("argument", repeated[0], 0.1, {"rtol": 0.1})


def fitted(a, b, rcond, dtype):
    """NumPy's fit of each matrix, but with residuals at any rank."""
    *batch, rows, cols = a.shape
    columns = b[:, None] if b.ndim == 1 else b
    x = np.zeros((*batch, cols, columns.shape[-1]), np.result_type(a, b))
    rank, s = np.zeros(batch), np.zeros((*batch, min(rows, cols)))
    for at in np.ndindex(*batch):
        x[at], _, rank[at], s[at] = np.linalg.lstsq(a[at], columns, rcond)
    residuals = (np.abs(columns - a @ x) ** 2).sum(-2)
    return {
        "x": close(x[..., 0] if b.ndim == 1 else x, dtype, 2000),
        "residuals": close(residuals if rows > cols else residuals[..., :0], real_dtype(dtype)),
        "rank": exact(rank, "int32"),
        "s": close(s, real_dtype(dtype), 30),
    }


@row("linalg.lstsq")
def lstsq(_, source):
    for a in matrices(source):
        for shape, rcond in [((a.shape[-2],), None), ((a.shape[-2], 2), 0.456)]:
            dtype = computed(a.dtype)
            b = source.tensor(dtype, shape, kind="plain")
            yield gives([a, b, rcond], fitted(wide(a), wide(b), rcond, dtype))
    a = source.tensor("fp64", (6, 2), "strided", "plain")
    b = source.tensor("complex64", (6,), "strided", "plain")
    yield gives([a, b, {"rcond": -1}], fitted(wide(a), wide(b), -1, "complex128"))
    yield from refusals(source, [1, 2])
    yield refused("shape", a, [1, 2, 3])
    yield refused("shape", a, 1)
    yield refused("shape", b, b)
