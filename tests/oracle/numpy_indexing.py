"""Picking and placing elements by NumPy's rules."""

import numpy as np
from dtypes import COMPLEX, DTYPES, INTEGERS, Refused, cast
from inputs import WRITABLE, Operand
from results import exact
from table import case, or_refused, row

ALL = [*DTYPES, *COMPLEX]
SLICES = {
    ":": slice(None),
    "1:": slice(1, None),
    "::-1": slice(None, None, -1),
    "::2": slice(0, None, 2),
}


def refusal(args, code):
    def refuse():
        raise Refused(code)

    return case(args, refuse)


def index_tensor(source, shape, size):
    dtype = source.choice(["int32", "int32", *INTEGERS[1:]])
    return source.tensor(
        dtype, shape, None, list(range(0 if dtype[0] == "u" else -size, size)) or [0]
    )


def maybe_plain(source, operand):
    return operand.values.tolist() if operand.values.size and source.random() < 0.3 else operand


def length_of(a, axis):
    return a.values.size if axis is None else a.shape[axis]


def any_axis(source, a):
    return source.choice([None, source.axis(len(a.shape))]) if a.shape else None


@row("np.take")
def take(_, source):
    def oracle(a, picks, axis, mode):
        taken = or_refused("index", np.take, a.values, picks.values.astype(int), axis, mode=mode)
        return exact(taken, a.dtype)

    for dtype in ALL:
        for a in source.layouts(dtype):
            axis, mode = any_axis(source, a), source.choice(["raise", "wrap", "clip"])
            if not a.values.size:
                axis = a.shape.index(0)
            shape = source.choice([(), (5,), (2, 3), (0,)])
            if not a.values.size and len(a.shape) > 1:
                shape = (0,)
            picks = index_tensor(source, shape, length_of(a, axis) if mode == "raise" else 120)
            given = maybe_plain(source, picks)
            args = source.choice(
                [[a, given, axis, {"mode": mode}], [a, given, {"axis": axis, "mode": mode}]]
            )
            yield case(args, oracle, a, picks, axis, mode, out=source)
    long = source.tensor("fp32", (300,))
    for mode in ["wrap", "clip"]:
        picks = source.tensor("int8", (20,))
        yield case([long, picks, {"mode": mode}], oracle, long, picks, None, mode)
    yield refusal([long, [300]], "index")
    yield refusal([long, [0], 1], "index")
    yield refusal([long, [0.5]], "argument")
    yield refusal([long, [True]], "dtype")
    yield refusal([long, long, {"mode": "wrap"}], "dtype")


@row("np.takeAlongAxis")
def take_along_axis(_, source):
    def oracle(a, picks, axis):
        return exact(np.take_along_axis(a.values, picks.values.astype(int), axis), a.dtype)

    for dtype in ALL:
        for _ in range(6):
            full = source.shape()
            axis = source.axis(len(full))
            own, other = ([source.choice([size, size, 1]) for size in full] for _ in range(2))
            other[axis] = source.choice([0, 1, 4])
            a, picks = source.tensor(dtype, own), index_tensor(source, other, own[axis])
            yield case([a, picks] if axis == -1 else [a, picks, axis], oracle, a, picks, axis)
        picks = index_tensor(source, (4,), a.values.size)
        yield case([a, maybe_plain(source, picks), {"axis": None}], oracle, a, picks, None)
    a = source.tensor("fp32", (3, 4))
    yield refusal([a, [0]], "shape")
    yield refusal([a, [[0], [0]]], "shape")
    yield refusal([a, [[4]]], "index")
    yield refusal([a, a], "dtype")


@row("np.compress")
def compress(_, source):
    def oracle(condition, a, axis):
        return exact(np.compress(condition.values != 0, a.values, axis), a.dtype)

    for dtype in ALL:
        for a in source.layouts(dtype):
            axis = any_axis(source, a)
            length = max(length_of(a, axis) - source.choice([0, 0, 2]), 0)
            condition = source.tensor(source.choice(["bool", "fp32"]), (length,), None, [0, 1])
            args = [maybe_plain(source, condition), a, {"axis": axis}]
            yield case(args, oracle, condition, a, axis, out=source)
    yield case([[True, False, False], [1, 2]], exact, [1], "fp32")
    yield refusal([[True, False, True], [1, 2]], "index")
    yield refusal([[[True]], [1, 2]], "shape")


@row("np.repeat")
def repeat(_, source):
    def oracle(a, counts, axis):
        return exact(np.repeat(a.values, counts.values.astype(int), axis), a.dtype)

    for dtype in ALL:
        for a in source.layouts(dtype):
            axis = any_axis(source, a)
            for shape in [source.choice([(), (1,)]), (length_of(a, axis),)]:
                counts = source.tensor(source.choice(INTEGERS), shape, None, [0, 1, 2, 3])
                yield case([a, maybe_plain(source, counts), axis], oracle, a, counts, axis)
    yield case([[1, 2], [0, 0]], exact, [], "fp32")
    yield refusal([[1, 2], -1], "argument")
    yield refusal([[1, 2], [3, -1]], "argument")
    yield refusal([[1, 2], 1.5], "argument")
    yield refusal([[1, 2], [1, 2, 3]], "shape")
    yield refusal([[1, 2], [2**31 - 1, 2**31 - 1]], "shape")
    yield refusal([[1, 2], 2, 1], "index")


