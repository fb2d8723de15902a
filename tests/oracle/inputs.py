"""Seeded operands: values at the edges of each dtype, in every layout."""

import math
import random
import zlib
from dataclasses import dataclass

import ml_dtypes
import numpy as np
from dtypes import COMPLEX, FLOATS, LIMITS, PARTS, STORED, cast, joined

# Lengths lie on both sides of a 16-element SIMD block, and of two.
LAYOUTS = {
    "contiguous": [(1,), (15,), (16,), (17,), (33,), (3, 17), (2, 3, 4), (67,)],
    "strided": [(17,), (35,), (3, 17), (18, 2), (2, 3, 5)],
    "reversed": [(17,), (33,), (2, 18), (2, 3, 4)],
    "transposed": [(3, 17), (17, 3), (5, 4), (2, 4, 5)],
    "broadcast": [(19,), (3, 17), (17, 2), (2, 3, 4)],
    "empty": [(0,), (0, 3), (3, 0), (2, 0, 4)],
    "0-d": [()],
}
STORAGES = list(LAYOUTS)[:5]
WRITABLE = STORAGES[:4]


def _edges(dtype):
    if dtype in FLOATS:
        info = ml_dtypes.finfo(STORED[dtype])
        sizes = [0, 0.5, 1, 1.5, 2, 2.5, 3, 1e-5, 88.5, 104, 710, math.pi / 2, math.pi, 1e4, 1e10]
        sizes += [2.0**23 + 1, 2.0**31, 2.0**63, 1 + float(info.eps), 1 - float(info.epsneg)]
        sizes += [float(x) for x in (info.max, info.tiny, info.smallest_subnormal, math.inf)]
        return [math.nan, math.nan, *sizes, *(-float(size) for size in sizes)]
    low, high = LIMITS[dtype]
    values = [low, low + 1, high - 1, high, high // 2 + 1, -2, -1, 0, 1, 2, 3, 4, 7, 8, 15, 16]
    values += [31, 32, 63, 64, 2**24 + 1, -(2**24) - 1, 2**32, 2**53 + 1, 2**60 + 2**52 + 1]
    return [value for value in values if low <= value <= high]


EDGES = {dtype: _edges(dtype) for dtype in STORED if dtype not in COMPLEX}


@dataclass
class Operand:
    """`values` is a view of the one-axis `storage`, starting at element `offset`."""

    dtype: str
    storage: np.ndarray
    values: np.ndarray
    offset: int
    is_exposed: bool

    @property
    def shape(self):
        return self.values.shape

    @property
    def strides(self):
        return [stride // self.values.itemsize for stride in self.values.strides]


class Source(random.Random):
    """Seeded by a row's name, so that a change to one row leaves the others' cases alone."""

    def __init__(self, name):
        super().__init__(zlib.crc32(name.encode()))

    def elements(self, dtype, count, kind):
        """`kind` is "edges", "plain", "small" (whole numbers, with ties) or a list to draw from."""
        if dtype in COMPLEX and isinstance(kind, str):
            return cast(joined(*(self.elements(PARTS[dtype], count, kind) for _ in "ri")), dtype)
        low, high = LIMITS.get(dtype, (-9, 9))
        if not isinstance(kind, str):
            values = self.choices(kind, k=count)
        elif kind == "small":
            values = self.choices(range(max(low, -3), min(high, 3) + 1), k=count)
        elif dtype in FLOATS:
            values = [self.gauss() * scale for scale in self.choices([0.1, 1, 1, 8], k=count)]
        else:
            values = [self.randint(low, high) >> self.choice([0, 0, 3]) for _ in range(count)]
        if kind == "edges":
            edges = self.choices(EDGES[dtype], k=count)
            values = [self.choice(pair) for pair in zip(values, edges, strict=True)]
        return cast(np.array(values, np.float64 if dtype in FLOATS else STORED[dtype]), dtype)

    def tensor(self, dtype, shape, layout=None, kind="edges"):
        layout = layout or self.choice(STORAGES)
        stored, index = list(shape), [slice(None)] * len(shape)
        axes = [axis for axis in range(len(shape)) if self.random() < 0.5] or [-1][: len(shape)]
        for axis in axes:
            if layout == "strided":
                stored[axis], index[axis] = 2 * shape[axis] + 1, slice(1, None, 2)
            elif layout == "reversed":
                index[axis] = slice(None, None, -1)
            elif layout == "broadcast":
                stored[axis] = 1
        # A lead puts the first element off any vector boundary.
        lead = self.choice([0, 0, 1, 3])
        storage = self.elements(dtype, lead + math.prod(stored), kind)
        order = "F" if layout == "transposed" else "C"
        values = storage[lead:].reshape(stored, order=order)[(*index, ...)]
        if layout == "broadcast":
            values = np.broadcast_to(values, shape)
        offset = (values.ctypes.data - storage.ctypes.data) // storage.itemsize
        return Operand(dtype, storage, values, offset if values.size else 0, self.random() < 0.15)

    def layouts(self, dtype, kind="edges", min_rank=0):
        """One tensor in each layout."""
        for layout, shapes in LAYOUTS.items():
            if shapes := [shape for shape in shapes if len(shape) >= min_rank]:
                yield self.tensor(dtype, self.choice(shapes), layout, kind)

    def shape(self):
        return self.choice(LAYOUTS[self.choice(STORAGES)])

    def partner(self, shape):
        """A shape that broadcasts to `shape`."""
        if self.random() < 0.6:
            return shape
        return tuple(self.choice([size, 1]) for size in shape[self.randint(0, len(shape)) :])

    def axis(self, rank):
        return self.randrange(-rank, rank)

    def numbers(self, dtype):
        """Plain operands for a tensor of `dtype`. Floats are JS numbers, and ints are bigints."""
        low, high = LIMITS.get(dtype, (-(2**40), 2**60 + 2**36 + 1))
        return [
            self.choice([2.0, 3.0, 1.0, 0.0]),
            self.choice([-1.0, -3.0]),
            self.choice([0.5, -2.5]),
            0.1,
            self.choice([math.nan, math.inf, -math.inf, -0.0]),
            self.choice([2, low, high]),
            self.choice([float(high + 1), max(low - 1, -(2**63))]),
        ]

    def complex_numbers(self):
        """Plain complex operands, which stand for { re, im }."""
        special = self.choice([math.nan, math.inf, -0.0])
        return [1j, self.choice([2 - 3j, -0.5 + 0j]), 0.1 + 0.7j, complex(1, special)]
