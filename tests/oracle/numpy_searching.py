"""Sorting, searching and sets."""

import math

import numpy as np
from dtypes import COMPLEX, DTYPES, FLOATS, INTEGERS, Refused, cast, promote, widened
from results import exact
from table import case, or_refused, row

ALL = [*DTYPES, *COMPLEX]
NAN = math.nan
HASHED = [*FLOATS, "int16", "uint32", "int64"]
SIDES = [slice(300), slice(-300, None)]
FIELDS = {"returnIndex": "indices", "returnInverse": "inverseIndices", "returnCounts": "counts"}


def values_of(a):
    return widened(a.values)


def indices(values):
    return exact(values, "int32")


def refusal(args, code):
    def refuse():
        raise Refused(code)

    return case(args, refuse)


def with_ties(source, dtype, shape, layout=None):
    """A few values, each of which occurs often."""
    pool = source.elements(dtype, 6, source.choice(["edges", "small"]))
    a = source.tensor(dtype, shape, layout, "small")
    a.storage[:] = pool[source.choices(range(6), k=a.storage.size)]
    return a


def samples(source, dtype):
    yield from source.layouts(dtype)
    for _ in range(3):
        yield with_ties(source, dtype, source.shape())


def long_integers(source, dtype):
    """Enough of them, close enough together, to be counted or looked up in a table."""
    ends = np.sort(source.elements(dtype, 40, "edges"))
    near = source.choice([range(int(ends[0]), int(ends[-1]) + 1)[part] for part in SIDES])
    return source.tensor(dtype, (2100,), "contiguous", list(near))


def order_of(values, axis, descending):
    if not descending:
        return np.argsort(values, axis, kind="stable")
    # Ties keep their order, so they are turned twice.
    backwards = np.argsort(np.flip(values, axis), axis, kind="stable")
    return values.shape[axis] - 1 - np.flip(backwards, axis)


@row("np.sort", "np.argsort")
def sorts(op, source):
    def oracle(a, axis, descending):
        values = values_of(a).ravel() if axis is None else values_of(a)
        order = order_of(values, axis or 0, descending)
        if op == "np.argsort":
            return indices(order)
        return exact(np.take_along_axis(values, order, axis or 0), a.dtype)

    for dtype in DTYPES:
        for a in source.layouts(dtype, min_rank=1):
            axis, descending = (
                source.choice([None, source.axis(len(a.shape))]),
                source.random() < 0.5,
            )
            args = source.choice(
                [
                    [a, axis, "stable", {"descending": descending}],
                    [a, {"axis": axis, "descending": descending, "stable": False}],
                ]
            )
            yield case(args, oracle, a, axis, descending)
        a = with_ties(source, dtype, (3, 17))
        yield case([a], oracle, a, -1, False)
    yield refusal([a, 2], "index")
    yield refusal([a, 0, "bubble"], "argument")
    yield refusal([a, {"order": "x"}], "argument")
    yield refusal([source.tensor("complex64", (3,))], "dtype")


@row("np.lexsort")
def lexsort(_, source):
    for dtype in DTYPES:
        shape = source.shape()
        keys = [with_ties(source, each, shape) for each in [dtype, *source.choices(DTYPES, k=2)]]
        axis = source.axis(len(shape))
        yield case([keys, axis], indices, np.lexsort([values_of(key) for key in keys], axis))
        rows = with_ties(source, dtype, source.choice([(1, 9), (4, 33), (2, 0), (3, 2, 5)]))
        yield case([rows], indices, np.lexsort(values_of(rows)))
    keys = [[2.0, 1.0, 0.0], [1e-60, 0.0, 1e-60]]
    yield case([keys], indices, np.lexsort(keys))
    yield refusal([[]], "argument")
    yield refusal([[[1, 2], [1, 2, 3]]], "shape")
    yield refusal([3], "shape")


@row("np.nonzero", "np.argwhere", "np.flatnonzero")
def nonzero(op, source):
    def oracle(values):
        found = or_refused("shape", getattr(np, op[3:]), values)
        return [indices(each) for each in found] if op == "np.nonzero" else indices(found)

    for dtype in ALL:
        for a in source.layouts(dtype, source.choice(["edges", "small"])):
            yield case([a], oracle, values_of(a))
    for plain in [[[0, 1e-60], [NAN, -0.0]], [True, False, True], []]:
        yield case([plain], oracle, np.array(plain))