def specs_for(source, shape):
    """Any mix of specs. Masks may not broadcast with the indices, which both sides then refuse."""
    specs, axis = [], 0
    common = source.choice([(3,), (2, 3), (1,), (0,), (3,)])
    while axis < len(shape) and (not specs or source.random() < 0.9):
        kind = source.choice(["slice", "slice", "number", "list", "list", "list", "mask", "other"])
        if kind == "mask":
            covered = shape[axis : axis + source.randint(0, 3)]
            specs.append(
                source.tensor("bool", covered, None, source.choice([[0, 1], [0, 0, 0, 1]]))
            )
            axis += len(covered)
        elif kind == "other" and ("..." in specs or source.random() < 0.5):
            specs.append(None)
        elif kind == "other":
            specs.append("...")
            axis = source.randint(axis, len(shape))
        else:
            size, axis = shape[axis], axis + 1
            if kind == "slice" or not size:
                specs.append(source.choice(list(SLICES)))
            elif kind == "number":
                specs.append(source.randrange(-size, size))
            else:
                specs.append(index_tensor(source, source.partner(common), size))
    return specs + [":"] * (len(shape) - axis if "..." in specs else 0)


def key_of(specs):
    def one(spec):
        if isinstance(spec, Operand):
            return spec.values if spec.dtype == "bool" else spec.values.astype(int)
        return (SLICES | {"...": ...}).get(spec, spec)

    return tuple(map(one, specs))


def selections(source):
    for dtype in ALL:
        for _ in range(40):
            shape = source.choice([(7,), (4, 5), (3, 4, 2), (3, 4, 2), (2, 3, 2, 3), (3, 0, 2)])
            a, specs = (
                source.tensor(dtype, shape, source.choice(WRITABLE)),
                specs_for(source, shape),
            )
            given = [
                maybe_plain(source, each) if isinstance(each, Operand) else each for each in specs
            ]
            yield a, key_of(specs), given


def selected(a, key):
    values = np.asarray(or_refused("shape", a.values.__getitem__, key))
    if values.ndim > 8:
        raise Refused("shape")
    return values


def bad_specs(source):
    yield [[3], ":"], "index"
    yield [[0], [-5]], "index"
    yield [[0], 4], "index"
    yield [[0], [0], [0]], "index"
    yield [[0, 1], [0, 1, 2]], "shape"
    yield [[True, False]], "shape"
    yield [[0.5]], "argument"
    yield [source.tensor("fp32", (2,))], "dtype"
    yield [[0], "all"], "argument"


@row("np.index")
def index(_, source):
    for a, key, specs in selections(source):
        yield case([a, *specs], lambda a, key: exact(selected(a, key), a.dtype), a, key)
    yield case([[[1, 2], [3, 4]], [1, 0], [0, 0]], exact, [3, 1], "fp32")
    for specs, code in bad_specs(source):
        yield refusal([source.tensor("fp32", (3, 4)), *specs], code)


@row("np.indexPut")
def index_put(_, source):
    def oracle(a, key, values):
        selected(a, key)
        result = a.values.copy()
        result[key] = cast(values.values, a.dtype)
        return exact(result, a.dtype)

    for a, key, specs in selections(source):
        try:
            shape = source.choice([(), *[source.partner(selected(a, key).shape)] * 3])
        except Refused:
            shape = ()
        values = source.tensor(source.choice([a.dtype, a.dtype, source.choice(DTYPES)]), shape)
        yield case([a, specs, values], oracle, a, key, values)
    for dtype in ALL:
        a, mask = (
            source.tensor(dtype, (4, 5), source.choice(WRITABLE)),
            source.tensor("bool", (4, 5)),
        )
        one = source.tensor(dtype, (), None, [1])
        yield case([a, [mask], 1], oracle, a, (mask.values,), one)
        yield case([a, [[0, 3], 1], [[1, 1]]], oracle, a, ([0, 3], 1), one)
    for is_exposed in [False, True]:
        a = source.tensor("uint8", (3, 4), "contiguous")
        a.is_exposed = is_exposed
        for specs, code in bad_specs(source):
            yield refusal([a, specs, 1], code)
        yield refusal([a, [[0]], 256], "dtype")
        yield refusal([a, [[0]], [1, 2]], "shape")
        yield refusal([a, [[0]], source.tensor("complex64", ())], "dtype")
        spread = source.tensor("fp32", (3,), "broadcast")
        spread.is_exposed = is_exposed
        yield refusal([spread, [[0]], 1], "argument")
    yield refusal([[1, 2], [0], 1], "argument")
    yield refusal([a, 0, 1], "argument")