def meeting(a, b):
    """Values in dtypes that NumPy compares as we do, which is exactly wherever fp64 allows."""
    if a.dtype in INTEGERS and b.dtype in INTEGERS:
        promote(a.dtype, b.dtype)
    common = np.promote_types(values_of(a).dtype, values_of(b).dtype)
    return values_of(a).astype(common), values_of(b).astype(common)


@row("np.searchsorted")
def searchsorted(_, source):
    def oracle(a, v, side, sorter=None):
        return indices(np.searchsorted(*meeting(a, v), side, sorter))

    def ascending(dtype, length):
        a = source.tensor(dtype, (length,), source.choice(["contiguous", "strided", "reversed"]))
        a.values[:] = a.values[np.argsort(values_of(a))]
        return a

    for dtype in DTYPES:
        for v in source.layouts(dtype):
            a = ascending(dtype, source.choice([0, 1, 2, 7, 8, 16, 40, 64, 256, 300]))
            side = source.choice(["left", "right"])
            yield case([a, v, side], oracle, a, v, side)
        for other in DTYPES:
            a, v = ascending(dtype, 40), source.tensor(other, (19,))
            yield case([a, v], oracle, a, v, "left")
        # The longer list has so few queries that only the probed elements are read.
        for length, count in [(33, 600), (3100, 2)]:
            a, v = source.tensor(dtype, (length,)), source.tensor(dtype, (count,))
            sorter = source.tensor(
                source.choice(["int32", "int64", "uint16"]), (length,), "strided"
            )
            sorter.values[:] = np.argsort(values_of(a))
            side = source.choice(["left", "right"])
            order = sorter.values.astype(int)
            yield case([a, v, {"side": side, "sorter": sorter}], oracle, a, v, side, order)
    for dtype in ["bool", "uint8", "int8", "int32", "uint32"]:
        a = ascending(dtype, 40)
        for v in [300, -1, 1.5, [2**24 + 0.5, -math.inf, NAN], [[0, 1]], 2**40]:
            yield case([a, v, "right"], indices, np.searchsorted(a.values, v, "right"))
    close = [1, 1 + 1e-12, 1 + 2e-12]
    yield case([close, close], indices, np.searchsorted(close, close))
    yield refusal([[[1, 2]], 1], "shape")
    yield refusal([[1, 2], 1, "middle"], "argument")
    yield refusal([[1, 2], 1, "left", [0]], "shape")
    yield refusal([[1, 2], 1, "left", [0, 2]], "index")
    yield refusal([[1, 2], 1, "left", [0, -1]], "index")
    yield refusal([[1, 2], 1, "left", source.tensor("fp32", (2,))], "dtype")
    yield refusal([source.tensor("complex64", (2,)), 1], "dtype")


def unique_fields(values, dtype, **options):
    """With indices NumPy sorts stably, and so keeps the first of -0 and 0, as we do."""
    found, *others = np.unique(values, True, True, True, **options)
    return {"values": exact(found, dtype)} | dict(
        zip(FIELDS.values(), map(indices, others), strict=True)
    )


def set_samples(source, dtype):
    yield from samples(source, dtype)
    if dtype in INTEGERS or dtype == "bool":
        yield long_integers(source, dtype)
    if dtype in HASHED:
        yield with_ties(source, dtype, (2100,))
        yield source.tensor(
            dtype, (2100,), None, [-0.0, 0.0, NAN, 1] if dtype in FLOATS else "edges"
        )


@row("np.unique")
def unique(_, source):
    def oracle(a, asked, options):
        fields = unique_fields(values_of(a), a.dtype, **options)
        names = ["values", *(FIELDS[key] for key in FIELDS if asked[key])]
        return {name: fields[name] for name in names} if names[1:] else fields["values"]

    def asking():
        return {key: source.random() < 0.5 for key in FIELDS}

    for dtype in ALL:
        for a in set_samples(source, dtype):
            asked, equal_nan = asking(), source.random() < 0.7
            args = [a, asked] if equal_nan else [a, *asked.values(), None, {"equalNan": False}]
            yield case(args, oracle, a, asked, {"equal_nan": equal_nan})
        for shape in [(33, 2), (19, 3), (5, 2, 3), (40, 1), (4, 11), (0, 3), (3, 0)]:
            kind = source.choice([[0, 1], [0, 1, NAN]]) if dtype in FLOATS else [0, 1]
            a = source.tensor(dtype, shape, None, "small" if dtype in COMPLEX else kind)
            asked, axis = asking(), source.choice([0, 0, source.axis(len(shape))])
            yield case([a, asked | {"axis": axis}], oracle, a, asked, {"axis": axis})
    yield case([[3, 1, 3]], exact, [1, 3], "fp32")
    yield refusal([[1, 2], {"axis": 1}], "index")
    yield refusal([[1, 2], {"counts": True}], "argument")


@row("np.uniqueAll", "np.uniqueCounts", "np.uniqueInverse", "np.uniqueValues")
def standard_unique(op, source):
    names = {"All": FIELDS.values(), "Counts": ["counts"], "Inverse": ["inverseIndices"]}.get(
        op[9:]
    )

    def oracle(a):
        fields = unique_fields(values_of(a), a.dtype, equal_nan=False)
        return {name: fields[name] for name in ["values", *names]} if names else fields["values"]

    for dtype in ALL:
        for a in set_samples(source, dtype):
            yield case([a], oracle, a)


def pairs(source):
    for dtype in ALL:
        for a in samples(source, dtype):
            b = source.tensor(source.choice([dtype, dtype, source.choice(ALL)]), source.shape())
            if b.dtype == dtype and a.storage.size:
                b.storage[::2] = source.choices(a.storage, k=len(b.storage[::2]))
            yield (a, b) if source.random() < 0.7 else (b, a)
        yield source.tensor(dtype, (33,), None, "small"), source.tensor(dtype, (3,), None, "small")
    for dtype in INTEGERS:
        a = long_integers(source, dtype)
        yield a, source.tensor(dtype, (40,), None, a.values[:50].tolist())


@row("np.isin")
def isin(_, source):
    def oracle(a, b, invert):
        is_complex = a.dtype in COMPLEX or b.dtype in COMPLEX
        values = promoted(a, b)[1:] if is_complex else meeting(a, b)
        return exact(np.isin(*values, invert=invert), "bool")

    for a, b in pairs(source):
        invert = source.random() < 0.3
        args = source.choice([[a, b, False, invert], [a, b, {"invert": invert, "kind": "sort"}]])
        yield case(args, oracle, a, b, invert)
    a = source.tensor("uint8", (33,), None, [1, 2, 44, 255])
    for plain in [[300, -1, 2], [1.5, 2], [], 44, [NAN]]:
        yield case([a, plain], exact, np.isin(a.values, plain), "bool")
    yield refusal([a], "argument")


def promoted(a, b):
    dtype = promote(a.dtype, b.dtype)
    return dtype, *(widened(cast(each.values, dtype)) for each in (a, b))


def first_of_each(values):
    return np.unique(values, return_index=True)[0]


@row("np.intersect1d")
def intersect1d(_, source):
    def oracle(a, b, has_indices):
        dtype, first, second = promoted(a, b)
        values, own, others = np.intersect1d(first, second, return_indices=True)
        found = {
            "values": exact(values, dtype),
            "indices1": indices(own),
            "indices2": indices(others),
        }
        return found if has_indices else found["values"]

    for a, b in pairs(source):
        has_indices = source.random() < 0.5
        yield case([a, b, {"returnIndices": has_indices}], oracle, a, b, has_indices)
    yield case([[3, 1, 2], [2, 3], True], exact, [2, 3], "fp32")


@row("np.union1d")
def union1d(_, source):
    def oracle(a, b):
        dtype, *both = promoted(a, b)
        return exact(first_of_each(np.concatenate(both, axis=None)), dtype)

    for a, b in pairs(source):
        yield case([a, b], oracle, a, b)
    a = source.tensor("int16", (9,))
    yield case([a, [5, 6]], exact, np.union1d(a.values, [5, 6]), "int16")


@row("np.setdiff1d")
def setdiff1d(_, source):
    def oracle(a, b):
        is_complex = a.dtype in COMPLEX or b.dtype in COMPLEX
        is_kept = ~np.isin(*(promoted(a, b)[1:] if is_complex else meeting(a, b)))
        return exact(first_of_each(values_of(a)[is_kept]), a.dtype)

    for a, b in pairs(source):
        yield case([a, b], oracle, a, b)
    yield case([[3, 1, 2], [1], True], exact, np.setdiff1d([3, 1, 2], [1], True), "fp32")
    yield case([[3, 0.1, 2], [0.1]], exact, [2, 3], "fp32")
